package cargo

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"footlight/discovery/project"
)

// Target is one crate of a package.
type Target struct {
	Kind, Name string
	// Path is the file that it starts in.
	Path             string
	RequiredFeatures []string
}

// Crate is the name that the compiler gives the target.
func (t Target) Crate() string { return strings.ReplaceAll(t.Name, "-", "_") }

type targetTable struct {
	Name, Path       string
	Test, Harness    *bool
	ProcMacro        bool     `toml:"proc-macro"`
	RequiredFeatures []string `toml:"required-features"`
}

// family is the targets of one kind.
type family struct {
	kind   string
	stated []targetTable
	// found are those that follow the usual layout, and auto says whether they count when they are not stated.
	found []Target
	auto  *bool
	// tested is the default of the key `test`.
	tested bool
}

// Targets returns the targets that `cargo test` builds with a test harness, given the features that they require.
func (ms *Manifests) Targets(m *Manifest) []Target {
	f, p := &m.file, &m.file.Package
	var lib []targetTable
	if f.Lib != nil {
		lib = append(lib, *f.Lib)
		lib[0].Name = cmp.Or(f.Lib.Name, m.Name)
	}
	var targets []Target
	for _, fam := range []family{
		{"lib", lib, ms.fileTarget(m, "src", "lib.rs", m.Name), p.Autolib, true},
		{"bin", f.Bin, append(ms.fileTarget(m, "src", "main.rs", m.Name), ms.folderTargets(m, "src/bin")...), p.Autobins, true},
		{"test", f.Test, ms.folderTargets(m, "tests"), p.Autotests, true},
		{"example", f.Example, ms.folderTargets(m, "examples"), p.Autoexamples, false},
		{"bench", f.Bench, ms.folderTargets(m, "benches"), p.Autobenches, false},
	} {
		targets = append(targets, fam.targets(m)...)
	}
	return targets
}

func (f family) targets(m *Manifest) []Target {
	var targets []Target
	names, paths := map[string]bool{}, map[string]bool{}
	for _, table := range f.stated {
		t := Target{Kind: f.kind, Name: table.Name, RequiredFeatures: table.RequiredFeatures}
		if table.Path != "" {
			t.Path = project.Abs(m.Dir, table.Path)
		} else if i := slices.IndexFunc(f.found, func(found Target) bool { return found.Name == t.Name || f.kind == "lib" }); i >= 0 {
			t.Path = f.found[i].Path
		}
		names[t.Name], paths[t.Path] = true, true
		if t.Path != "" && !table.ProcMacro && *cmp.Or(table.Test, &f.tested) && *cmp.Or(table.Harness, new(true)) {
			targets = append(targets, t)
		}
	}
	// In the first edition, one stated target turns off the search for others of its kind.
	edition := m.file.Package.Edition
	auto := len(f.stated) == 0 || edition != nil && edition != "2015"
	if !f.tested || !*cmp.Or(f.auto, &auto) || f.kind == "lib" && len(f.stated) > 0 {
		return targets
	}
	for _, t := range f.found {
		if t.Kind = f.kind; !names[t.Name] && !paths[t.Path] {
			targets = append(targets, t)
		}
	}
	return targets
}

func (ms *Manifests) fileTarget(m *Manifest, folder, file, name string) []Target {
	dir := filepath.Join(m.Dir, folder)
	if !slices.Contains(ms.files.List(dir).Files, file) {
		return nil
	}
	return []Target{{Name: name, Path: filepath.Join(dir, file)}}
}

// folderTargets returns each NAME.rs and NAME/main.rs in a folder.
func (ms *Manifests) folderTargets(m *Manifest, folder string) []Target {
	dir := filepath.Join(m.Dir, folder)
	listing := ms.files.List(dir)
	var targets []Target
	for _, file := range listing.Files {
		if name, isSource := strings.CutSuffix(file, ".rs"); isSource {
			targets = append(targets, Target{Name: name, Path: filepath.Join(dir, file)})
		}
	}
	for _, name := range listing.Dirs {
		targets = append(targets, ms.fileTarget(m, filepath.Join(folder, name), "main.rs", name)...)
	}
	return slices.DeleteFunc(targets, func(t Target) bool { return strings.HasPrefix(t.Name+".", ".") })
}
