// Package golang finds the Go packages and test binaries of a workspace.
//
// It reads go.mod files and sources itself: the go command is too slow to start before every run,
// and must not run in a folder that is not trusted.
package golang

import (
	"context"
	"path/filepath"
	"reflect"
	"slices"

	"footlight/discovery"
	"footlight/discovery/tree"
)

// A pass has two steps. A survey decides which projects and units there are, and is skipped when
// no edit can have changed that. Then each unit whose files have changed lists its tests again.
type finder struct {
	sources sources
	// standardDirs are the standard library's folders, by the folder that go was asked in.
	standardDirs map[string]string
	survey       *survey
	// resurvey is set until a survey that is due has been published.
	resurvey bool
	// shown are the project and unit nodes in the tree.
	shown map[tree.ID]bool
}

// NewFinder returns the finder for Go.
func NewFinder() discovery.Finder {
	return &finder{
		sources:      sources{byPath: map[string]*source{}, cached: map[[2]string][]string{}},
		standardDirs: map[string]string{},
		survey:       &survey{}, shown: map[tree.ID]bool{},
	}
}

func (f *finder) Find(ctx context.Context, pass *discovery.Pass) error {
	f.sources.files = pass.Files
	f.resurvey = f.resurvey || pass.Reshaped
	for _, path := range pass.Changed {
		f.sources.doubt(path)
		f.resurvey = f.resurvey || isModuleFile(path) || f.sources.claimChanged(path, f.survey.groups)
	}
	if f.resurvey {
		next := newSurvey(f, pass)
		if err := next.run(ctx); err != nil {
			return err
		}
		next.inherit(f.survey)
		f.survey = next
	}
	stale := slices.DeleteFunc(slices.Clone(f.survey.units), func(u *unit) bool { return u.current(f.resurvey) })
	if err := f.sources.parse(ctx, stale); err != nil {
		return err
	}
	f.publish(pass, stale)
	if f.resurvey {
		f.sources.dropDoubted()
	}
	f.resurvey = false
	return nil
}

// publish lists the stale units' tests, and takes out what no longer has any.
func (f *finder) publish(pass *discovery.Pass, stale []*unit) {
	shown := map[tree.ID]bool{}
	show := func(project tree.Node) {
		if !shown[project.ID] {
			shown[project.ID] = true
			pass.Tree.Put(project)
		}
	}
	for _, u := range stale {
		if tests := u.list(pass); u.visible {
			show(u.group.node)
			pass.Tree.Replace(u.node, tests)
		}
	}
	for _, u := range f.survey.units {
		if u.visible {
			show(u.group.node)
			shown[u.node.ID] = true
		}
	}
	for _, node := range f.survey.notices {
		show(node)
	}
	for id := range f.shown {
		if !shown[id] {
			pass.Tree.Remove(id)
		}
	}
	f.shown = shown
}

// inherit keeps each Project and unit that is as it was, since builds are kept by their pointers.
func (s *survey) inherit(last *survey) {
	for id, g := range s.groupByID {
		if old := last.groupByID[id]; old != nil && reflect.DeepEqual(old.project, g.project) {
			g.project = old.project
		}
	}
	for _, u := range s.units {
		u.node.Unit.Project = u.group.project
		if old := last.unitByID[u.node.ID]; old != nil && *old.node.Unit == *u.node.Unit {
			u.node.Unit = old.node.Unit
			if old.output == u.output && old.node.Name == u.node.Name && old.node.Key == u.node.Key {
				u.listing = old.listing
			}
		}
	}
}

// Resolve reads a package pattern. It also lets a source file stand for its package when the file is not
// a test file, or has a syntax error that running the package will report.
func (f *finder) Resolve(name discovery.Name) []tree.ID {
	if name.Path != "" {
		src := f.sources.byPath[name.Path]
		broken := src != nil && src.broken
		if !broken && (name.Line > 0 || filepath.Ext(name.Path) != ".go" || isTestFile(name.Path)) {
			return nil
		}
	}
	return slices.DeleteFunc(slices.Clone(f.survey.named[name.Text]), func(id tree.ID) bool { return !f.shown[id] })
}
