// Package jstests finds the Mocha, Jasmine and QUnit tests of a script without running it.
package jstests

import (
	"footlight/discovery/project"
	"footlight/discovery/sourcemap"
	"footlight/discovery/tree"
)

// ID names a suite or test, whether it was parsed or registered at run time.
// The occurrence counts earlier siblings of the same kind and name.
func ID(parent tree.ID, kind tree.Kind, name string, occurrence int) tree.ID {
	return parent.Child(string(kind)+" "+name, occurrence)
}

// File is what is kept of a parsed file.
type File struct {
	// Imports are the specifiers that it imports or requires, each once, but for imports of types alone.
	Imports []string
	Hints   Hints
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

// Parse reads a script, or the inline scripts of an HTML page.
func Parse(path string, src []byte) (*File, error) { return &File{}, nil }

// HasTests reports whether the file may register tests, including ones that only a run can name.
func (f *File) HasTests() bool { return false }

// Nodes returns the suites and tests below a unit, parents first. A map moves them to the original sources.
func (f *File) Nodes(unit tree.ID, framework project.FrameworkName, m *sourcemap.Map) []tree.Node {
	return nil
}
