package results

import (
	"slices"

	"footlight/discovery/tree"
)

// NewLedger opens a run of the selection, and announces the selected nodes that the tree has.
func NewLedger(t *tree.Tree, selection tree.Selection, emit func(Event)) *Ledger {
	return openLedger(t, selection, scopeOf(t, selection), emit)
}

func openLedger(t *tree.Tree, selection tree.Selection, scope []tree.Node, emit func(Event)) *Ledger {
	root := &entry{announced: true, covered: len(selection.Include) == 0}
	l := &Ledger{
		tree: t, refute: t.Refute, emit: emit, selection: selection, root: root,
		included: setOf(selection.Include), excluded: setOf(selection.Exclude),
		entries: map[tree.ID]*entry{tree.Root: root},
		summary: Summary{Counts: Counts{}, OK: true},
		noticed: map[string]bool{},
	}
	l.adopt(scope)
	root.each(func(e *entry) {
		if e.needed {
			l.announce(e)
		}
	})
	return l
}

// scopeOf returns the part of the tree that a run of the selection copies, parents first. A node may come twice.
func scopeOf(t *tree.Tree, selection tree.Selection) []tree.Node {
	if len(selection.Include) == 0 {
		return t.Below(tree.Root)
	}
	var scope []tree.Node
	copied := map[tree.ID]bool{}
	for _, id := range selection.Include {
		lineage := t.Lineage(id)
		// A unit is copied whole: toolchains must know what to leave out too.
		if unit := slices.IndexFunc(lineage, func(n tree.Node) bool { return n.Unit != nil }); unit >= 0 {
			lineage = lineage[:unit+1]
		}
		if len(lineage) > 0 && !copied[lineage[len(lineage)-1].ID] {
			top := lineage[len(lineage)-1].ID
			copied[top] = true
			scope = append(append(scope, lineage...), t.Below(top)...)
		}
	}
	return scope
}

func setOf(ids []tree.ID) map[tree.ID]bool {
	set := make(map[tree.ID]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

func (l *Ledger) adopt(nodes []tree.Node) {
	for _, node := range nodes {
		if parent := l.entries[node.Parent]; parent != nil && l.entries[node.ID] == nil {
			l.add(node, parent)
		}
	}
}

func (l *Ledger) add(node tree.Node, parent *entry) *entry {
	e := &entry{node: node, parent: parent}
	l.entries[node.ID] = e
	parent.children = append(parent.children, e)
	if node.Unit != nil {
		l.units = append(l.units, e)
	}
	e.covered = (parent.covered || l.included[node.ID]) && !l.excluded[node.ID]
	e.selected = e.covered && node.Kind == tree.Test && (parent.selected || l.matchesTitle(e))
	if e.selected {
		e.need()
	}
	return e
}

func (l *Ledger) matchesTitle(e *entry) bool {
	if l.selection.Title == "" {
		return true
	}
	var names []string
	for at := e; at.node.Kind == tree.Test || at.node.Kind == tree.Suite; at = at.parent {
		names = append(names, at.node.Name)
	}
	slices.Reverse(names)
	return l.selection.MatchesTitle(names, e.node.Key)
}

// Units returns the units that have to run: those with a selected test, and those that may yet register one.
// A test has to be run to learn its subtests, so those are searched for a title only when no known test has it.
func (l *Ledger) Units() []tree.Node {
	l.mu.Lock()
	defer l.mu.Unlock()
	var units []tree.Node
	for _, unit := range l.units {
		if unit.parent.node.Error != "" {
			continue
		}
		mayRegister := false
		unit.each(func(e *entry) {
			mayRegister = mayRegister || e.covered && e.node.Open && (e.node.Kind != tree.Test || !l.root.needed)
		})
		if unit.needed || mayRegister || unit.covered && len(unit.children) == 0 {
			units = append(units, unit.node)
		}
	}
	return units
}

// Broken returns the selected nodes whose tests discovery could not list.
func (l *Ledger) Broken() []tree.Node {
	l.mu.Lock()
	defer l.mu.Unlock()
	var nodes []tree.Node
	l.root.each(func(e *entry) {
		if e.node.Error == "" {
			return
		}
		wanted := e.needed
		e.each(func(below *entry) { wanted = wanted || below.covered })
		if wanted {
			nodes = append(nodes, e.node)
		}
	})
	return nodes
}

// Standing is where a node stands in a run.
type Standing struct {
	tree.Node
	// Covered nodes are included and not excluded. Selected ones are the tests among them whose titles match.
	Covered, Selected bool
	// Pending tests have yet to run, for their own sake or for a selected descendant's.
	Pending bool
	// Settled nodes have ended.
	Settled bool
	// Outcome is empty until the node has a result.
	Outcome Outcome
	// Occurrence counts the siblings of the same kind and key that registered before the node.
	Occurrence int
}

// Below returns the standing of each node below one, parents first.
func (l *Ledger) Below(id tree.ID) []Standing {
	l.mu.Lock()
	defer l.mu.Unlock()
	var below []Standing
	if top := l.entries[id]; top != nil {
		top.each(func(e *entry) {
			if e != top && !e.removed {
				below = append(below, e.standing())
			}
		})
	}
	return below
}

// Standing returns the standing of one node.
func (l *Ledger) Standing(id tree.ID) (Standing, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	e := l.entries[id]
	if e == nil {
		return Standing{}, false
	}
	return e.standing(), true
}

// Lineage returns the standing of a node's ancestors, outermost first, and then its own.
func (l *Ledger) Lineage(id tree.ID) []Standing {
	l.mu.Lock()
	defer l.mu.Unlock()
	var lineage []Standing
	for e := l.entries[id]; e != nil && e != l.root; e = e.parent {
		lineage = append(lineage, e.standing())
	}
	slices.Reverse(lineage)
	return lineage
}

func (e *entry) standing() Standing {
	return Standing{
		Node: e.node, Covered: e.covered, Selected: e.selected, Settled: e.settled, Outcome: e.outcome, Occurrence: e.occurrence,
		Pending: e.needed && !e.settled && e.node.Kind == tree.Test,
	}
}

// each visits the entry and all below it, parents first.
func (e *entry) each(visit func(*entry)) {
	visit(e)
	for _, child := range e.children {
		child.each(visit)
	}
}

func (e *entry) need() {
	for ; e != nil && !e.needed; e = e.parent {
		e.needed = true
	}
}

func (e *entry) within(other *entry) bool {
	for ; e != nil; e = e.parent {
		if e == other {
			return true
		}
	}
	return false
}

func (e *entry) moveTo(parent *entry) {
	e.parent.children = slices.DeleteFunc(e.parent.children, func(child *entry) bool { return child == e })
	e.parent, e.announced = parent, false
	parent.children = append(parent.children, e)
	if e.needed {
		parent.need()
	}
}
