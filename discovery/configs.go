package discovery

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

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

// distinct returns each config once, in the order of their paths.
func (c configs) distinct() []*project.Config {
	var found []*project.Config
	for dir, config := range c {
		if config != nil && filepath.Dir(config.Path) == dir {
			found = append(found, config)
		}
	}
	slices.SortFunc(found, func(a, b *project.Config) int { return strings.Compare(a.Path, b.Path) })
	return found
}

// showBadConfigs gives each config that has an error a project node, in place of the tests that it governs.
func (w *Workspace) showBadConfigs(pass *Pass) {
	var ids []tree.ID
	for _, config := range pass.configs.distinct() {
		if config.Err == nil {
			continue
		}
		name := tree.Relative(pass.Folders, config.Path)
		id := tree.Root.Child(project.ConfigFile+" "+pass.Key(filepath.Dir(config.Path)), 0)
		w.tree.Put(tree.Node{
			ID: id, Kind: tree.Project, Name: name, Key: name,
			Location: tree.Location{Path: config.Path, Line: config.Err.Line},
			Error:    fmt.Sprintf("%s:%d: %s", name, config.Err.Line, config.Err.Message),
		})
		ids = append(ids, id)
	}
	w.badConfigs = keepOnly(w.tree, w.badConfigs, ids)
}

// keepOnly removes the nodes that were shown and are no longer, and returns those that are.
func keepOnly(tests *tree.Tree, was, now []tree.ID) []tree.ID {
	for _, id := range was {
		if !slices.Contains(now, id) {
			tests.Remove(id)
		}
	}
	return now
}
