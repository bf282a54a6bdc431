package rusttests

import (
	"slices"
	"strings"

	"footlight/discovery/wasm"
)

// BindgenSection is in every module that wasm-bindgen has yet to bind.
const BindgenSection = "__wasm_bindgen_unstable"

// exportPrefix begins a test's export. Then come its modifiers, an underscore, and its path from the crate's name on.
const exportPrefix = "__wbgt_"

// BinaryTest is a test in a compiled module.
type BinaryTest struct {
	// Export is the function that registers it.
	Export      string
	Crate, Path string
	Ignored     bool
}

// FromBinary lists the tests that a module exports, sorted by path. A module of any other kind has none.
func FromBinary(m *wasm.Module) []BinaryTest {
	var tests []BinaryTest
	for _, export := range m.Exports() {
		if test, isTest := FromExport(export); isTest {
			tests = append(tests, test)
		}
	}
	slices.SortFunc(tests, func(a, b BinaryTest) int { return strings.Compare(a.Path, b.Path) })
	return tests
}

// FromExport returns the test that an export registers. Before wasm-bindgen 0.2.100, it tells no path.
func FromExport(export string) (test BinaryTest, isTest bool) {
	rest, isTest := strings.CutPrefix(export, exportPrefix)
	modifiers, name, _ := strings.Cut(rest, "_")
	crate, path, _ := strings.Cut(name, Separator)
	return BinaryTest{Export: export, Crate: crate, Path: path, Ignored: strings.Contains(modifiers, "$")}, isTest
}
