// Package cpp finds the GoogleTest programs that the user's own Emscripten build has made.
//
// Only a program knows its tests, since macros, templates and #if make them. So each version is run once, between
// passes, to list them. The sources give the tests their lines, and are followed as they are edited.
package cpp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"footlight/discovery"
	"footlight/discovery/cpp/emscripten"
	"footlight/discovery/cpp/gtest"
	"footlight/discovery/project"
	"footlight/discovery/tree"
)

var errNoGoogleTest = errors.New("this Emscripten program is not linked with GoogleTest")

type finder struct {
	tree *tree.Tree
	// projects and units are by the ids of their nodes.
	projects map[tree.ID]*project.Project
	units    map[tree.ID]*unit
	listings map[listingKey]*listing
	sources  sources
}

// unit is an output in one project.
type unit struct {
	node  tree.Node
	parts []string
	// tests are from the last version that was listed.
	tests []discovery.Listed
}

// NewFinder returns the finder for C and C++.
func NewFinder() discovery.Finder { return &finder{sources: sources{}} }

// ReadOutput knows a program by any of its files, and keeps its digest.
func (f *finder) ReadOutput(file *discovery.OutputFile) (any, error) {
	program, err := emscripten.Read(file.Path, file.Read)
	if errors.Is(err, emscripten.ErrForeign) {
		return nil, discovery.ErrForeign
	}
	file.Consists(program.Paths()...)
	switch {
	case err != nil:
		return nil, err
	case !program.HasGoogleTest:
		return nil, discovery.NoTestsError{Err: errNoGoogleTest}
	}
	return digestOf(program), nil
}

// MayHoldSources lets a source file, or a folder of them, be named in place of the output that has their tests.
func (f *finder) MayHoldSources(name discovery.Name) bool { return name.IsDir || IsSource(name.Path) }

func (f *finder) Find(_ context.Context, pass *discovery.Pass) error {
	f.tree = pass.Tree
	edited := f.sources.forget(pass.Changed)
	if pass.Reshaped {
		f.survey(pass)
	} else if !edited {
		return nil
	}
	for _, id := range slices.Sorted(maps.Keys(f.units)) {
		u := f.units[id]
		pass.Tree.Replace(u.node, gtest.Nodes(id, u.tests, f.sources.locator(pass, u.node.Unit)))
	}
	return nil
}

// survey decides which projects and units there are, and puts them in the tree.
func (f *finder) survey(pass *discovery.Pass) {
	last := *f
	f.projects, f.units, f.listings = map[tree.ID]*project.Project{}, map[tree.ID]*unit{}, map[listingKey]*listing{}
	unresolved := map[tree.ID]bool{}
	failed := map[tree.ID][]func(context.Context){}
	for _, out := range pass.Outputs(f, project.CPP) {
		top := f.addProject(pass, out, last.projects)
		u := f.addUnit(top.ID, out, last.units)
		if program, whole := out.Content.(digest); whole && !out.Writing {
			l := f.listingOf(keyOf(program, u.node.Unit.Project), last.listings)
			lister, listed := pass.Lister, u.node.Unit
			ask := func(ctx context.Context) { l.ask(ctx, lister, listed) }
			switch a := l.answer.Load(); {
			case a != nil && a.err != nil:
				u.node.Error = fmt.Sprintf("listing the tests of %s: %v", tree.Relative(pass.Folders, out.Path), a.err)
				failed[top.ID] = append(failed[top.ID], ask)
			case a != nil:
				u.tests, u.node.Open = a.tests, false
			case !pass.Trusted || lister == nil:
				unresolved[top.ID] = true
			case !l.asked:
				l.asked = true
				pass.Later(ask)
			}
		}
		top.Unresolved = unresolved[top.ID]
		pass.Tree.Put(top)
		pass.Tree.Put(u.node)
	}
	for id, asks := range failed {
		pass.Retry(id, func(ctx context.Context) {
			for _, ask := range asks {
				ask(ctx)
			}
		})
	}
	for _, id := range slices.Concat(slices.Collect(maps.Keys(last.units)), slices.Collect(maps.Keys(last.projects))) {
		if f.units[id] == nil && f.projects[id] == nil {
			pass.Tree.Remove(id)
		}
	}
}

// addProject keeps a Project that is as it was, since builds are kept by its pointer.
func (f *finder) addProject(pass *discovery.Pass, out discovery.HeldOutput, last map[tree.ID]*project.Project) tree.Node {
	settings := cmp.Or(out.Settings, &project.Settings{Root: cmp.Or(pass.Folder(out.Path), filepath.Dir(out.Path))})
	node := tree.Node{Kind: tree.Project, Name: cmp.Or(settings.Name, filepath.Base(settings.Root))}
	if settings.Name == "" && settings.Entry != "" {
		node.Name += " " + settings.Entry
	}
	node.Key, node.Path = "cpp "+pass.Key(settings.Root)+" "+settings.Entry, settings.Root
	node.ID = tree.Root.Child(node.Key, 0)
	pass.AfterBuild(settings, &node)
	if f.projects[node.ID] == nil {
		p := &project.Project{
			Name: node.Name, Language: project.CPP, Dir: settings.Root,
			Timeout: settings.Timeout, Args: settings.Args, Env: settings.Env, BrowserFlags: settings.BrowserFlags,
		}
		if f.projects[node.ID] = p; reflect.DeepEqual(last[node.ID], p) {
			f.projects[node.ID] = last[node.ID]
		}
	}
	return node
}

func (f *finder) addUnit(parent tree.ID, out discovery.HeldOutput, last map[tree.ID]*unit) *unit {
	p := f.projects[parent]
	name := discovery.Rel(p.Dir, out.Path)
	u := &unit{parts: out.Parts, node: tree.Node{
		ID: parent.Child(name, 0), Parent: parent, Kind: tree.Package, Name: name, Key: name, Open: true,
		Location: tree.Location{Path: out.Path}, Unit: &project.Unit{Project: p, Path: out.Path, Output: true, SourceDir: p.Dir},
	}}
	if out.Err != nil {
		u.node.Error = out.Err.Error()
	}
	if old := last[u.node.ID]; old != nil {
		if u.tests = old.tests; *old.node.Unit == *u.node.Unit {
			u.node.Unit = old.node.Unit
		}
	}
	f.units[u.node.ID] = u
	return u
}

func (f *finder) listingOf(key listingKey, last map[listingKey]*listing) *listing {
	l := cmp.Or(f.listings[key], last[key])
	if l == nil || l.answer.Load() != nil && l.answer.Load().overtaken {
		l = newListing(key)
	}
	f.listings[key] = l
	return l
}

// Resolve lets any of an output's files stand for it, and a folder for the tests whose sources are in it.
// A source stands for an output whose error may be hiding its tests.
func (f *finder) Resolve(name discovery.Name) []tree.ID {
	var ids []tree.ID
	for _, id := range slices.Sorted(maps.Keys(f.units)) {
		u := f.units[id]
		top, _ := f.tree.Node(u.node.Parent)
		switch {
		case slices.Contains(u.parts, name.Path),
			u.node.Error+top.Error != "" && f.MayHoldSources(name) && discovery.Within(top.Path, name.Path):
			ids = append(ids, id)
		case name.IsDir:
			for _, node := range f.tree.Below(id) {
				if node.Kind == tree.Test && discovery.Within(name.Path, node.Path) {
					ids = append(ids, node.ID)
				}
			}
		}
	}
	return ids
}
