package rusttests

import (
	"errors"
	"slices"
	"strings"

	"footlight/discovery/wasm"
)

// exportPrefix begins a test's export. Then come its modifiers, an underscore, and its path from the crate's name on.
const exportPrefix = "__wbgt_"

// ErrOldBinary means that a binary's exports do not have its tests' paths.
var ErrOldBinary = errors.New("its wasm-bindgen-test is too old to name its tests: run cargo update wasm-bindgen-test")

// BinaryTest is a test in a compiled module.
type BinaryTest struct {
	// Export is the function that registers it.
	Export      string
	Crate, Path string
	Ignored     bool
}

// FromBinary lists the tests that a module exports, sorted by path. A module of any other kind has none.
func FromBinary(m *wasm.Module) ([]BinaryTest, error) {
	var tests []BinaryTest
	for _, export := range m.Exports() {
		rest, isTest := strings.CutPrefix(export, exportPrefix)
		if !isTest {
			continue
		}
		modifiers, name, _ := strings.Cut(rest, "_")
		crate, path, named := strings.Cut(name, Separator)
		if !named {
			return nil, ErrOldBinary
		}
		tests = append(tests, BinaryTest{Export: export, Crate: crate, Path: path, Ignored: strings.Contains(modifiers, "$")})
	}
	slices.SortFunc(tests, func(a, b BinaryTest) int { return strings.Compare(a.Path, b.Path) })
	return tests, nil
}
