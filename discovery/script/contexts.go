package script

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"footlight/discovery"
	"footlight/discovery/project"
)

// withContextTests adds the test files that bundled files load with require.context, in place of entries that do no more.
func (s *survey) withContextTests(ctx context.Context, p *plan, paths []string) []string {
	var entries, loaded []string
	for _, file := range p.Page.Files {
		if file.Loading != project.Bundled || ctx.Err() != nil {
			continue
		}
		before := len(loaded)
		for _, call := range s.sources.get(file.Path).contexts {
			dir := project.Abs(filepath.Dir(file.Path), call.Folder)
			var files []string
			for _, path := range s.glob(p, dir, "**/*") {
				files = append(files, discovery.Rel(dir, path))
			}
			keys, _ := call.Keys(files, p.Page.Bundling.Extensions) // The build reports a pattern that cannot be used.
			for _, name := range slices.Sorted(maps.Values(keys)) {
				if path := filepath.Join(dir, name); isScript(path) && path != file.Path && (endsLikeTest(path) || s.sources.get(path).hasTests) {
					loaded = append(loaded, path)
				}
			}
		}
		if len(loaded) > before && !s.sources.get(file.Path).hasTests {
			entries = append(entries, file.Path)
		}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(entries, path) })
	known := setOf(paths)
	for _, path := range loaded {
		if !known[path] {
			known[path], s.taken[path] = true, true
			paths, p.pageLoads = append(paths, path), append(slices.Clip(p.pageLoads), path)
		}
	}
	return paths
}
