package gotests

import (
	"cmp"
	"slices"

	"footlight/discovery/tree"
)

// Nodes returns a package's tests, parents first, in the order in which go test runs them.
// The files are its internal and external test files, and its other files too if one of them UsesSuite.
// Imported gives the files of another package of the workspace, or nil.
func Nodes(unit tree.ID, files []*File, imported func(importPath string) []*File) []tree.Node {
	var tests []testFunc
	for _, f := range files {
		tests = append(tests, f.tests...)
	}
	slices.SortStableFunc(tests, func(a, b testFunc) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.file.path, b.file.path))
	})
	in := newInterpreter(files, imported)
	l := newListing(unit)
	for _, test := range tests {
		l.addTest(in.runTest(test))
	}
	return l.nodes()
}

// rank orders tests by kind, and within a kind those of the package before those of its external test package.
func (t testFunc) rank() int {
	if t.file.isExternalTest() {
		return 2*int(t.kind) + 1
	}
	return 2 * int(t.kind)
}

// listing names runs as go test would, and withdraws each whose name could fall to another test.
type listing struct {
	unit      tree.ID
	entries   []*entry
	numbering numbering
	rivals    map[string]*rivals
}

type entry struct {
	*run
	parent    *entry
	key       string
	id        tree.ID
	withdrawn bool
}

// rivals are the subtests that ask for one name. Each one's number depends on all before it.
type rivals struct {
	last *entry
	// unsettled is set from the first whose turn is in doubt.
	unsettled bool
}

func newListing(unit tree.ID) *listing {
	return &listing{unit: unit, numbering: numbering{}, rivals: map[string]*rivals{}}
}

func (l *listing) addTest(t *run) {
	// The package and its external test package may each have a test of one name. To go test they are one.
	if l.numbering[t.name]++; l.numbering[t.name] == 1 {
		l.add(&entry{run: t, key: t.name})
	}
}

func (l *listing) add(e *entry) {
	l.entries = append(l.entries, e)
	wanted := make([]string, len(e.subtests))
	asked := make(map[string]bool, len(e.subtests))
	for i, sub := range e.subtests {
		wanted[i] = e.key + "/" + Rewrite(sub.name)
		asked[wanted[i]] = true
	}
	for i, sub := range e.subtests {
		child := &entry{run: sub, parent: e, key: l.numbering.next(wanted[i], sub.name == "")}
		if child.key != wanted[i] && sub.afterUncounted {
			child.withdraw()
		}
		if stem, _, ok := cutNumber(wanted[i]); ok && asked[stem] {
			l.compete(child, stem)
		} else {
			l.compete(child, wanted[i])
		}
		l.add(child)
	}
}

func (l *listing) compete(e *entry, name string) {
	r := l.rivals[name]
	if r == nil {
		l.rivals[name] = &rivals{last: e}
		return
	}
	// "a/b" also competes with "b" inside "a", and t.Parallel decides which comes first.
	if r.unsettled || r.last.doubtful || r.last.parent != e.parent {
		r.unsettled = true
		r.last.withdraw()
		e.withdraw()
	}
	r.last = e
}

func (e *entry) withdraw() {
	e.withdrawn, e.parent.open = true, true
}

func (l *listing) nodes() []tree.Node {
	nodes := make([]tree.Node, 0, len(l.entries))
	for _, e := range l.entries {
		node := tree.Node{Parent: l.unit, Kind: tree.Test, Name: e.name, Key: e.key, Location: e.location(), Open: e.open}
		if e.parent != nil {
			if e.withdrawn = e.withdrawn || e.parent.withdrawn; e.withdrawn {
				continue
			}
			node.Parent, node.Name = e.parent.id, cmp.Or(e.name, e.key[len(e.parent.key)+1:])
		}
		e.id = l.unit.Child(e.key, 0)
		node.ID = e.id
		nodes = append(nodes, node)
	}
	return nodes
}
