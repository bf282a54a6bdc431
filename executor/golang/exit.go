package golang

import (
	"fmt"
	"slices"

	"footlight/executor"
	"footlight/results"
)

// exit closes the books on a binary that has exited. If it did so early, the error is an *executor.Crash.
func (t *translator) exit(status int) error {
	death, died := parseDeath(string(t.stderr))
	died = died && status != 0
	if died && death.recovered {
		if crash := t.panicked(death); crash != nil {
			return crash
		}
	}
	t.confirm()

	failure := results.Failure{Message: fmt.Sprintf("the program exited with status %d", status)}
	outcome := results.Errored
	switch {
	case died && death.deadlock:
		outcome, failure = results.Aborted, t.blocked("deadlock: the test waits for something that can never happen", death)
	case died:
		failure = t.sources.failure(death.message, death.goroutines[0])
	case t.ended:
		failure.Message += ", though no test failed"
	case t.current == nil:
		failure.Message += " before its tests had run"
	}
	result := results.Result{Outcome: outcome, Failures: []results.Failure{failure}}
	if !t.ended {
		if t.current != nil {
			result.Failures = append(result.Failures, t.current.log.failures(t.sources)...)
		}
		return &executor.Crash{Result: result}
	}
	for _, id := range t.batch.asked {
		t.attempt.Absent(id)
	}
	if died || status != 0 && !t.anyFailed {
		t.attempt.Finish(t.unit, result)
	}
	return nil
}

// panicked finds the test whose goroutine panicked. Package testing has failed it, and then each of its ancestors.
// Those stay pending, for the sake of their other subtests.
func (t *translator) panicked(death death) *executor.Crash {
	first := len(t.decided) - 1
	if first < 0 {
		return nil
	}
	for first > 0 && t.decided[first-1].parent == t.decided[first] {
		first--
	}
	culprit := t.decided[first]
	t.decided = t.decided[:first]
	t.confirm()
	failures := append(culprit.log.failures(t.sources), t.sources.failure(death.message, death.goroutines[0]))
	return &executor.Crash{
		Culprit: culprit.node.ID,
		Result:  results.Result{Outcome: results.Failed, Duration: culprit.duration, Failures: failures},
	}
}

// locateHang puts a timeout on the line where its test waits, if the dump of goroutines shows that.
func (t *translator) locateHang(timeout *executor.Timeout, dump string) {
	if death, ok := parseDeath(dump); ok {
		timeout.Failure = t.blocked(timeout.Message, death)
	}
}

// blocked returns a failure with the stack of the test that waits in its own code, and not for a subtest or its turn.
func (t *translator) blocked(message string, death death) results.Failure {
	isTest := func(c call) bool { return c.function == "testing.tRunner" || c.function == "testing.runExample" }
	yields := func(c call) bool { return c.function == "testing.(*T).Run" || c.function == "testing.(*T).Parallel" }
	for _, stack := range death.goroutines {
		if slices.ContainsFunc(stack, isTest) && !slices.ContainsFunc(stack, yields) {
			if failure := t.sources.failure(message, stack); failure.Path != "" {
				return failure
			}
		}
	}
	return results.Failure{Message: message}
}
