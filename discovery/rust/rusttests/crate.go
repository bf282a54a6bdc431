package rusttests

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"footlight/discovery/project"
	"footlight/discovery/tree"
)

// These bound a crate whose #[path] attributes take the same files again and again.
const (
	maxFiles = 100_000
	maxItems = 2_000_000
)

// ErrCrateTooLarge is the error of a crate past the limit.
var ErrCrateTooLarge = errors.New("the crate has more than 100,000 files or 2,000,000 items, which is the limit")

// Crate is what the sources of one target say about its tests.
type Crate struct {
	// Mentioned is set if the code names wasm_bindgen_test. Macros may then make tests that are not seen here.
	Mentioned bool
	// Paths are those of the tests, in the order of the source.
	Paths []string
	// tests and modules are their locations, by plain path.
	tests, modules map[string]tree.Location
}

// module is where the items are that are being read.
type module struct {
	// prefix begins the paths of its items.
	prefix string
	// dir has the files of its modules, and pathBase is where #[path] starts from.
	dir, pathBase string
	// renamesTest is set if #[test] stands for another macro in it, and holds that macro's own name.
	renamesTest *string
}

type candidate struct {
	module     module
	item       *item
	attributes []meta
}

type crateReader struct {
	crate    *Crate
	features Features
	open     func(path string) *File
	// files are those that are being read.
	files                []string
	filesRead, itemsRead int
	// aliases are the names that the attribute has anywhere in the crate.
	aliases   map[string]bool
	functions []candidate
}

// ReadCrate follows the modules of the crate that starts in a file. Open returns nil for a file that is missing.
func ReadCrate(root string, features Features, open func(path string) *File) (*Crate, error) {
	crate := &Crate{tests: map[string]tree.Location{}, modules: map[string]tree.Location{}}
	r := crateReader{crate: crate, features: features, open: open, aliases: map[string]bool{macroName: true}}
	r.readFile(root, module{dir: filepath.Dir(root), pathBase: filepath.Dir(root), renamesTest: new(string)})
	if r.pastLimit() {
		return &Crate{}, ErrCrateTooLarge
	}
	for _, f := range r.functions {
		path := f.module.prefix + f.item.name
		if _, repeated := crate.tests[plain(path)]; !repeated && r.isTest(f) {
			crate.tests[plain(path)], crate.Paths, crate.Mentioned = f.item.location, append(crate.Paths, path), true
		}
	}
	return crate, nil
}

func (r *crateReader) pastLimit() bool { return r.filesRead > maxFiles || r.itemsRead > maxItems }

func plain(path string) string { return strings.ReplaceAll(path, "r#", "") }

func (r *crateReader) isTest(f candidate) bool {
	return slices.ContainsFunc(f.attributes, func(m meta) bool {
		if m.name == "test" {
			// The prelude has a macro of that name, so only the module's own `use` changes what it means.
			return !m.qualified && r.aliases[*f.module.renamesTest]
		}
		return r.aliases[m.name]
	})
}

// readFile reports whether the file is there.
func (r *crateReader) readFile(path string, m module) bool {
	if r.pastLimit() || slices.Contains(r.files, path) {
		return false
	}
	file := r.open(path)
	if file == nil {
		return false
	}
	r.filesRead++
	r.files = append(r.files, path)
	r.read(&file.block, m)
	r.files = r.files[:len(r.files)-1]
	return true
}

func (r *crateReader) read(it *item, m module) {
	r.itemsRead++
	attributes := r.features.expand(it.attributes)
	if r.features.excludes(attributes) {
		return
	}
	switch it.kind {
	case block:
	case function:
		r.functions = append(r.functions, candidate{m, it, attributes})
	case inlineModule, fileModule:
		m = r.enterModule(it, attributes, m)
	case included:
		path := project.Abs(filepath.Dir(it.location.Path), it.name)
		m.dir, m.pathBase = filepath.Dir(path), filepath.Dir(path)
		r.readFile(path, m)
	case imported:
		r.readImport(it, m)
	case mention:
		r.crate.Mentioned = true
	}
	for i := range it.items {
		r.read(&it.items[i], m)
	}
}

func (r *crateReader) readImport(it *item, m module) {
	root, original := it.origin[0], it.origin[1]
	r.crate.Mentioned = r.crate.Mentioned || root == macroName || original == macroName
	if original == macroName {
		r.aliases[it.name] = true
	}
	if it.name == "test" && (original == macroName || root == "crate" || root == "super") {
		*m.renamesTest = original
	}
}

// enterModule follows https://doc.rust-lang.org/reference/items/modules.html, and reads the module's file if it has one.
func (r *crateReader) enterModule(it *item, attributes []meta, outer module) module {
	path := outer.prefix + it.name
	r.crate.modules[plain(path)] = it.location
	dir := filepath.Join(outer.dir, plain(it.name))
	m := module{prefix: path + Separator, dir: dir, pathBase: dir, renamesTest: new(string)}
	if i := slices.IndexFunc(attributes, func(m meta) bool { return m.name == "path" }); i >= 0 {
		stated := project.Abs(outer.pathBase, attributes[i].value)
		m.dir, m.pathBase = stated, stated
		if it.kind == fileModule {
			m.dir, m.pathBase = filepath.Dir(stated), filepath.Dir(stated)
			r.readFile(stated, m)
		}
	} else if it.kind == fileModule {
		beside := m
		if beside.pathBase = outer.dir; !r.readFile(dir+".rs", beside) {
			r.readFile(filepath.Join(dir, "mod.rs"), m)
		}
	}
	return m
}

// Has reports whether the sources show a test.
func (c *Crate) Has(path string) bool {
	_, found := c.tests[plain(path)]
	return found
}

// Nodes returns the tests with some paths under their modules, parents first, on the lines that the crate has for them.
func (c *Crate) Nodes(unit tree.ID, paths []string) []tree.Node {
	var nodes []tree.Node
	listed := map[tree.ID]bool{}
	for _, path := range paths {
		for _, node := range Lineage(unit, path) {
			if listed[node.ID] {
				continue
			}
			node.Location = c.tests[plain(node.Key)]
			if node.Kind == tree.Suite {
				node.Location = c.modules[plain(node.Key)]
			}
			listed[node.ID], nodes = true, append(nodes, node)
		}
	}
	return nodes
}
