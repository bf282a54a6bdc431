// Package tree holds the tests of a workspace: nodes, their ids, and selections of them.
package tree

import (
	"crypto/sha256"
	"encoding/base32"
	"path/filepath"
	"strconv"

	"footlight/discovery/project"
)

// ID names a node. It survives edits that move the node, and is the same on every machine.
type ID string

// Root is the parent of the project nodes.
const Root ID = ""

// idBytes makes a collision among a million nodes less likely than one in a trillion.
const idBytes = 10

// Child is the one function that makes ids, for parsed and run-time nodes alike, so that they merge.
// The key is the name as the toolchain reports it; occurrence counts earlier siblings with that key.
func (id ID) Child(key string, occurrence int) ID {
	sum := sha256.Sum256([]byte(string(id) + "\x00" + strconv.Itoa(occurrence) + "\x00" + key))
	return ID(base32.HexEncoding.EncodeToString(sum[:idBytes]))
}

// Kind is a node's level in the tree.
type Kind string

// The kinds of node.
const (
	Project Kind = "project"
	Package Kind = "package"
	File    Kind = "file"
	Suite   Kind = "suite"
	Test    Kind = "test"
)

// Node is one entry of the tree.
type Node struct {
	ID     ID
	Parent ID
	Kind   Kind
	// Name is one level's name, as its author wrote it.
	Name string
	// Key is the name that the toolchain reports and selects by.
	Key string
	Location
	// Unit is set on the package or file that is built and run as one, and on no node above or below it.
	Unit *project.Unit
	// Error says why the node's tests cannot be listed or run, such as a bad config.
	Error string
	// BuildFailed is set when the error is that of the project's own build: a failure of the run, not of its set-up.
	BuildFailed bool
	// Unresolved marks a project whose tests are known only after its code is trusted.
	Unresolved bool
	// Open marks a node that may register children that discovery could not name.
	Open bool
}

// Location is a span of a source file. Lines count from 1, and 0 is unknown.
// Columns count UTF-16 code units from 0, as editors and source maps do.
type Location struct {
	// Path is absolute, and spelled through the workspace folder as the user opened it.
	Path               string
	Line, Column       int
	EndLine, EndColumn int
}

// Spans reports whether the line is within the location.
func (l Location) Spans(line int) bool {
	return l.Line > 0 && l.Line <= line && line <= max(l.Line, l.EndLine)
}

// Relative spells a path for people and reports: with forward slashes, from the innermost folder
// that holds it, or in full when none does.
func Relative(folders []string, path string) string {
	shortest := path
	for _, folder := range folders {
		if rel, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(rel) && len(rel) < len(shortest) {
			shortest = rel
		}
	}
	return filepath.ToSlash(shortest)
}
