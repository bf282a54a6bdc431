package regressor

import (
	"footlight/discovery/tree"
	"footlight/results"
)

// Departure is a difference from an entry that is not in the test's baseline file, and the failure that it makes.
type Departure struct {
	Edit
	Failure results.Failure
}

// Departs notes a departure of a running test, which fails for it when it ends.
// A run that updates stores the edit instead, if the test has otherwise passed.
func (p *Page) Departs(d Departure) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.departures[d.Test] = append(p.departures[d.Test], d)
}

func (p *Page) judgeDepartures(test tree.ID, result results.Result) results.Result {
	var failures []results.Failure
	accept := p.Updating() && result.Outcome == results.Passed
	for _, d := range p.departures[test] {
		if d.Failure.Change = p.submit(d.Edit, accept); !accept {
			failures = append(failures, d.Failure)
		}
	}
	delete(p.departures, test)
	if len(failures) > 0 && !result.Outcome.Bad() {
		result.Outcome = results.Failed
	}
	result.Failures = append(failures, result.Failures...)
	return result
}

// Differs is Departs for a verdict that the caller gives. It returns the id of the pending change,
// if there is one, or reports that the run accepts the change.
func (p *Page) Differs(e Edit) (id string, accepted bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.submit(e, p.Updating()), p.Updating()
}

// submit has an edit stored when the page ends, or else wait under the id that it returns.
func (p *Page) submit(e Edit, accept bool) (id string) {
	f := p.file(e.File, subjectOf(p.run.ledger.Lineage(e.Test)).unit)
	slot := e.slot(f.digest)
	if e.Covers != nil {
		e = p.run.standing(slot, e)
	}
	if accept {
		f.edits = append(f.edits, e)
		return ""
	}
	return p.run.propose(slot, e)
}

// Agrees drops the change that waits for an entry, unless the entry is shared and another test of the run has left it.
func (p *Page) Agrees(path, entry string) {
	p.run.withdraw(slotOf(fileDigest(path), name{Test: entry}))
}

// standing returns the run's one edit of a shared entry, which is the first that a test has asked for.
// It keeps the text of an earlier run's change where that will do, so the change also keeps its id.
func (r *Run) standing(slot string, e Edit) Edit {
	r.mu.Lock()
	defer r.mu.Unlock()
	if first, ok := r.shared[slot]; ok && first.Old == e.Old {
		return first
	}
	if earlier, ok := kept(slot); ok && earlier.Old == e.Old && e.Covers(earlier.New) {
		e.New, e.Detail = earlier.New, earlier.Detail
	}
	r.shared[slot] = e
	return e
}
