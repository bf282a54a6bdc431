// Package gotests finds the tests of a Go package in its source or in its compiled test binary.
package gotests

import (
	"errors"

	"footlight/discovery/tree"
	"footlight/discovery/wasm"
)

// File is what one source file says about its package's tests.
type File struct {
	// UsesSuite is set when the file imports testify's suite package.
	UsesSuite bool
}

// ParseFile summarizes a source file.
func ParseFile(path string, src []byte) (*File, error) { return nil, errors.ErrUnsupported }

// Nodes returns a package's tests.
func Nodes(unit tree.ID, files []*File, imported func(importPath string) []*File) []tree.Node {
	return nil
}

// Binary is what a test binary says about its tests.
type Binary struct {
	ImportPath string
	Tests      []BinaryTest
}

// BinaryTest is a test function in a binary.
type BinaryTest struct {
	Name, File string
	Line       int
}

// FromBinary lists a binary's tests.
func FromBinary(m *wasm.Module) (Binary, error) { return Binary{}, errors.ErrUnsupported }

// BinaryNodes returns a binary's tests.
func BinaryNodes(unit tree.ID, b Binary, locate func(file string) (path string, src []byte)) []tree.Node {
	return nil
}
