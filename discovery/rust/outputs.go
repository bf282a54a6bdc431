package rust

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/rust/cargo"
	"footlight/discovery/rust/rusttests"
	"footlight/discovery/tree"
)

// ReadOutput lists the tests of a binary that was built with wasm-bindgen-test.
func (f *finder) ReadOutput(file *discovery.OutputFile) (any, error) {
	module := file.Module()
	if module == nil {
		return nil, discovery.ErrForeign
	}
	if tests := rusttests.FromBinary(module); len(tests) > 0 {
		return tests, nil
	}
	if module.Custom(rusttests.BindgenSection) != nil {
		return nil, discovery.NoTestsError{Err: errors.New("this Rust program has no #[wasm_bindgen_test] functions")}
	}
	return nil, discovery.ErrForeign
}

func (s *survey) addOutput(out discovery.HeldOutput) {
	home := cmp.Or(s.pass.Folder(out.Path), filepath.Dir(out.Path))
	if out.Settings != nil {
		home = out.Settings.Root
	}
	if m := s.manifests.Nearest(filepath.Dir(out.Path)); m != nil && discovery.Within(home, m.Dir) {
		home = m.Dir
	}
	u := &unit{group: s.group(home, out.Settings), output: out.Output}
	u.node = tree.Node{Name: discovery.Rel(home, out.Path), Unit: &project.Unit{Path: out.Path, Output: true}}
	u.node.Key = u.node.Name
	if tests, _ := out.Content.([]rusttests.BinaryTest); len(tests) > 0 {
		s.findSources(u, tests)
	}
	s.add(u)
}

// findSources ties an output to the target that has its crate's name. Of several, it is the one with most of its tests.
func (s *survey) findSources(u *unit, tests []rusttests.BinaryTest) {
	most := -1
	for _, m := range s.packagesNear(u.output.Path) {
		for _, target := range s.manifests.Targets(m) {
			if target.Crate() != tests[0].Crate {
				continue
			}
			crate, _ := (&unit{root: target.Path}).readCrate(s.sources)
			shared := 0
			for _, test := range tests {
				if crate.Has(test.Path) {
					shared++
				}
			}
			if shared > most && crate.Mentioned {
				most, u.root, u.node.Unit.SourceDir, u.node.Unit.Cargo = shared, target.Path, m.Dir, s.cargoTarget(m, target)
			}
		}
	}
}

// packagesNear returns those of the Cargo workspace that a file lies in, and then those of Footlight's.
func (s *survey) packagesNear(path string) []*cargo.Manifest {
	var found []*cargo.Manifest
	if m := s.manifests.Nearest(filepath.Dir(path)); m != nil {
		found = slices.Clone(s.manifests.Members(s.manifests.Root(m)))
	}
	for _, folder := range s.pass.Folders {
		found = append(found, s.manifestsUnder(folder)...)
	}
	return slices.DeleteFunc(found, func(m *cargo.Manifest) bool { return !s.manifests.UsesTestCrate(m) })
}

func (u *unit) listOutput(crate *rusttests.Crate) {
	tests, _ := u.output.Content.([]rusttests.BinaryTest)
	var paths []string
	for _, test := range tests {
		if test.Path != "" {
			paths = append(paths, test.Path)
		}
	}
	u.tests, u.visible = crate.Nodes(u.node.ID, paths), true
	// An older binary names its tests only as it runs.
	u.node.Open = u.output.Writing || len(paths) < len(tests)
	if u.output.Err != nil {
		u.node.Error = u.output.Err.Error()
	}
}
