package golang

import (
	"testing"

	"footlight/discovery/tree"
)

func TestSubtestsCountAgainstTheirFunction(t *testing.T) {
	function := &test{node: tree.Node{ID: "function"}}
	group := &test{parent: function}
	for range maxSubtests {
		if crash := (&test{parent: group}).count(); crash != nil {
			t.Fatal(crash)
		}
	}
	if crash := (&test{parent: group}).count(); crash == nil || crash.Culprit != function.node.ID {
		t.Errorf("one subtest too many gives %+v", crash)
	}
}
