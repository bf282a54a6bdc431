package report

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"footlight/discovery/tree"
	"footlight/results"
)

// record gathers the events of a run by node, for the reports that are written at its end.
type record struct {
	entries map[tree.ID]*entry
	// announced is in the order of the tree, as far as it was known when the run began.
	announced []*entry
	projects  int
	// took is the length of a run that is read from its streams, and not seen as it happens.
	took time.Duration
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
	// In a run in several browsers, all that happens to a node is kept in its twins, one for each browser.
	twins   []*entry
	browser string
}

// add takes in an event, and returns the entry that it is about, if any.
func (r *record) add(event results.Event) *entry {
	if event.Kind == results.NodeEvent {
		return r.announce(event.Node)
	}
	if event.Kind == results.EndEvent {
		r.took = event.Result.Duration
	}
	e := r.entries[event.ID].in(event.Browser)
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
	for _, twin := range e.twins {
		twin.node, twin.parent = node, e.parent.in(twin.browser)
	}
	return e
}

// in returns the entry's twin for a browser, or the entry itself for none.
func (e *entry) in(browser string) *entry {
	if e == nil || browser == "" {
		return e
	}
	for _, twin := range e.twins {
		if twin.browser == browser {
			return twin
		}
	}
	twin := &entry{node: e.node, parent: e.parent.in(browser), browser: browser}
	e.twins = append(e.twins, twin)
	slices.SortFunc(e.twins, func(a, b *entry) int { return strings.Compare(a.browser, b.browser) })
	return twin
}

// all yields each entry, followed by its twins.
func (r *record) all() iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for _, e := range r.announced {
			for _, each := range append([]*entry{e}, e.twins...) {
				if !yield(each) {
					return
				}
			}
		}
	}
}

func (r *record) elapsed(began time.Time) time.Duration {
	return cmp.Or(r.took, time.Since(began))
}

// couldNotRun records why the run fell short, so that its report is not read as a success.
func (r *record) couldNotRun(err error) {
	e := r.announce(tree.Node{ID: "footlight", Kind: tree.Package, Name: "footlight"})
	e.result = results.Result{Outcome: results.Errored, Failures: []results.Failure{{Message: err.Error()}}}
}

// holderName names the entry's holder, with its project if the run has several: each may have a package of that name.
// The same goes for its browser.
func (r *record) holderName(e *entry) string {
	holder, browser := e.holder(), ""
	if e.browser != "" {
		browser = "[" + e.browser + "] "
	}
	for above := holder.parent; above != nil && r.projects > 1; above = above.parent {
		if above.node.Kind == tree.Project {
			return oneLine(browser + above.node.Name + " › " + holder.node.Name)
		}
	}
	return oneLine(browser + holder.node.Name)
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
