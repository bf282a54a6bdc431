package script

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/script/foreign"
)

// addFoundPages adds a home's test pages. Only those whose paths speak of tests are read: a site may have thousands.
func (s *survey) addFoundPages(ctx context.Context, home string, hasTestFiles bool) {
	root := home
	if len(s.pass.Names) == 0 && s.pass.Folder(home) == "" {
		// The workspace is a part of the home.
		root = s.scope[slices.IndexFunc(s.scope, func(name discovery.Name) bool { return discovery.Within(home, name.Path) })].Path
	}
	for _, dir := range s.walk(root) {
		for _, path := range s.filesIn(dir, isPage) {
			name := strings.ToLower(discovery.Rel(home, path))
			likely := name == "index.html" || slices.ContainsFunc([]string{"test", "spec", "runner"}, func(word string) bool {
				return strings.Contains(name, word)
			})
			if !likely || s.home(dir) != home || hasTestFiles && !s.showsItsTests(home, path) {
				continue
			}
			for _, settings := range s.defaults(dir) {
				s.addPage(ctx, plan{dir: home, settings: settings}, path)
			}
		}
	}
}

// showsItsTests reports whether a page has tests, all in sources that it names. One that loads a bundle, or
// imports test files, may well repeat the test files that run by themselves.
func (s *survey) showsItsTests(home, page string) bool {
	text, _ := s.read(page) // What cannot be read is no test page.
	suite, ok := foreign.ReadHTML(page, home, text)
	if !ok {
		return false
	}
	found := false
	for _, path := range slices.Concat(suite.Tests, []string{page}) {
		if isVendored(home, path) {
			continue
		}
		src := s.sources.get(path)
		s.evidence[path] = true
		built := src.hasTests && (s.isBundle(path) || slices.ContainsFunc(words(home, path), isOutputWord))
		if !src.parsed || built || slices.ContainsFunc(src.imports, func(name string) bool { return isTestFile(name) || isTestFile(name+".js") }) {
			return false
		}
		found = found || src.hasTests
	}
	return found
}

func isOutputWord(word string) bool {
	return slices.Contains([]string{"build", "bundle", "compiled", "dist", "out", "tmp"}, word)
}

func (s *survey) addNamedPage(ctx context.Context, path string) {
	s.addUnlessStated(ctx, path, func(p plan) { s.addPage(ctx, p, path) })
}

// addPage reports whether a file is a test page.
func (s *survey) addPage(ctx context.Context, p plan, path string) bool {
	text, err := s.read(path)
	if err != nil {
		return false
	}
	suite, ok := foreign.ReadHTML(path, p.dir, text)
	if ok {
		p.Suite, p.origin, p.page, p.needs = suite, path, path, append(p.needs, filepath.Dir(path))
		p.pageLoads = suite.LoadedByPage
		s.add(ctx, p)
	}
	return ok
}

// addStatedPage takes a page that loads no framework for a template, at the end of whose body the tests go.
func (s *survey) addStatedPage(ctx context.Context, p plan, path string) {
	if s.addPage(ctx, p, path) {
		return
	}
	text, err := s.read(path)
	if err != nil {
		if g := s.newGroup(p); g != nil {
			g.fail(fmt.Errorf(`%s: reading "page": %w`, project.ConfigFile, err))
		}
		return
	}
	p.Page.Before, p.Page.After = foreign.SplitAtBodyEnd(strings.TrimPrefix(string(text), "\uFEFF"))
	p.needs = append(p.needs, filepath.Dir(path))
	if discovery.Within(p.dir, path) {
		p.Page.Path = "/" + discovery.Rel(p.dir, path)
	}
	if p.Tests = s.statedTests(&p); len(p.settings.Script.Tests)+len(p.settings.Outputs) == 0 {
		p.Tests = s.testsAmong(ctx, s.testFilesUnder(p.dir))
	}
	s.add(ctx, p)
}
