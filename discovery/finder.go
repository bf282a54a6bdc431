package discovery

import (
	"context"
	"path/filepath"
	"slices"

	"footlight/discovery/project"
	"footlight/discovery/tree"
)

// Finder finds the tests of one language. It owns the project nodes that it puts in the tree, and all
// below them. A workspace makes one call to it at a time.
type Finder interface {
	// Find brings the finder's nodes up to date. After an error, the next pass names the same changes again.
	Find(ctx context.Context, pass *Pass) error
	// Resolve returns the nodes for a name that only the language can read, such as a package pattern.
	Resolve(name Name) []tree.ID
}

// Pass is what finders are given each time the workspace changes. All that they read through
// its Files is watched from then on, and comes back in Changed.
type Pass struct {
	*Files
	Tree    *tree.Tree
	Folders []string
	// Names, if there are any, are what to find in place of the folders' tests.
	Names []Name
	// Trusted allows a finder to run the project's code and tools.
	Trusted bool
	// Changed are the files that may differ from when they were last read.
	Changed []string
	// Reshaped is false when only the content of files has changed: no file came or went,
	// and the folders, configs, ignore rules and trust are as they were.
	Reshaped bool
	// Wait is set when a run or a listing follows, so a half-written output is worth waiting for.
	Wait bool

	// Purpose is what the workspace was opened for.
	Purpose Purpose
	// Lister is nil where no output is to be run.
	Lister Lister

	outputs *outputs
	configs configs
	chores  *chores
	builds  *builds
	// needs has, by project, the folders that its settings come from, besides those above it.
	needs   map[tree.ID][]string
	retries map[tree.ID]func(context.Context)
}

// Later has slow work done while edits go on, such as running a config. A reshaped pass follows it.
// Work that its context has cut short is done again.
func (p *Pass) Later(work func(context.Context)) { p.chores.add(work) }

// Retry has work that failed done again when its project is next run, since the cause may be in no watched file.
func (p *Pass) Retry(project tree.ID, work func(context.Context)) { p.retries[project] = work }

// Needs has more folders checked before any test of a project runs. It holds until the next reshaped pass.
func (p *Pass) Needs(project tree.ID, dirs []string) { p.needs[project] = dirs }

// Config returns the footlight.json nearest at or above a folder, or nil. The workspace reports
// one that has an Err; a finder only leaves out the tests that it governs.
func (p *Pass) Config(dir string) *project.Config {
	return p.configs.nearest(p.Files, dir)
}

// Scope returns the files and folders to look in: those that are named, or else the workspace's.
func (p *Pass) Scope() []Name {
	if len(p.Names) > 0 {
		return slices.DeleteFunc(slices.Clone(p.Names), func(name Name) bool { return name.Path == "" })
	}
	scope := make([]Name, len(p.Folders))
	for i, folder := range p.Folders {
		scope[i] = Name{Path: folder, IsDir: true}
	}
	return scope
}

// Reaches reports whether a folder holds something of the scope, or lies within it.
func (p *Pass) Reaches(dir string) bool {
	return slices.ContainsFunc(p.Scope(), func(name Name) bool { return Within(dir, name.Path) || Within(name.Path, dir) })
}

// Folder returns the first workspace folder that holds a path, or "".
func (p *Pass) Folder(path string) string {
	if i := slices.IndexFunc(p.Folders, func(folder string) bool { return Within(folder, path) }); i >= 0 {
		return p.Folders[i]
	}
	return ""
}

// Key spells a project's folder for its id, in the same way on every machine.
func (p *Pass) Key(dir string) string {
	folder := p.Folder(dir)
	if i := slices.IndexFunc(p.Folders, func(f string) bool { return Within(dir, f) }); folder == "" && i >= 0 {
		// From a working folder inside a project, its ids are those seen from its root.
		folder, dir = p.Folders[i], p.Folders[i]
	}
	if folder == "" || folder == p.Folders[0] {
		return Rel(p.Folders[0], dir)
	}
	return filepath.Base(folder) + ":" + Rel(folder, dir)
}

// Respell returns a path as it is reached through the workspace folders, which may be symbolic links.
func (p *Pass) Respell(path string) string {
	return respell(p.Folders, path)
}
