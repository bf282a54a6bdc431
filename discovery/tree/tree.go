package tree

import (
	"slices"
	"sync"
)

// Change is a step from one state of the tree to the next: first Remove, then Upsert.
// Removing a node removes all below it, and parents are upserted before their children.
type Change struct {
	Upsert []Node
	Remove []ID
}

// Tree is the tests of a workspace. Discovery guesses its nodes and runs correct the guesses.
// It is safe for concurrent use.
type Tree struct {
	mu       sync.RWMutex
	entries  map[ID]*entry
	observer func(Change)
}

type entry struct {
	node     Node
	children []ID
	// guessed is set while discovery finds the node; otherwise only a run has seen it.
	guessed bool
	// refuted hides a guess that did not register. It is kept for its name and lines, in case a later run has it.
	refuted bool
}

// New returns an empty tree.
func New() *Tree {
	return &Tree{entries: map[ID]*entry{Root: {}}}
}

// Observe has each later change reported, in order. The observer must not block or call the tree.
func (t *Tree) Observe(observer func(Change)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.observer = observer
}

// Node returns the node with the id.
func (t *Tree) Node(id ID) (Node, bool) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	e, ok := t.entries[id]
	if !ok || e.refuted || id == Root {
		return Node{}, false
	}
	return e.node, true
}

// Children returns the nodes directly below one.
func (t *Tree) Children(id ID) []Node {
	t.mu.RLock()
	defer t.mu.RUnlock()
	var nodes []Node
	t.walk(id, func(e *entry) bool {
		nodes = append(nodes, e.node)
		return false
	})
	return nodes
}

// Below returns all nodes below one, each after its parent. Below(Root) is the whole tree.
func (t *Tree) Below(id ID) []Node {
	t.mu.RLock()
	defer t.mu.RUnlock()
	var nodes []Node
	t.walk(id, func(e *entry) bool {
		nodes = append(nodes, e.node)
		return true
	})
	return nodes
}

// Units returns the nodes that are built and run as one.
func (t *Tree) Units() []Node {
	t.mu.RLock()
	defer t.mu.RUnlock()
	var units []Node
	t.walk(Root, func(e *entry) bool {
		if e.node.Unit != nil {
			units = append(units, e.node)
		}
		return e.node.Unit == nil
	})
	return units
}

// Lineage returns a node's ancestors, outermost first, and then the node. It is empty for an unknown id.
func (t *Tree) Lineage(id ID) []Node {
	t.mu.RLock()
	defer t.mu.RUnlock()
	var nodes []Node
	for id != Root {
		e, ok := t.entries[id]
		if !ok || e.refuted {
			return nil
		}
		nodes = append(nodes, e.node)
		id = e.node.Parent
	}
	slices.Reverse(nodes)
	return nodes
}

// Put adds or updates one discovered node, and leaves its children as they are.
func (t *Tree) Put(node Node) {
	t.change(func(c *Change) { t.put(node, true, c) })
}

// Replace makes top and below, given parents first, all that discovery finds at and under top.
// Nodes that only a run has seen stay for as long as their parents do.
func (t *Tree) Replace(top Node, below []Node) {
	t.change(func(c *Change) {
		position := make(map[ID]int, len(below))
		for i, node := range below {
			position[node.ID] = i
		}
		t.prune(top.ID, position, c)
		if !t.put(top, true, c) {
			return
		}
		for _, node := range below {
			t.put(node, true, c)
		}
		t.sortChildren(top.ID, position)
	})
}

// Remove takes a node, and all below it, out of the tree.
func (t *Tree) Remove(id ID) {
	t.change(func(c *Change) { t.remove(id, c) })
}

// Register records a node that a run has seen, and returns it as the tree now has it.
// Where discovery guessed the node, its name and span win: they are the author's own.
func (t *Tree) Register(node Node) Node {
	t.change(func(c *Change) {
		e, known := t.entries[node.ID]
		guessed := known && e.guessed
		if guessed && e.node.Parent == node.Parent {
			node = e.node
		}
		t.put(node, guessed, c)
	})
	return node
}

// Refute takes out nodes that a clean run did not register.
func (t *Tree) Refute(ids []ID) {
	t.change(func(c *Change) {
		for _, id := range ids {
			if e, ok := t.entries[id]; ok && !e.refuted {
				c.Remove = append(c.Remove, id)
				t.hide(e)
			}
		}
	})
}

func (t *Tree) change(apply func(*Change)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var c Change
	apply(&c)
	if t.observer != nil && len(c.Upsert)+len(c.Remove) > 0 {
		t.observer(c)
	}
}

// walk visits the visible nodes below one, and descends where visit returns true.
func (t *Tree) walk(id ID, visit func(*entry) bool) {
	parent, ok := t.entries[id]
	if !ok {
		return
	}
	for _, child := range parent.children {
		if e := t.entries[child]; !e.refuted && visit(e) {
			t.walk(child, visit)
		}
	}
}

// put reports false, and does nothing, when the node's parent has left the tree.
func (t *Tree) put(node Node, guessed bool, c *Change) bool {
	parent, ok := t.entries[node.Parent]
	if !ok || parent.refuted {
		return false
	}
	e, known := t.entries[node.ID]
	if known && e.node.Parent != node.Parent {
		t.remove(node.ID, c)
		known = false
	}
	if !known {
		e = &entry{refuted: true}
		t.entries[node.ID] = e
		parent.children = append(parent.children, node.ID)
	}
	if e.refuted || !sameToClients(e.node, node) {
		c.Upsert = append(c.Upsert, node)
	}
	e.node, e.guessed, e.refuted = node, guessed, false
	return true
}

func sameToClients(a, b Node) bool {
	a.Unit, b.Unit = nil, nil
	return a == b
}

// prune drops the guesses below id that are not kept, and the run-time nodes that a run has refuted.
func (t *Tree) prune(id ID, kept map[ID]int, c *Change) {
	parent, ok := t.entries[id]
	if !ok {
		return
	}
	parent.children = slices.DeleteFunc(parent.children, func(child ID) bool {
		e := t.entries[child]
		if _, found := kept[child]; found || !e.guessed && !e.refuted {
			t.prune(child, kept, c)
			return false
		}
		if !e.refuted {
			c.Remove = append(c.Remove, child)
		}
		t.forget(child)
		return true
	})
}

// sortChildren puts discovered nodes in source order, before those that only a run has seen.
func (t *Tree) sortChildren(id ID, position map[ID]int) {
	rank := func(id ID) int {
		if i, ok := position[id]; ok {
			return i
		}
		return len(position)
	}
	children := t.entries[id].children
	slices.SortStableFunc(children, func(a, b ID) int { return rank(a) - rank(b) })
	for _, child := range children {
		t.sortChildren(child, position)
	}
}

func (t *Tree) remove(id ID, c *Change) {
	e, ok := t.entries[id]
	if !ok || id == Root {
		return
	}
	if !e.refuted {
		c.Remove = append(c.Remove, id)
	}
	parent := t.entries[e.node.Parent]
	parent.children = slices.DeleteFunc(parent.children, func(child ID) bool { return child == id })
	t.forget(id)
}

func (t *Tree) forget(id ID) {
	for _, child := range t.entries[id].children {
		t.forget(child)
	}
	delete(t.entries, id)
}

func (t *Tree) hide(e *entry) {
	e.refuted = true
	for _, child := range e.children {
		t.hide(t.entries[child])
	}
}
