package vitest

import (
	"slices"
	"sync/atomic"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/executor/script/vitest/mocks"
)

// Apart reports whether a page mocks modules, which the pages that do not are spared.
func (f *Framework) Apart(files []string) bool {
	return slices.ContainsFunc(files, mocks.Uses)
}

// Build runs a build of pages. It also returns the absent files that would change it by appearing.
func (f *Framework) Build(options api.BuildOptions, pages [][]string, run func(api.BuildOptions) api.BuildResult) (api.BuildResult, []string) {
	if !slices.ContainsFunc(pages, f.Apart) {
		var helperMocks atomic.Bool
		plain := options
		plain.Plugins = append([]api.Plugin{mocks.Watch(func() { helperMocks.Store(true) })}, options.Plugins...)
		if result := run(plain); !helperMocks.Load() {
			return result, nil
		}
	}
	root := f.project.Dir
	if vite := f.project.Page.Vite; vite != nil {
		root = vite.Root
	}
	return mocks.Build(options, mocks.Pages{Files: pages, Root: root, Major: f.project.Page.Framework.Major}, run)
}
