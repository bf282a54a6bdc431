package cpp

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"footlight/discovery/tree"
	"footlight/results"
)

func TestFiltersTakeEachPendingTestAndNoOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var tests []results.Standing
		for i, pending := range rapid.SliceOfN(rapid.Bool(), 1, 120).Draw(t, "pending") {
			key := fmt.Sprintf("Some/Suite-%d.%0150d:*", i/3, i)
			tests = append(tests, results.Standing{Node: tree.Node{Key: key}, Pending: pending})
		}
		for {
			filter, asked := nextFilter(tests, false)
			if len(filter) > filterBytes {
				t.Fatalf("the filter has %d bytes", len(filter))
			}
			if len(asked) == 0 {
				break
			}
			matches, matched := matcher(filter), 0
			for i, test := range tests {
				if !matches(test.Key) {
					continue
				}
				if !test.Pending {
					t.Fatalf("%s matches %s, which is not pending", filter, test.Key)
				}
				tests[i].Pending = false
				matched++
			}
			if matched != len(asked) {
				t.Fatalf("%s matches %d tests, of %d that it asks for", filter, matched, len(asked))
			}
		}
		for _, test := range tests {
			if test.Pending {
				t.Fatalf("no filter took %s", test.Key)
			}
		}
	})
}
