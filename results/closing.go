package results

import (
	"fmt"

	"footlight/discovery/tree"
)

// Conclude records that a node has run to its proper end, so that what is missing below it does not exist.
// Such a guess is removed, unless it was selected by itself.
func (l *Ledger) Conclude(id tree.ID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e := l.live(id); e != nil {
		var refuted []tree.ID
		for _, child := range e.children {
			refuted = l.conclude(child, refuted)
		}
		l.remove(refuted)
	}
}

// Absent records that a node was asked for in a clean run and did not appear.
func (l *Ledger) Absent(id tree.ID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e := l.live(id); e != nil && e != l.root {
		l.remove(l.conclude(e, nil))
	}
}

// Abandon gives the result to each test at or below a node that has none, because it cannot run.
func (l *Ledger) Abandon(id tree.ID, result Result) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e := l.live(id); e != nil {
		l.abandon(e, result)
	}
}

// Release reports the errors that were held for a unit and its suites. Nothing more will be heard of it.
func (l *Ledger) Release(id tree.ID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e := l.live(id); e != nil {
		l.release(e)
	}
}

// conclude settles what is open at and below e, and adds to refuted the topmost nodes that do not exist.
func (l *Ledger) conclude(e *entry, refuted []tree.ID) []tree.ID {
	if !e.needed || e.settled {
		return refuted
	}
	if !e.registered && !l.mustStay(e) {
		return append(refuted, e.node.ID)
	}
	for _, child := range e.children {
		refuted = l.conclude(child, refuted)
	}
	switch {
	case !e.registered && l.included[e.node.ID]:
		l.settle(e, errorAt(e, "%q was selected, but no such test came up when the code ran"))
	case e.node.Kind == tree.Test && (e.selected || e.started):
		l.settle(e, errorAt(e, "%q did not report a result"))
	}
	return refuted
}

// mustStay reports whether e, or something below it, was selected by itself or is known to exist.
func (l *Ledger) mustStay(e *entry) bool {
	stays := false
	e.each(func(at *entry) {
		stays = stays || l.included[at.node.ID] || at.registered || at.started || at.settled && !at.removed
	})
	return stays
}

func errorAt(e *entry, format string) Result {
	failure := Failure{Message: fmt.Sprintf(format, e.node.Name), Location: e.node.Location}
	return Result{Outcome: Errored, Failures: []Failure{failure}}
}

func (l *Ledger) remove(ids []tree.ID) {
	for _, id := range ids {
		l.entries[id].removeAll(l.emit)
	}
	l.refute(ids)
}

func (e *entry) removeAll(emit func(Event)) {
	if e.removed {
		return
	}
	for _, child := range e.children {
		child.removeAll(emit)
	}
	e.settled, e.removed = true, true
	if e.announced {
		emit(Event{Kind: RemovedEvent, ID: e.node.ID})
	}
}

func (l *Ledger) abandon(e *entry, result Result) {
	for _, child := range e.children {
		l.abandon(child, result)
	}
	if e.node.Kind == tree.Test && !e.settled && (e.selected || e.needed && e.started) {
		l.settle(e, result)
	}
}

func (l *Ledger) release(top *entry) {
	top.each(func(e *entry) {
		switch {
		case e.settled || e == l.root:
		case e.held.Outcome != "":
			l.settle(e, e.held)
		default:
			l.write(e, e.output.tail())
		}
	})
}
