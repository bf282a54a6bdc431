package report

import (
	"slices"
	"strings"

	"footlight/discovery/tree"
	"footlight/results"
)

// record gathers the events of a run by node, for the reports that are written at its end.
type record struct {
	entries map[tree.ID]*entry
	// announced is in the order of the tree, as far as it was known when the run began.
	announced []*entry
	projects  int
}

type entry struct {
	node    tree.Node
	parent  *entry
	started bool
	output  excerpt
	// result has no outcome until the node ends.
	result results.Result
	// retried is the results that a later try has replaced.
	retried []results.Result
	// badBelow is set once a descendant has a bad outcome.
	badBelow bool
}

// add takes in an event, and returns the entry that it is about, if any.
func (r *record) add(event results.Event) *entry {
	if event.Kind == results.NodeEvent {
		return r.announce(event.Node)
	}
	e := r.entries[event.ID]
	if e == nil {
		return nil
	}
	switch event.Kind {
	case results.StartedEvent:
		e.started = true
	case results.OutputEvent:
		e.output.add(event.Text)
	case results.ResultEvent:
		if event.Result.Retried {
			e.retried, e.output = append(e.retried, event.Result), excerpt{}
			break
		}
		e.result = event.Result
		for above := e.parent; e.result.Outcome.Bad() && above != nil && !above.badBelow; above = above.parent {
			above.badBelow = true
		}
	}
	return e
}

func (r *record) announce(node tree.Node) *entry {
	if r.entries == nil {
		r.entries = map[tree.ID]*entry{}
	}
	e := r.entries[node.ID]
	if e == nil {
		e = &entry{}
		r.entries[node.ID] = e
		r.announced = append(r.announced, e)
		if node.Kind == tree.Project {
			r.projects++
		}
	}
	e.node, e.parent = node, r.entries[node.Parent]
	return e
}

// holderName names the entry's holder, with its project if the run has several: each may have a package of that name.
func (r *record) holderName(e *entry) string {
	holder := e.holder()
	for above := holder.parent; above != nil && r.projects > 1; above = above.parent {
		if above.node.Kind == tree.Project {
			return oneLine(above.node.Name + " › " + holder.node.Name)
		}
	}
	return oneLine(holder.node.Name)
}

func (e *entry) isTest() bool {
	return e.node.Kind == tree.Test
}

// holder returns the file, package or project that the entry is in, or is.
func (e *entry) holder() *entry {
	for e.parent != nil && (e.isTest() || e.node.Kind == tree.Suite) {
		e = e.parent
	}
	return e
}

// title is the entry's name within its holder, in a form that `run -t` accepts. A holder's own is empty.
func (e *entry) title() string {
	var names []string
	for holder := e.holder(); e != holder; e = e.parent {
		names = append(names, e.node.Name)
	}
	slices.Reverse(names)
	return strings.Join(names, "/")
}

// causeAbove returns the failure that kept the entry from running, such as its package's build error.
func (e *entry) causeAbove() (results.Failure, bool) {
	for above := e.parent; above != nil; above = above.parent {
		if len(above.result.Failures) > 0 {
			return above.result.Failures[0], true
		}
	}
	return results.Failure{}, false
}

// borrowedCause explains a bad outcome that is only the echo of another node's, or of the run's own end.
// It is empty when the entry is itself where something went wrong.
func (e *entry) borrowedCause() string {
	if len(e.result.Failures) > 0 {
		return ""
	}
	if cause, ok := e.causeAbove(); ok && e.result.Outcome != results.Failed {
		return firstLine(cause.Message)
	}
	switch {
	case e.badBelow:
		return "a test inside it did not pass"
	case e.result.Outcome == results.Aborted:
		return "the run was cancelled"
	case e.result.Outcome == results.Errored && !e.started:
		return "it could not be run"
	}
	return ""
}
