package main

import (
	"context"
	"maps"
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
		{"both fail a test", sameTests, counts{"passed": 1, "failed": 1}, counts{"passed": 1, "failed": 1}, true},
		{"Footlight ran fewer", sameTests, counts{"passed": 1}, counts{"passed": 2}, false},
	} {
		if err := c.check(c.footlight, c.peer); (err == nil) != c.accepted {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}

func TestRaceIsAgainstTheFastestPeer(t *testing.T) {
	runs := map[string]int{}
	taking := func(name string, ms ...int) contender {
		return contender{name, func(context.Context) (sample, error) {
			runs[name]++
			return sample{took: time.Duration(ms[runs[name]-1]) * time.Millisecond, verdicts: counts{"passed": 1}}, nil
		}}
	}
	got, err := race{
		target: 3, check: exactly(counts{"passed": 1}),
		footlight: taking("Footlight", 900, 10, 10, 10, 10, 10),
		peers: []contender{
			taking("slow", 1, 80, 90, 70),
			taking("early leader", 900, 25, 30, 40, 50, 50),
			taking("late leader", 900, 45, 45, 20, 20, 20),
		},
	}.measure(t.Context(), 5)
	want := figures{footlight: "10.0 ms", peers: "late leader: 20.0 ms; early leader: 40.0 ms; slow: 80.0 ms", ratio: "1/2", target: "1/3"}
	if err != nil || got != want {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestSummaryCounts(t *testing.T) {
	for output, want := range map[string]counts{
		"Chrome: Executed 1 of 9 SUCCESS\nChrome: Executed 8 of 9\x1b[31m (2 FAILED)\x1b[39m (skipped 1) (1 sec)":        {"passed": 6, "failed": 2, "skipped": 1},
		"Chrome: |  | 0/2 test files | 0 passed, 0 failed\nChrome: |==| 2/2 test files | 20 passed, 0 failed, 3 skipped": {"passed": 20, "skipped": 3},
		" Test Files  1 failed | 1 passed (2)\n      Tests  1 failed | 19 passed (20)":                                   {"passed": 19, "failed": 1},
		"Cannot start Chrome": {},
	} {
		if got := summaryCounts([]byte(output)); !maps.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", output, got, want)
		}
	}
}

func TestMedian(t *testing.T) {
	if odd, even := median([]time.Duration{9, 1, 4}), median([]time.Duration{90, 2, 4, 1}); odd != 4 || even != 3 {
		t.Errorf("got %d and %d, want 4 and 3", odd, even)
	}
}
