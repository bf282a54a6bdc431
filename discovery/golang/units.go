package golang

import (
	"fmt"
	"slices"

	"footlight/discovery"
	"footlight/discovery/golang/gotests"
	"footlight/discovery/tree"
)

// unit is a package or a compiled output in one project.
type unit struct {
	node  tree.Node
	group *group
	// output is nil for a package.
	output *discovery.Output
	listing
}

// listing is what a unit's nodes in the tree were made from.
type listing struct {
	listed bool
	// visible is false for a unit that turned out to have no tests.
	visible bool
	inputs  []input
}

// input is the files that were asked for in one folder.
type input struct {
	dir    string
	wanted func(name string) bool
	got    []*source
}

// current reports whether the unit's nodes still hold. Only after a survey can it have gained or lost a file.
func (u *unit) current(surveyed bool) bool {
	return u.listed && !slices.ContainsFunc(u.inputs, func(in input) bool {
		if surveyed {
			return !slices.Equal(in.got, u.group.sources.in(in.dir, u.group.target, in.wanted))
		}
		return slices.ContainsFunc(in.got, func(src *source) bool { return src.doubted })
	})
}

// list returns the unit's tests, and completes its own node.
func (u *unit) list(pass *discovery.Pass) []tree.Node {
	u.listing = listing{listed: true}
	if u.output != nil {
		return u.listOutput(pass)
	}
	files := u.read(u.node.Unit.Path, isTestFile)
	// A broken file may hide tests, and only running its package shows the user why.
	u.node.Open = slices.ContainsFunc(u.inputs[0].got, func(src *source) bool { return src.broken })
	u.node.Error = ""
	for _, src := range u.inputs[0].got {
		if src.tooLarge {
			u.node.Error = fmt.Sprintf("%s: %v", tree.Relative(pass.Folders, src.path), gotests.ErrTooLarge)
		}
	}
	if slices.ContainsFunc(files, func(file *gotests.File) bool { return file.UsesSuite }) {
		files = append(files, u.read(u.node.Unit.Path, isOtherFile)...)
	}
	tests := gotests.Nodes(u.node.ID, files, func(importPath string) []*gotests.File {
		if dir, cached := u.group.module.locate(importPath); dir != "" && !cached {
			return u.read(dir, isOtherFile)
		}
		return nil
	})
	u.visible = len(tests) > 0 || u.node.Open
	return tests
}

func (u *unit) read(dir string, wanted func(name string) bool) []*gotests.File {
	got := u.group.sources.in(dir, u.group.target, wanted)
	u.inputs = append(u.inputs, input{dir, wanted, got})
	var files []*gotests.File
	for _, src := range got {
		if file := u.group.sources.summary(src); file != nil {
			files = append(files, file)
		}
	}
	return files
}
