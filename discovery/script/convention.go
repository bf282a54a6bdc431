package script

import (
	"context"
	"path/filepath"
	"slices"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/script/foreign"
)

// addByConvention makes a home's loose test files a project, or one for each of the settings that cover them.
func (s *survey) addByConvention(ctx context.Context, h *haul) {
	var order []*project.Settings
	held := map[*project.Settings][]string{}
	slices.Sort(h.files)
	for _, path := range slices.Compact(h.files) {
		for _, settings := range s.defaults(filepath.Dir(path)) {
			if held[settings] == nil {
				order = append(order, settings)
			}
			held[settings] = append(held[settings], path)
		}
	}
	for _, settings := range order {
		s.addLoose(ctx, h, settings, held[settings])
	}
}

func (s *survey) addLoose(ctx context.Context, h *haul, settings *project.Settings, files []string) {
	wanted := h.named || optsIn(settings, h.home)
	if !wanted && s.hasOtherRunner(h.home) {
		return
	}
	dir := h.home
	if settings != nil && discovery.Within(dir, settings.Root) {
		dir = settings.Root
	}
	if settings != nil && settings.Script.Isolate != nil && !*settings.Script.Isolate {
		// One page loads them all, whichever are to run.
		for _, path := range s.testFilesUnder(dir) {
			if s.home(filepath.Dir(path)) == h.home && slices.Contains(s.defaults(filepath.Dir(path)), settings) {
				files = append(files, path)
			}
		}
		slices.Sort(files)
		files = slices.Compact(files)
	}
	p := plan{dir: dir, settings: settings, Suite: foreign.Suite{Page: blankPage(dir)}}
	if s.states[settings] {
		// These were named though footlight.json leaves them out. Sources that need its build cannot do without it.
		if p.Name = "(other files)"; len(settings.Outputs) > 0 {
			return
		}
	}
	s.sources.load(ctx, files)
	onVitest := plan{dir: dir, settings: settings}
	files = slices.DeleteFunc(files, func(path string) bool {
		if s.isVitestFile(h, settings, path) {
			onVitest.Tests = append(onVitest.Tests, path)
			return true
		}
		if s.isNamed(path) && !isTestFile(path) && s.isBundle(path) {
			p.outputs = append(p.outputs, path)
			return true
		}
		return false
	})
	p.Tests = s.testsAmong(ctx, files)
	if len(p.Tests)+len(p.outputs) > 0 && (wanted || s.claims(h.home, p.Tests)) {
		s.add(ctx, p)
	}
	if len(onVitest.Tests) > 0 {
		if onVitest.Name = p.Name; len(p.Tests)+len(p.outputs)+len(s.vitestConfigs(h.home)) > 0 {
			onVitest.Name = "(other Vitest files)"
		}
		s.addOnVitest(ctx, onVitest)
	}
}

// optsIn reports whether a footlight.json is there for a home's scripts, and not just for compiled code or a monorepo's sake.
func optsIn(settings *project.Settings, home string) bool {
	return settings != nil && (settings.Mentions(project.Script) || len(settings.Languages) == 0 && discovery.Within(home, settings.Root))
}

func (s *survey) testFilesUnder(root string) []string {
	var files []string
	for _, dir := range s.walk(root) {
		files = append(files, s.filesIn(dir, isTestFile)...)
	}
	return files
}

// testsAmong leaves out another runner's tests, and the helpers that are named after a test, such as cart.test.data.js.
func (s *survey) testsAmong(ctx context.Context, files []string) []string {
	s.sources.load(ctx, files)
	if ctx.Err() != nil {
		return nil
	}
	return slices.DeleteFunc(files, func(path string) bool {
		src := s.sources.get(path)
		return src.forOtherRunner && !s.isNamed(path) || !src.mayHaveTests() && !endsLikeTest(path)
	})
}

// claims decides on a project that nobody has asked for.
func (s *survey) claims(home string, tests []string) bool {
	switch s.audienceOf(home, tests) {
	case forBrowser:
		return true
	case forNode:
		return false
	default:
		return s.pass.Purpose != discovery.ForEditor && len(s.frameworks(home)) > 0
	}
}

func blankPage(dir string) *project.Page {
	return &project.Page{Tests: project.Bundled, Path: "/", Mounts: []project.Mount{{URL: "/", Path: dir}}}
}
