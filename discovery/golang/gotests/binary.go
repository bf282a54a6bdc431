package gotests

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"path"
	"slices"
	"strings"

	"footlight/discovery/tree"
	"footlight/discovery/wasm"
)

// ErrNotTestBinary means that Go built the module, but not for go test.
var ErrNotTestBinary = errors.New("this Go program is not a test binary: build it with go test -c")

// Binary is what a test binary says about its tests.
type Binary struct {
	// ImportPath is that of the package under test. It is empty if there are no tests.
	ImportPath string
	// Tests are in the order in which they run.
	Tests []BinaryTest
}

// BinaryTest is a test, a fuzz target or an example in a binary.
type BinaryTest struct {
	Name string
	// File is as the compiler recorded it: a path on the machine that built it, or under -trimpath
	// an import path and the file's name.
	File string
	Line int
}

// FromBinary lists the tests of a binary that go test built, without running it.
func FromBinary(m *wasm.Module) (Binary, error) {
	program, err := m.GoProgram()
	if err != nil {
		return Binary{}, fmt.Errorf("listing the tests of a binary: %w", err)
	}
	isTestBinary, tested := false, map[string]bool{}
	for _, fn := range program.Functions {
		isTestBinary = isTestBinary || strings.HasPrefix(fn.Name, "testing/internal/testdeps.")
		if symbolPath, _ := cutSymbol(fn.Name); strings.HasSuffix(fn.File, "_test.go") {
			tested[symbolPath] = true
		}
	}
	if !isTestBinary {
		return Binary{}, ErrNotTestBinary
	}
	var b Binary
	listed := map[string]bool{}
	for fn := range registered(program) {
		symbolPath, name := cutSymbol(fn.Name)
		if _, ok := kindOfName(name); !ok || !tested[symbolPath] || listed[name] {
			continue
		}
		listed[name] = true
		b.Tests = append(b.Tests, BinaryTest{name, fn.File, fn.Line})
		b.ImportPath = importPathOf(symbolPath, fn.File)
	}
	slices.SortStableFunc(b.Tests, func(a, b BinaryTest) int { return cmp.Compare(a.kind(), b.kind()) })
	return b, nil
}

func (t BinaryTest) kind() testKind {
	kind, _ := kindOfName(t.Name)
	return kind
}

// registered yields the functions that memory pairs with their own names, as go test's generated main package
// does in its lists of tests. Names alone would also find TestMain and examples that are not run.
func registered(program *wasm.GoProgram) iter.Seq[wasm.GoFunction] {
	const word = 8
	memory := program.Memory
	load := func(address uint64) uint64 {
		if address >= uint64(len(memory)) {
			return 0
		}
		var padded [word]byte // zeros at the end of memory are not stored
		copy(padded[:], memory[address:])
		return binary.LittleEndian.Uint64(padded[:])
	}
	return func(yield func(wasm.GoFunction) bool) {
		// An entry begins with a string's address and length, and the address of a function's entry point.
		for at := uint64(0); at < uint64(len(memory)); at += word {
			fn, ok := program.FunctionAt(load(load(at + 2*word)))
			if !ok {
				continue
			}
			_, name := cutSymbol(fn.Name)
			address, length := load(at), load(at+word)
			if length == uint64(len(name)) && address < uint64(len(memory)) && bytes.HasPrefix(memory[address:], []byte(name)) && !yield(fn) {
				return
			}
		}
	}
}

// cutSymbol splits a function's symbol at the end of its package's path, whose last element has its dots escaped.
func cutSymbol(symbol string) (symbolPath, name string) {
	symbol, _, _ = strings.Cut(symbol, "[")
	lastElement := strings.LastIndexByte(symbol, '/') + 1
	_, name, _ = strings.Cut(symbol[lastElement:], ".")
	return strings.TrimSuffix(symbol, "."+name), name
}

func importPathOf(symbolPath, file string) string {
	importPath, err := url.PathUnescape(symbolPath)
	if err != nil {
		return symbolPath
	}
	if path.Base(path.Dir(file)) == path.Base(importPath) {
		return importPath
	}
	return strings.TrimSuffix(importPath, "_test")
}

// BinaryNodes returns a binary's tests, parents first. Locate gives the path and text of a BinaryTest's File,
// or an empty path. Where it finds the source, tests are on its lines and have its subtests.
func BinaryNodes(unit tree.ID, b Binary, locate func(file string) (path string, src []byte)) []tree.Node {
	tried := map[string]bool{}
	var files []*File
	for _, test := range b.Tests {
		if tried[test.File] {
			continue
		}
		tried[test.File] = true
		if path, src := locate(test.File); path != "" {
			if f, err := ParseFile(path, src); err == nil {
				files = append(files, f)
			}
		}
	}
	inSource := map[string]testFunc{}
	for _, f := range slices.Backward(files) {
		for _, test := range f.tests {
			inSource[test.name] = test
		}
	}
	in := newInterpreter(files, nil)
	l := newListing(unit)
	for _, test := range b.Tests {
		t := &run{name: test.Name}
		if source, ok := inSource[test.Name]; ok {
			t = in.runTest(source)
		}
		// The source may have changed since the build.
		t.open = test.kind() != example
		l.addTest(t)
	}
	return l.nodes()
}
