package results

import (
	"maps"
	"slices"
	"sync"

	"footlight/discovery/tree"
)

// Ledger is the authority on one run. Whatever it is told, in whatever order, each selected test leaves it
// with exactly one outcome or is removed, and the events that it emits are well formed.
// It is safe for concurrent use.
type Ledger struct {
	mu        sync.Mutex
	tree      *tree.Tree
	refute    func([]tree.ID)
	emit      func(Event)
	selection tree.Selection
	included  map[tree.ID]bool
	excluded  map[tree.ID]bool
	// entries is the run's own copy of its part of the tree, which edits may change meanwhile.
	entries map[tree.ID]*entry
	root    *entry
	units   []*entry
	summary Summary
	noticed map[string]bool
	ended   bool
}

type entry struct {
	node     tree.Node
	parent   *entry
	children []*entry

	covered  bool // included and not excluded
	selected bool // a covered test whose title matches
	needed   bool // selected, or above a node that is

	announced, registered, started bool
	settled                        bool // has its result, or was removed
	removed                        bool
	badChild                       bool
	outcome                        Outcome

	// occurrence counts the siblings of the same kind and key that registered earlier, and namesakes those children.
	occurrence int
	namesakes  map[[2]string]int

	// attempt counts a test's earlier tries. A retried one has a result that does not count.
	attempt int
	retried bool
	// restarts is set from a retry until the test starts again.
	restarts bool
	// retries is set on a unit while the tests that fail in it will be tried again.
	retries bool

	// held is the errors of a node that is no test. They wait for its unit's end, to make one result.
	held   Result
	output outputQuota
}

// maxHeldFailures bounds what a timer that keeps throwing can pile up.
const maxHeldFailures = 100

// Summary is what a run came to.
type Summary struct {
	Counts Counts
	// OK is false if any node, a test or not, had a bad outcome.
	OK bool
	// Selected counts the selected tests that have a result, without ancestors that only ran for them.
	Selected int
}

// Register records that a node exists in the running program, and reports whether the selection wants it run.
func (l *Ledger) Register(node tree.Node) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	parent := l.live(node.Parent)
	if parent == nil {
		return false
	}
	e, known := l.entries[node.ID]
	switch {
	case !known:
		e = l.add(l.tree.Register(node), parent)
	case !e.registered && !e.settled:
		l.correct(e, parent, node)
	}
	if !e.registered {
		e.registered, e.occurrence = true, parent.number(e.node)
	}
	if e.needed {
		l.announce(e)
	}
	return e.needed && !e.settled
}

func (e *entry) number(child tree.Node) int {
	if e.namesakes == nil {
		e.namesakes = map[[2]string]int{}
	}
	name := [2]string{string(child.Kind), child.Key}
	e.namesakes[name]++
	return e.namesakes[name] - 1
}

// correct updates a node that the run knows better than the tree did.
func (l *Ledger) correct(e, parent *entry, node tree.Node) {
	if e.parent != parent {
		if parent.within(e) {
			return
		}
		e.moveTo(parent)
		e.node.Parent = node.Parent
		node = e.node
	}
	if node = l.tree.Register(node); node != e.node {
		e.node, e.announced = node, false
	}
}

// Start records that a test has begun.
func (l *Ledger) Start(id tree.ID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e := l.live(id); e != nil && (!e.started || e.restarts) && !e.settled {
		e.started, e.restarts = true, false
		if e.needed && e.node.Kind == tree.Test {
			l.announce(e)
			l.emit(Event{Kind: StartedEvent, ID: id})
		}
	}
}

// Output records text that a test, suite or unit wrote.
func (l *Ledger) Output(id tree.ID, text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	e := l.live(id)
	for e != nil && e.node.Kind == tree.Test && (e.settled || !e.needed) {
		e = e.parent
	}
	if e != nil {
		l.write(e, e.output.admit(text))
	}
}

// Finish records how a test ended. For any other node it records an error.
// A test's first result stands; if that was good, a later failure becomes an error of its unit.
func (l *Ledger) Finish(id tree.ID, result Result) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch e := l.live(id); {
	case e == nil:
	case e.settled:
		if e.needed && !e.outcome.Bad() {
			e.unit().hold(result)
		}
	case e.node.Kind != tree.Test:
		e.hold(result)
	case e.needed:
		l.settle(e, result)
	default:
		e.settled = true
	}
}

// Notice tells the user something, once a run.
func (l *Ledger) Notice(text string) { l.notice(text, false) }

// Advise is Notice, for what to do about the run's failures.
func (l *Ledger) Advise(text string) { l.notice(text, true) }

func (l *Ledger) notice(text string, closing bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.ended && !l.noticed[text] {
		l.noticed[text] = true
		l.emit(Event{Kind: NoticeEvent, Text: text, Closing: closing})
	}
}

// End closes the run. Tests that are still open get the outcome, and later calls change nothing.
func (l *Ledger) End(unfinished Result) Summary {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.ended {
		l.reopen(l.root)
		l.abandon(l.root, unfinished)
		l.release(l.root)
		l.ended = true
		l.emit(Event{Kind: EndEvent, Counts: maps.Clone(l.summary.Counts)})
	}
	return l.summary
}

// live returns the entry that may still be told something, if any.
func (l *Ledger) live(id tree.ID) *entry {
	if e := l.entries[id]; e != nil && !e.removed && !l.ended {
		return e
	}
	return nil
}

func (l *Ledger) announce(e *entry) {
	if !e.announced {
		l.announce(e.parent)
		e.announced = true
		l.emit(Event{Kind: NodeEvent, ID: e.node.ID, Node: e.node})
	}
}

func (l *Ledger) write(e *entry, text string) {
	if text != "" {
		l.announce(e)
		l.emit(Event{Kind: OutputEvent, ID: e.node.ID, Text: text})
	}
}

func (l *Ledger) settle(e *entry, result Result) {
	// After a crash a test is run again without the child that caused it, and then believes it passed.
	if e.badChild && !result.Outcome.Bad() {
		result.Outcome = Failed
	}
	l.announce(e)
	l.write(e, e.output.tail())
	e.settled, e.outcome = true, result.Outcome
	e.retried = result.Outcome.Bad() && e.node.Kind == tree.Test && e.unit().retries
	result.Attempt, result.Retried = e.attempt, e.retried
	e.parent.badChild = e.parent.badChild || result.Outcome.Bad()
	if !e.retried {
		l.count(e)
	}
	l.emit(Event{Kind: ResultEvent, ID: e.node.ID, Result: result})
}

func (l *Ledger) count(e *entry) {
	if e.node.Kind == tree.Test {
		l.summary.Counts[e.outcome]++
	}
	if e.selected {
		l.summary.Selected++
	}
	l.summary.OK = l.summary.OK && !e.outcome.Bad()
}

func (e *entry) hold(result Result) {
	if !result.Outcome.Bad() {
		return
	}
	if e.held.Outcome == "" {
		e.held.Outcome = result.Outcome
	}
	// Each page that a unit needs meets the same errors again.
	for _, failure := range result.Failures {
		if len(e.held.Failures) < maxHeldFailures && !slices.ContainsFunc(e.held.Failures, failure.Repeats) {
			e.held.Failures = append(e.held.Failures, failure)
		}
	}
}

func (e *entry) unit() *entry {
	for e.node.Unit == nil && e.parent != nil {
		e = e.parent
	}
	return e
}
