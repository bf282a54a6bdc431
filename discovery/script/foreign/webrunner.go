package foreign

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"footlight/discovery/project"
	"footlight/discovery/stamp"
)

// frameworkURL is what a config's testRunnerHtml is told to load the framework from.
const frameworkURL = "/footlight-test-framework.js"

// webSettings are web-test-runner's, as evaluator/main.ts gives them.
type webSettings struct {
	RootDir       string
	NodeResolve   section[nodeResolve]
	TestFramework struct {
		Path   string
		Config map[string]any
	}
	Main       webGroup
	Groups     []webGroup
	GroupFiles []string
	Plugins    []rollupPlugin

	Middleware, MimeTypes, PreserveSymlinks, HTTP2, Hostname any
}

type webGroup struct {
	Name, HTML string
	Files      many[string]
	Browsers   []struct {
		Name string
		Args many[string]
	}
}

// usualTests stand in for the files that are given on the runner's command line, where those are not known.
const usualTests = "**/*.{test,spec}.{js,mjs,jsx,ts,tsx}"

func (w *webSettings) suites(r *reading) []Suite {
	r.ignore(map[string]any{
		"middleware": w.Middleware, "mimeTypes": w.MimeTypes, "preserveSymlinks": w.PreserveSymlinks, "http2": w.HTTP2,
		"hostname": w.Hostname != nil && w.Hostname != "localhost",
	})
	if len(w.GroupFiles) > 0 {
		r.fail("groups in files of their own (%s) are not supported: import them into `groups`", strings.Join(w.GroupFiles, ", "))
	}
	if path := w.TestFramework.Path; path != "" && !strings.Contains(path, "test-runner-mocha") {
		r.fail("the testFramework %s is not supported: name the framework in footlight.json", packageName(path))
	}
	page := w.page(r)
	main := w.Main
	main.Name = ""
	if main.Files == nil && len(w.Groups) == 0 {
		if main.Files = scriptedFiles(r); main.Files == nil {
			main.Files = []string{usualTests}
		}
		r.notice("it names no `files`, so the tests are %s", strings.Join(main.Files, " "))
		main.Files = append(main.Files, "!**/node_modules/**")
	}
	var suites []Suite
	for _, group := range append([]webGroup{main}, w.Groups...) {
		if group.Files == nil {
			group.Files = main.Files
		}
		if group.Files != nil {
			suites = append(suites, group.suite(r, page))
		}
	}
	return suites
}

// page is what the groups have in common.
func (w *webSettings) page(r *reading) project.Page {
	root := resolve(r.dir, w.RootDir)
	page := project.Page{Path: "/", Tests: project.Module, Mounts: []project.Mount{{URL: "/", Path: root}}}
	page.FrameworkJudgesRejections = true
	for up, dir := 1, root; dir != filepath.Dir(dir); up++ {
		dir = filepath.Dir(dir)
		if modules := filepath.Join(dir, "node_modules"); stamp.Kind(modules) == "folder" {
			page.Mounts = append(page.Mounts, project.Mount{URL: fmt.Sprintf("/__wds-outside-root__/%d/node_modules/", up), Path: modules})
		}
	}
	page.Framework = r.framework(project.Mocha, "@web/test-runner-mocha", w.TestFramework.Config)
	for _, plugin := range w.Plugins {
		if strings.HasSuffix(plugin.Name, "-command") || strings.HasSuffix(plugin.Name, "-commands") {
			r.notice("the commands of the plug-in %q are not supported", plugin.Name)
			continue
		}
		plugin.apply(r, &page.Bundling)
		// A module that is served alone can be compiled, but cannot import CommonJS or data.
		if plugin.Esbuild == nil || !onlyCompiles(plugin.Esbuild.Loaders) {
			page.Tests = project.Bundled
		}
	}
	resolution := w.NodeResolve.value
	if resolution.ExportConditions == nil {
		resolution.ExportConditions = []string{"development"}
	}
	resolution.apply(&page.Bundling)
	return page
}

func onlyCompiles(loaders map[string]string) bool {
	for extension := range loaders {
		if !scriptFile.MatchString(extension) {
			return false
		}
	}
	return true
}

var (
	frameworkTag = regexp.MustCompile(`<script[^>]*` + regexp.QuoteMeta(frameworkURL) + `[^>]*>\s*</script>|import\s*["']` + regexp.QuoteMeta(frameworkURL) + `["']`)
	pageEnd      = regexp.MustCompile(`(?i)(</body>\s*)?(</html>\s*)?$`)
)

func (g webGroup) suite(r *reading, page project.Page) Suite {
	// The runner's framework is a module, so it starts once the whole page is there, wherever its tag is.
	html := frameworkTag.ReplaceAllString(cmp.Or(g.HTML, "<!DOCTYPE html><html><head></head><body></body></html>"), "")
	if strings.Contains(html, frameworkURL) {
		r.fail("testRunnerHtml must load the framework with a script element or an import statement")
	}
	end := pageEnd.FindStringIndex(html)[0]
	page.Before, page.After = html[:end], html[end:]

	suite := Suite{Name: g.Name, Page: &page, Tests: g.tests(r)}
	for _, browser := range g.Browsers {
		if isChromium(browser.Name) {
			suite.BrowserFlags = browserFlags(browser.Args)
			break
		}
	}
	return suite
}

// tests follows globby: a negation takes from the patterns before it, and a folder stands for its files.
func (g webGroup) tests(r *reading) []string {
	globs := slices.Clone(g.Files)
	for i, glob := range globs {
		if stamp.Kind(resolve(r.dir, strings.TrimPrefix(glob, "!"))) == "folder" {
			globs[i] += "/**"
		}
	}
	var tests orderedSet
	for i, glob := range globs {
		if strings.HasPrefix(glob, "!") {
			continue
		}
		excluded := negations(r.dir, globs[i:])
		for _, file := range newPattern(r.dir, glob).files(r.glob) {
			switch {
			case matchesAny(excluded, file):
			case strings.EqualFold(filepath.Ext(file), ".html"):
				r.fail("%s is a test in HTML, which is not supported: move its tests to a module, or leave it out of `files`", filepath.Base(file))
			default:
				tests.add(file)
			}
		}
	}
	return tests.paths
}
