// Package jstests finds the Mocha, Jasmine, QUnit and Vitest tests of a script without running it.
//
// It builds no syntax tree. A scanner pairs the brackets of JavaScript, TypeScript and JSX alike, and a reader
// follows only the code that runs while the file loads, passing over each test's body in one step.
// That needs no transform, so it is fast and its positions are exact. The price is that it notices only the
// syntax errors that leave something unclosed. The build or the browser reports the others.
package jstests

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"footlight/discovery/project"
	"footlight/discovery/sourcemap"
	"footlight/discovery/tree"
)

const (
	// MaxSize is the size in bytes of the largest file that is read.
	MaxSize = 64 << 20
	// maxNesting is the deepest that brackets may nest.
	maxNesting = 1000
	// maxEntries is the most suites and tests that are listed in one file. Any more are left to the run.
	maxEntries = 1_000_000
)

func tooDeep(offset int) *problem {
	return &problem{offset, fmt.Sprintf("the code nests more than %d levels deep, which is the limit", maxNesting), true}
}

// ID names a suite or test, whether it was parsed or registered at run time.
// The occurrence counts earlier siblings of the same kind and name. So a repeated name is taken as written,
// without the spaces that QUnit appends to make it unique.
func ID(parent tree.ID, kind tree.Kind, name string, occurrence int) tree.ID {
	return parent.Child(string(kind)+" "+name, occurrence)
}

// File is what is kept of a parsed file. It is empty for a file that mentions no function of any framework.
type File struct {
	// Imports are the specifiers that it imports or requires, each once, but for imports of types alone.
	Imports []string
	Hints   Hints

	path     string
	entries  []entry
	points   points
	hasTests bool
}

// Hints say how a file expects to be run.
type Hints struct {
	// Framework is the one whose own functions the file uses. It is empty if they do not tell.
	Framework project.FrameworkName
	// TDD is set if the file uses Mocha's tdd interface: suite and test.
	TDD bool
	// Module is set if the file has import or export statements.
	Module bool
}

type dialect struct{ typed, jsx, page bool }

func dialectOf(path string) dialect {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".ts", ".mts", ".cts":
		return dialect{typed: true}
	case ".tsx":
		return dialect{typed: true, jsx: true}
	case ".html", ".htm":
		return dialect{page: true}
	}
	return dialect{jsx: true}
}

// Parse reads a script, or the inline scripts of an HTML page.
// It fails on a bracket, string or comment that is not closed, and on a file that is past a limit.
func Parse(path string, content []byte) (*File, error) {
	if len(content) > MaxSize {
		return nil, fmt.Errorf("%s is larger than %d MiB, which is the limit for finding tests", path, MaxSize>>20)
	}
	src := strings.TrimPrefix(string(content), "\uFEFF")
	if !mentionsTests(src) {
		return &File{}, nil
	}
	f, p := parse(path, src)
	if p != nil {
		return nil, p.in(path, src)
	}
	return f, nil
}

func (p *problem) in(path, src string) error {
	at := locate(src, []int32{int32(p.offset)})[0].editor
	return fmt.Errorf("%s:%d:%d: %s", path, at.line, at.column+1, p.message)
}

func parse(path, src string) (*File, *problem) {
	s := newScanner(path, src)
	scripts := []span{{0, int32(len(src))}}
	if s.page {
		scripts = inlineScripts(src)
	}
	for _, script := range scripts {
		if p := s.script(int(script.start), int(script.end)); p != nil {
			return nil, p
		}
	}
	found := surveyOf(s.tokens)
	r := reader{
		cursor:   cursor{tokens: s.tokens},
		registry: registry{enclosing: inFile, current: inFile, used: mocha | jasmine | qunit, moduleCalls: found.moduleCalls},
		typed:    s.typed,
	}
	if r.readScripts(); r.problem != nil {
		return nil, r.problem
	}
	offsets := make([]int32, 0, 2*len(r.entries))
	for _, e := range r.entries {
		offsets = append(offsets, e.span.start, e.span.end)
	}
	return &File{
		Imports: found.imports,
		Hints:   Hints{Framework: found.framework(r.used), TDD: r.tdd, Module: found.module},
		path:    path, entries: r.entries, points: locate(src, offsets), hasTests: r.hasTests,
	}, nil
}

// HasTests reports whether the file may register tests, including ones that only a run can name.
func (f *File) HasTests() bool { return f.hasTests }

// Nodes returns the suites and tests below a unit, parents first. A map moves them to the original sources.
func (f *File) Nodes(unit tree.ID, framework project.Framework, m *sourcemap.Map) []tree.Node {
	type sibling struct {
		parent tree.ID
		kind   tree.Kind
		name   string
	}
	nodes := make([]tree.Node, 0, len(f.entries))
	seen := make(map[sibling]int, len(f.entries))
	listed := make([]*tree.Node, len(f.entries))
	room := sync.OnceValue(func() int { return roomOf(framework) })
	for i, e := range f.entries {
		parent := &tree.Node{ID: unit}
		if e.parent != inFile {
			parent = listed[e.parent]
		}
		if parent == nil {
			continue
		}
		known := e.of&named(framework.Name) != 0 // or else it is the project's own function of that name
		if known && e.row != nil {
			e.name, known = e.row.in(framework.Major, room())
		}
		if !known {
			parent.Open = true
			continue
		}
		key := sibling{parent.ID, e.kind(), e.name}
		nodes = append(nodes, tree.Node{
			ID: ID(parent.ID, key.kind, e.name, seen[key]), Parent: parent.ID, Kind: key.kind,
			Name: e.name, Key: e.name, Location: f.location(e.span, m), Open: e.open,
		})
		seen[key]++
		listed[i] = &nodes[len(nodes)-1]
	}
	return nodes
}
