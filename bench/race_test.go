package main

import (
	"testing"
	"time"
)

func TestChecksRefuseRoundsThatSkippedWork(t *testing.T) {
	two := exactly(counts{"passed": 2})
	for _, c := range []struct {
		name            string
		check           func(footlight, peer counts) error
		footlight, peer counts
		accepted        bool
	}{
		{"both as known", two, counts{"passed": 2}, counts{"passed": 2}, true},
		{"Footlight lost a test", two, counts{"passed": 1}, counts{"passed": 2}, false},
		{"the peer failed a known test", two, counts{"passed": 2}, counts{"passed": 1, "failed": 1}, false},
		{"the peer got a verdict wrong", sameTests, counts{"passed": 2, "skipped": 1}, counts{"passed": 2, "failed": 1}, true},
		{"Footlight got a verdict wrong", sameTests, counts{"passed": 1, "errored": 1}, counts{"passed": 2}, false},
		{"Footlight ran fewer", sameTests, counts{"passed": 1}, counts{"passed": 2}, false},
	} {
		if err := c.check(c.footlight, c.peer); (err == nil) != c.accepted {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}

func TestMedian(t *testing.T) {
	if odd, even := median([]time.Duration{9, 1, 4}), median([]time.Duration{90, 2, 4, 1}); odd != 4 || even != 3 {
		t.Errorf("got %d and %d, want 4 and 3", odd, even)
	}
}
