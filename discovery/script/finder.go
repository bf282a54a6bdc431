// Package script finds a workspace's JavaScript and TypeScript tests.
//
// A folder gets its projects from the first of these that it has: a footlight.json that says where the tests are,
// another runner's config, or else plain HTML test pages and the files named like tests that no page loads.
package script

import (
	"context"
	"maps"
	"slices"

	"footlight/discovery"
	"footlight/discovery/tree"
)

// A pass has two steps. A survey decides which projects and units there are, and is skipped when
// no edit can have changed that. Then each unit whose file has changed lists its tests again.
type finder struct {
	sources     sources
	outputs     map[string]*output
	evaluations map[string]*evaluation
	survey      *survey
	// resurvey is set until a survey that is due has been published.
	resurvey bool
}

// NewFinder returns the finder for JavaScript and TypeScript.
func NewFinder() discovery.Finder {
	return &finder{
		sources: sources{byPath: map[string]*source{}},
		outputs: map[string]*output{}, evaluations: map[string]*evaluation{}, survey: &survey{},
	}
}

func (f *finder) Find(ctx context.Context, pass *discovery.Pass) error {
	f.sources.files = pass.Files
	f.resurvey = f.resurvey || pass.Reshaped
	for _, path := range pass.Changed {
		f.sources.doubt(path)
		for _, out := range f.outputs {
			out.doubted = out.doubted || slices.Contains(out.files, path)
		}
		f.resurvey = f.resurvey || f.survey.reads[path] || f.sources.changedKind(path, f.survey.evidence[path])
	}
	if !f.resurvey {
		for _, path := range pass.Changed {
			for _, u := range f.survey.unitsByPath[path] {
				u.publish(pass.Tree, u.listing, f.sources.get(path).tests)
			}
		}
		return nil
	}
	next := newSurvey(f, pass)
	if next.run(ctx); ctx.Err() != nil {
		return ctx.Err()
	}
	next.publish(f.survey)
	maps.DeleteFunc(f.sources.byPath, func(_ string, src *source) bool { return src.doubted })
	maps.DeleteFunc(f.outputs, func(path string, _ *output) bool { return !next.reads[path] })
	f.survey, f.resurvey = next, false
	return nil
}

// publish turns the last survey's nodes into this one's.
func (s *survey) publish(last *survey) {
	tests := s.pass.Tree
	for _, g := range s.groups {
		if !g.visible() {
			continue
		}
		tests.Put(g.node)
		g.inherit(last.groupByID[g.node.ID])
		for _, u := range g.units {
			var was listing
			if old := last.unitByID[u.node.ID]; old != nil {
				was = old.listing
				if *old.node.Unit == *u.node.Unit {
					u.node.Unit = old.node.Unit
				}
			}
			u.publish(tests, was, u.tests)
		}
	}
	for _, old := range last.groups {
		if g := s.groupByID[old.node.ID]; g == nil || !g.visible() {
			tests.Remove(old.node.ID)
			continue
		}
		for _, u := range old.units {
			if s.unitByID[u.node.ID] == nil {
				tests.Remove(u.node.ID)
			}
		}
	}
}

// Resolve lets a project with an error stand for the files that it hides, a file with a syntax error for its lines,
// and a folder for the tests of compiled outputs whose sources are in it.
func (f *finder) Resolve(name discovery.Name) []tree.ID {
	var ids []tree.ID
	for _, g := range f.survey.groups {
		if g.node.Error != "" && len(g.units) == 0 && discovery.Within(g.dir, name.Path) {
			ids = append(ids, g.node.ID)
		}
		for _, u := range g.units {
			switch {
			case u.node.Path == name.Path && u.tests == nil,
				u.node.Unit.Output && (u.node.Error != "" || g.node.Error != "") && discovery.Within(g.dir, name.Path):
				ids = append(ids, u.node.ID)
			case u.node.Unit.Output && name.IsDir:
				for _, node := range f.survey.pass.Tree.Children(u.node.ID) {
					if discovery.Within(name.Path, node.Path) {
						ids = append(ids, node.ID)
					}
				}
			}
		}
	}
	return ids
}
