package rust

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"footlight/discovery"
	"footlight/discovery/rust/rusttests"
	"footlight/discovery/tree"
)

// unit is a Cargo target or a compiled output in one project.
type unit struct {
	node  tree.Node
	group *group
	// root is the file that its crate starts in. It is empty for an output whose sources are not here.
	root     string
	features rusttests.Features
	// output is nil for a target.
	output *discovery.Output
	listing
}

// listing is a unit's nodes, and what they were made from.
type listing struct {
	tests []tree.Node
	// visible is false for a unit that turned out to have no tests.
	visible bool
	// changed is set until the tree has them.
	changed bool
	inputs  map[string]*source
	// dirs are the folders in which its files were looked for.
	dirs []string
}

func (u *unit) edited(sources *sources) bool {
	for path, src := range u.inputs {
		if src.doubted || sources.byPath[path] != src {
			return true
		}
	}
	return false
}

// list finds the unit's tests, and completes its own node.
func (u *unit) list(pass *discovery.Pass, sources *sources) {
	was := u.inputs
	crate, err := u.readCrate(sources)
	u.changed = u.changed || !maps.Equal(was, u.inputs)
	if u.output != nil {
		u.listOutput(crate)
		return
	}
	u.tests, u.visible = crate.Nodes(u.node.ID, crate.Paths), crate.Mentioned || err != nil
	// Macros may add tests to any module.
	u.node.Open, u.node.Error = true, ""
	for i, node := range u.tests {
		u.tests[i].Open = node.Kind == tree.Suite
	}
	if err != nil {
		u.node.Error = fmt.Sprintf("%s: %v", tree.Relative(pass.Folders, u.root), err)
	}
}

func (u *unit) readCrate(sources *sources) (*rusttests.Crate, error) {
	u.inputs = map[string]*source{}
	if u.root == "" {
		return &rusttests.Crate{}, nil
	}
	dirs := map[string]bool{}
	var unread error
	crate, err := rusttests.ReadCrate(u.root, u.features, func(path string) *rusttests.File {
		dirs[filepath.Dir(path)] = true
		src := sources.get(path)
		if src == nil {
			return nil
		}
		if u.inputs[path] = src; src.err != nil {
			unread = fmt.Errorf("reading %s: %w", discovery.Rel(filepath.Dir(u.root), path), src.err)
		}
		return src.outline
	})
	u.dirs = slices.Collect(maps.Keys(dirs))
	return crate, errors.Join(unread, err)
}
