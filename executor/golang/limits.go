package golang

import (
	"fmt"

	"footlight/executor"
	"footlight/results"
)

// Each subtest is progress to the watchdog, so only these bounds end a test that makes them for ever.
const (
	maxSubtests = 100_000
	maxDepth    = 200
)

// count adds a test that has begun to its test function's tally, and returns a crash once that is past a limit.
func (e *test) count() *executor.Crash {
	function, depth := e, 0
	for ; function.parent != nil; depth++ {
		function = function.parent
	}
	if depth > 0 {
		function.subtests++
	}
	var message string
	switch {
	case function.subtests > maxSubtests:
		message = fmt.Sprintf("the test started more than %d subtests, which is the limit", maxSubtests)
	case depth > maxDepth:
		message = fmt.Sprintf("the test's subtests nest more than %d levels deep, which is the limit", maxDepth)
	default:
		return nil
	}
	return &executor.Crash{Culprit: function.node.ID, Result: results.Result{Outcome: results.Errored, Failures: []results.Failure{{Message: message}}}}
}
