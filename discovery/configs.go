package discovery

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"footlight/discovery/project"
	"footlight/discovery/tree"
)

// configs maps each folder that was asked about to the config that governs it, or to nil.
type configs map[string]*project.Config

func (c configs) nearest(files *Files, dir string) *project.Config {
	config, known := c[dir]
	if known {
		return config
	}
	if path := filepath.Join(dir, project.ConfigFile); files.Has(path) {
		config = project.ReadConfig(path, files.ReadSaved)
	} else if parent := filepath.Dir(dir); parent != dir {
		config = c.nearest(files, parent)
	}
	c[dir] = config
	return config
}

// showBadConfigs gives each config that has an error a project node, in place of the tests that it governs.
func (w *Workspace) showBadConfigs(pass *Pass) {
	bad := map[string]*project.Config{}
	for _, config := range pass.configs {
		if config != nil && config.Err != nil {
			bad[config.Path] = config
		}
	}
	var ids []tree.ID
	for _, path := range slices.Sorted(maps.Keys(bad)) {
		fault, name := bad[path].Err, tree.Relative(pass.Folders, path)
		id := tree.Root.Child(project.ConfigFile+" "+pass.Key(filepath.Dir(path)), 0)
		w.tree.Put(tree.Node{
			ID: id, Kind: tree.Project, Name: name, Key: name,
			Location: tree.Location{Path: path, Line: fault.Line},
			Error:    fmt.Sprintf("%s:%d: %s", name, fault.Line, fault.Message),
		})
		ids = append(ids, id)
	}
	for _, id := range w.badConfigs {
		if !slices.Contains(ids, id) {
			w.tree.Remove(id)
		}
	}
	w.badConfigs = ids
}
