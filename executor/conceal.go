package executor

import (
	"slices"

	"footlight/discovery/tree"
	"footlight/results"
)

// Conceal has all that the page reports from now on pass through hide. Any goroutine may call it.
func (a *Attempt) Conceal(hide func(text string) string) { a.hide.Store(&hide) }

// Concealed gives a text of the page as it may be shown or stored.
func (a *Attempt) Concealed(text string) string {
	if hide := a.hide.Load(); hide != nil {
		return (*hide)(text)
	}
	return text
}

// Output records what a node has printed. Any goroutine may call it.
func (a *Attempt) Output(id tree.ID, text string) { a.Ledger.Output(id, a.Concealed(text)) }

func (a *Attempt) concealedFailures(failures []results.Failure) []results.Failure {
	failures = slices.Clone(failures)
	for i, failure := range failures {
		failures[i].Message = a.Concealed(failure.Message)
		if diff := failure.Diff; diff != nil {
			failures[i].Diff = &results.Diff{Expected: a.Concealed(diff.Expected), Actual: a.Concealed(diff.Actual)}
		}
	}
	return failures
}
