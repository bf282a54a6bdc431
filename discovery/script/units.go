package script

import (
	"context"
	"slices"

	"footlight/discovery/project"
)

func isShared(p plan) bool {
	if isolate := p.settings.Script.Isolate; isolate != nil {
		return !*isolate
	}
	return p.Page.Shared
}

// chooseUnits reads a plan's files, and takes those that it excludes off its page.
func (s *survey) chooseUnits(ctx context.Context, g *group, p *plan) {
	loaded := setOf(p.Tests)
	excluded := setOf(s.expand(p, p.settings.Script.Exclude))
	p.Page.Files = slices.DeleteFunc(slices.Clone(p.Page.Files), func(file project.File) bool { return excluded[file.Path] })
	if p.origin != "" {
		p.Tests = slices.Concat(p.Tests, s.statedTests(p))
	}
	for _, file := range p.Page.Files {
		s.taken[file.Path] = true
	}
	var paths []string
	seen, shared := map[string]bool{}, isShared(*p)
	for _, path := range p.Tests {
		if !seen[path] && !excluded[path] && isScript(path) && (shared || p.page != "" || s.inScope(path) || s.inScope(p.origin)) {
			paths = append(paths, path)
		}
		seen[path], s.taken[path] = true, true
	}
	if p.Page.Shared && !p.OnlyTests {
		paths = s.testsAmongLoaded(ctx, p, paths, loaded)
	}
	if shared {
		paths = s.withContextTests(ctx, p, paths)
	}
	if p.page != "" {
		paths = append(paths, p.page)
	}
	if s.sources.load(ctx, paths); ctx.Err() != nil {
		return
	}
	for _, path := range paths {
		src, u := s.sources.get(path), g.addUnit(path)
		u.kind, u.tests = src.kind, src.tests
	}
	for _, path := range p.outputs {
		if !excluded[path] && !seen[path] {
			seen[path] = true
			s.addOutput(ctx, g, p, path)
		}
	}
}

// testsAmongLoaded tells tests from the code under test and its libraries, where one page loads them all alike.
func (s *survey) testsAmongLoaded(ctx context.Context, p *plan, paths []string, loaded map[string]bool) []string {
	paths = slices.DeleteFunc(paths, func(path string) bool { return loaded[path] && isVendored(p.dir, path) && !isTestFile(path) })
	if s.sources.load(ctx, paths); ctx.Err() != nil {
		return nil
	}
	tests := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		if src := s.sources.get(path); !loaded[path] || src.hasTests || endsLikeTest(path) {
			return false
		}
		// A file among the tests may have another make its tests for it.
		words := words(p.dir, path)
		return !slices.ContainsFunc(words, isTestWord) || slices.ContainsFunc(words, isHelperWord)
	})
	if len(tests) == 0 && len(paths) > 0 && p.page == "" {
		// Only a run can tell, and a run needs a unit.
		return paths[len(paths)-1:]
	}
	return tests
}

func loadingOf(p plan, u *unit) project.Loading {
	bundle, loading := p.settings.Script.Bundle, p.Page.Tests
	if i := slices.IndexFunc(p.Page.Files, func(file project.File) bool { return file.Path == u.node.Path }); i >= 0 {
		loading = p.Page.Files[i].Loading
	}
	switch {
	case u.node.Unit.Output, bundle != nil && !*bundle, bundle == nil && loading == "":
		if u.kind.Module || extension(u.node.Path) == ".mjs" {
			return project.Module
		}
		return project.Classic
	case bundle != nil:
		return project.Bundled
	}
	return loading
}

func setOf(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}
