// Package cargo reads what Cargo.toml files say of a package's targets and features, as Cargo does but without it.
// The rules are those of https://doc.rust-lang.org/cargo/reference/cargo-targets.html and its neighbours.
package cargo

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"footlight/discovery/project"
)

// ManifestFile is the name of a package's or a workspace's manifest.
const ManifestFile = "Cargo.toml"

// TestCrate is the package that browser tests are written with.
const TestCrate = "wasm-bindgen-test"

// maxManifestSize is several times that of the largest published manifest.
const maxManifestSize = 4 << 20

// Manifest is one Cargo.toml.
type Manifest struct {
	Dir string
	// Fault says why the file cannot be read. It then has no package and no workspace.
	Fault *Fault
	// Name is that of its package. It is empty if it has only a workspace.
	Name string
	file manifestFile
}

// Fault is the first error in a manifest.
type Fault struct {
	Line    int
	Message string
	// HidesTests is set if the text names TestCrate.
	HidesTests bool
}

type manifestFile struct {
	Package struct {
		Name, Workspace                                         string
		Edition                                                 any
		Autolib, Autobins, Autotests, Autoexamples, Autobenches *bool
	}
	Workspace *struct {
		Members, Exclude []string
		Dependencies     map[string]any
	}
	Lib                       *targetTable
	Bin, Test, Example, Bench []targetTable
	Features                  map[string][]string
	dependencyTables
	Target map[string]dependencyTables
}

type dependencyTables struct {
	Dependencies map[string]any
	Dev          map[string]any `toml:"dev-dependencies"`
	OldDev       map[string]any `toml:"dev_dependencies"`
	Build        map[string]any `toml:"build-dependencies"`
}

func parseManifest(dir string, text []byte) *Manifest {
	m := &Manifest{Dir: dir}
	err := fmt.Errorf("the file is larger than %d MiB, which is the limit", maxManifestSize>>20)
	if len(text) <= maxManifestSize {
		err = toml.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &m.file)
	}
	if err == nil && m.file.Package.Name == "" && m.file.Workspace == nil {
		err = errors.New("it needs a [package] with a name, or a [workspace]")
	}
	if err != nil {
		fault := &Fault{Line: 1, Message: err.Error(), HidesTests: bytes.Contains(text, []byte(TestCrate))}
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			fault.Line, _ = located.Position()
		}
		return &Manifest{Dir: dir, Fault: fault}
	}
	m.Name = m.file.Package.Name
	return m
}

// dependency is an entry of any table of dependencies.
type dependency struct {
	// key is what the dependent calls it, and name is the package's own.
	key, name string
	optional  bool
	// dir is set for a dependency on a path.
	dir      string
	features []string
}

// dependencies yields those for every platform. Root is the workspace's manifest, from which they may inherit.
func (m *Manifest) dependencies(root *Manifest) iter.Seq[dependency] {
	return func(yield func(dependency) bool) {
		for _, tables := range append(slices.Collect(maps.Values(m.file.Target)), m.file.dependencyTables) {
			for _, table := range []map[string]any{tables.Dependencies, tables.Dev, tables.OldDev, tables.Build} {
				for key, entry := range table {
					d := dependency{key: key, name: key}
					if fields, _ := entry.(map[string]any); fields["workspace"] == true && root.file.Workspace != nil {
						d.add(root.Dir, root.file.Workspace.Dependencies[key])
					}
					if d.add(m.Dir, entry); !yield(d) {
						return
					}
				}
			}
		}
	}
}

// add takes in an entry, which is a table or else only a version.
func (d *dependency) add(dir string, entry any) {
	fields, _ := entry.(map[string]any)
	if name, ok := fields["package"].(string); ok {
		d.name = name
	}
	if path, ok := fields["path"].(string); ok {
		d.dir = project.Abs(dir, path)
	}
	d.optional = fields["optional"] == true
	features, _ := fields["features"].([]any)
	for _, feature := range features {
		d.features = append(d.features, fmt.Sprint(feature))
	}
}
