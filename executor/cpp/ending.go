package cpp

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/results"
)

// settle takes GoogleTest's report of a round. It has the last word on failures: one for a test that has passed is an error of the unit.
func (t *translator) settle(whole *report) {
	t.endSuite()
	found := map[tree.ID]bool{}
	for _, suite := range whole.Testsuites {
		for _, test := range suite.Testsuite {
			if test.Name == "" {
				// These are failures from outside any test, which marks would have shown already.
				if !t.marked {
					t.finish(t.unit, results.Result{Outcome: results.Errored, Failures: t.failuresOf(test, tree.Location{})})
				}
				continue
			}
			node := t.node(string(suite.Name + "." + test.Name))
			found[node.ID] = true
			if outcome, concluded := t.concluded[node.Key]; !concluded || !outcome.Bad() && len(test.Failures) > 0 {
				t.finish(node.ID, t.resultOf(test, node))
			}
		}
	}
	for _, test := range t.asked {
		if !found[test.ID] {
			t.attempt.Absent(test.ID)
		}
	}
	if t.reported = t.repeats == 0; !t.reported {
		t.repeats--
	}
	clear(t.concluded)
}

func (t *translator) resultOf(test reportedTest, node tree.Node) results.Result {
	result := results.Result{Outcome: results.Passed, Failures: t.failuresOf(test, node.Location)}
	result.Duration, _ = time.ParseDuration(test.Time)
	switch {
	case len(result.Failures) > 0:
		result.Outcome = results.Failed
	case test.Status == "RUN" && !test.ran() && t.setUpFailed:
		result.Outcome = results.Errored
	case !test.ran() || test.Result == "SKIPPED":
		result.Outcome = results.Skipped
	}
	return result
}

func (t *translator) failuresOf(test reportedTest, fallback tree.Location) []results.Failure {
	var failures []results.Failure
	for _, reported := range test.Failures[:min(len(test.Failures), maxFailures)] {
		place, message, _ := strings.Cut(string(reported.Failure), "\n")
		failures = append(failures, t.sources.failure(place, message, fallback))
	}
	return failures
}

// exit closes the books on a program that has exited. If it did so early, the error is an *executor.Crash.
func (t *translator) exit(status int) error {
	message := fmt.Sprintf("the program exited with status %d", status)
	if !t.reported {
		return crashWith(results.Failure{Message: message + " before its tests had ended"})
	}
	t.failHook()
	if status != 0 && !t.anyFailed {
		t.finish(t.unit, crashWith(results.Failure{Message: message + ", though no test failed"}).Result)
	}
	return nil
}

var failedAssert = regexp.MustCompile(`(?s)^Aborted\((Assertion failed: .*), at: (.*?),(\d+),.*\)$`)

// crash is for an abort, a trap or an exception that nothing caught.
func (t *translator) crash(cause string) error {
	if parts := failedAssert.FindStringSubmatch(cause); parts != nil {
		line, _ := strconv.Atoi(parts[3])
		return crashWith(results.Failure{Message: parts[1], Location: t.sources.locate(parts[2], line, tree.Location{})})
	}
	if cause == "Aborted()" || cause == "Aborted(native code called abort())" {
		cause = "the program called abort()"
	}
	return crashWith(results.Failure{Message: cause})
}

func crashWith(failure results.Failure) *executor.Crash {
	return &executor.Crash{Result: results.Result{Outcome: results.Errored, Failures: []results.Failure{failure}}}
}

// interrupted leaves running only what a fault can be blamed on, and adds to the fault what that had reported.
func (t *translator) interrupted(fault error) error {
	if !t.marked && !t.reported {
		// Any of the tests may be running. Marked as such, they are run again one at a time.
		for _, test := range t.asked {
			t.attempt.Start(test.Node, 0)
		}
		return fault
	}
	var earlier []results.Failure
	var at tree.Location
	// Only the suite's last verdict is followed by the user's code. Before a fault, any other was the test's own output.
	if t.testRuns() || t.test != nil && t.suite.left > 0 {
		earlier, at = t.test.result.Failures, t.test.node.Location
	} else {
		t.confirm()
	}
	earlier = append(earlier, t.log.drain(t.sources, at)...)
	if timeout, ok := errors.AsType[*executor.Timeout](fault); ok && len(earlier) > 0 {
		fault = &executor.Crash{Result: results.Result{Outcome: results.Aborted, Failures: []results.Failure{timeout.Failure}}}
	}
	if crash, ok := errors.AsType[*executor.Crash](fault); ok {
		crash.Result.Failures = append(crash.Result.Failures, earlier...)
	}
	return fault
}
