// Package rust finds the wasm-bindgen-test tests of a workspace, in Cargo's packages and in compiled binaries.
//
// It reads manifests and sources itself: Cargo must not run in a folder that is not trusted.
package rust

import (
	"context"
	"path/filepath"
	"slices"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/rust/cargo"
	"footlight/discovery/tree"
)

// A survey decides which projects and units there are, and is skipped when only sources have been edited.
// Then each unit that may have changed lists its tests again, from the outlines of its files.
type finder struct {
	sources sources
	survey  *survey
	// shown are the project and unit nodes in the tree.
	shown map[tree.ID]bool
}

// NewFinder returns the finder for Rust.
func NewFinder() discovery.Finder {
	return &finder{sources: sources{byPath: map[string]*source{}}, survey: &survey{}}
}

func (f *finder) Find(ctx context.Context, pass *discovery.Pass) error {
	f.sources.files = pass.Files
	for _, path := range pass.Changed {
		f.sources.doubt(path)
	}
	surveyed := pass.Reshaped || slices.ContainsFunc(pass.Changed, isManifest)
	if surveyed {
		next := newSurvey(pass, &f.sources, f.survey)
		if err := next.run(ctx, pass.Outputs(f, project.Rust)); err != nil {
			return err
		}
		f.survey = next
	}
	for _, u := range f.survey.units {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if surveyed || u.edited(&f.sources) {
			u.list(pass, &f.sources)
		}
	}
	f.publish(pass)
	return nil
}

func isManifest(path string) bool { return filepath.Base(path) == cargo.ManifestFile }

// publish puts in what has changed, and takes out what no longer has tests.
func (f *finder) publish(pass *discovery.Pass) {
	shown, needs := map[tree.ID]bool{}, map[tree.ID][]string{}
	for _, u := range f.survey.units {
		needs[u.node.Parent] = append(needs[u.node.Parent], u.dirs...)
		if !u.visible {
			continue
		}
		if !shown[u.node.Parent] {
			pass.Tree.Put(u.group.node)
		}
		// Replacing brings back the guesses that a run has refuted, so it waits for a change.
		if u.changed || !f.shown[u.node.ID] {
			pass.Tree.Replace(u.node, u.tests)
		}
		shown[u.node.Parent], shown[u.node.ID], u.changed = true, true, false
	}
	for id, dirs := range needs {
		pass.Needs(id, dirs)
	}
	for _, node := range f.survey.faults {
		pass.Tree.Put(node)
		shown[node.ID] = true
	}
	for id := range f.shown {
		if !shown[id] {
			pass.Tree.Remove(id)
		}
	}
	f.shown = shown
}

// Resolve lets a folder inside a crate stand for the tests in it, and a manifest or a source file in which
// no test is seen for its targets. So does a file with a syntax error, which running them will report.
func (f *finder) Resolve(name discovery.Name) []tree.ID {
	var ids []tree.ID
	for _, u := range f.survey.units {
		src := u.inputs[name.Path]
		switch {
		case !u.visible || u.output != nil:
		case name.IsDir:
			for _, node := range u.tests {
				if node.Kind == tree.Test && discovery.Within(name.Path, node.Path) {
					ids = append(ids, node.ID)
				}
			}
		case src != nil && (name.Line == 0 || src.broken), name.Line == 0 && name.Path == u.node.Unit.Cargo.Manifest:
			ids = append(ids, u.node.ID)
		}
	}
	for _, node := range f.survey.faults {
		if discovery.Within(filepath.Dir(node.Path), name.Path) {
			ids = append(ids, node.ID)
		}
	}
	return ids
}
