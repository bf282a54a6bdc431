package script

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/script/foreign"
)

// addStated adds the projects of a footlight.json that say where their tests are.
func (s *survey) addStated(ctx context.Context, config *project.Config) {
	if config == nil {
		return
	}
	for _, settings := range config.Projects {
		if _, done := s.states[settings]; done {
			continue
		}
		script := &settings.Script
		p := plan{dir: settings.Root, settings: settings, Suite: foreign.Suite{Page: blankPage(settings.Root)}}
		p.outputs = slices.DeleteFunc(s.expand(&p, settings.Outputs), func(path string) bool { return !isBuiltScript(path) || s.pass.IsOutput(path) })
		s.states[settings] = script.NamesTests() || len(p.outputs) > 0 || s.awaitsBundles(settings)
		switch {
		case !s.states[settings] || !s.pass.Reaches(settings.Root):
		case script.Config != "":
			p.forNode = true
			s.addConfig(ctx, p, project.Abs(settings.Root, script.Config))
		case script.Page != "":
			s.addStatedPage(ctx, p, project.Abs(settings.Root, script.Page))
		case script.Framework == project.Vitest:
			p.Tests = s.statedTests(&p)
			s.addOnVitest(ctx, p)
		default:
			p.Tests = s.statedTests(&p)
			s.add(ctx, p)
		}
	}
}

// awaitsBundles reports whether a project's outputs will be scripts. A folder's name does not say, but its project may.
func (s *survey) awaitsBundles(settings *project.Settings) bool {
	isBundles := func(glob string) bool {
		return isBuiltScript(glob) && !slices.ContainsFunc(s.pass.Glob(settings.Root, glob), s.pass.IsOutput)
	}
	return slices.ContainsFunc(settings.Outputs, isBundles) ||
		len(settings.Outputs) > 0 && s.manifest(settings.Root) != nil && !s.pass.Has(filepath.Join(settings.Root, "go.mod")) &&
			!slices.ContainsFunc(settings.Outputs, func(glob string) bool {
				return extension(glob) != "" || len(s.pass.Glob(settings.Root, glob)) > 0
			})
}

// isStated reports whether a footlight.json says where the tests of a folder are.
func (s *survey) isStated(dir string) bool {
	config := s.pass.Config(dir)
	return config != nil && slices.ContainsFunc(config.Projects, func(settings *project.Settings) bool {
		return s.states[settings] && discovery.Within(settings.Root, dir)
	}) && !slices.ContainsFunc(s.defaults(dir), func(settings *project.Settings) bool {
		// Another entry is there to take what is found.
		return settings != nil && !s.states[settings] && settings.Mentions(project.Script)
	})
}

func (s *survey) statedTests(p *plan) []string {
	return slices.DeleteFunc(s.expand(p, p.settings.Script.Tests), func(path string) bool { return !isScript(path) || s.pass.IsOutput(path) })
}

// expand returns the files that a list of globs names, in the list's order. One that begins with ! takes files out.
func (s *survey) expand(p *plan, patterns []string) []string {
	var paths []string
	seen := map[string]bool{}
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(pattern, "!")
		found := []string{pattern}
		if !project.IsURL(pattern) {
			found = s.glob(p, p.settings.Root, pattern)
		}
		if negated {
			unwanted := setOf(found)
			paths = slices.DeleteFunc(paths, func(path string) bool { return unwanted[path] })
		}
		for _, path := range found {
			if !negated && !seen[path] {
				paths = append(paths, path)
			}
			seen[path] = !negated
		}
	}
	return paths
}

// glob returns sorted files, and notes where a run must look for more.
func (s *survey) glob(p *plan, dir, pattern string) []string {
	paths := s.pass.Glob(dir, pattern)
	slices.Sort(paths)
	// A test that has a page to itself is not affected by the coming of another.
	if !slices.Contains(p.settings.Script.Tests, pattern) || isShared(*p) {
		base, _ := doublestar.SplitPattern(pattern)
		p.needs = append(p.needs, project.Abs(dir, base))
		for _, path := range paths {
			p.needs = append(p.needs, filepath.Dir(path))
		}
	}
	return paths
}
