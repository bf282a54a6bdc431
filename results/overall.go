package results

import (
	"slices"

	"footlight/discovery/tree"
)

// Overall passes a run's events on to those who keep one result a node. The results of a run in several browsers
// wait for its end, when each node gets the worst of its own, with failures that name their browser.
func Overall(emit func(Event)) func(Event) {
	var order []tree.ID
	worst := map[tree.ID]Result{}
	return func(event Event) {
		if event.Kind == EndEvent {
			for _, id := range order {
				emit(Event{Kind: ResultEvent, ID: id, Result: worst[id]})
			}
		}
		if event.Kind != ResultEvent || event.Browser == "" {
			emit(event)
			return
		}
		earlier, known := worst[event.ID]
		if event.Result.Retried || known && earlier.gravity() >= event.Result.gravity() {
			return
		}
		if !known {
			order = append(order, event.ID)
		}
		result := event.Result
		result.Failures = slices.Clone(result.Failures)
		for i, failure := range result.Failures {
			result.Failures[i].Message = "[" + event.Browser + "] " + failure.Message
		}
		worst[event.ID] = result
	}
}

// gravity puts a cancellation above a pass, since the test may yet fail in that browser, and below a failure.
func (r Result) gravity() int {
	switch {
	case r.Outcome.Bad() && (r.Outcome != Aborted || len(r.Failures) > 0):
		return 4
	case r.Outcome == Aborted:
		return 3
	case r.Flaky():
		return 2
	case r.Outcome == Passed:
		return 1
	}
	return 0
}
