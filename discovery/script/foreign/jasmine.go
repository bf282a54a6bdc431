package foreign

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"footlight/discovery/project"
)

// jasmineSettings are jasmine-browser-runner's.
type jasmineSettings struct {
	ProjectBaseDir, SrcDir, SpecDir, ESMFilenameExtension string
	SrcFiles, SpecFiles, Helpers, CSSFiles                []string
	Env                                                   map[string]any
	Random, Seed                                          any
	ModulesWithSideEffectsInSrcFiles                      bool
	ImportMap                                             *struct {
		ModuleRootDir string
		Imports       map[string]string
		Scopes        map[string]map[string]string
	}

	Middleware, Filter, TLSCert, Hostname, JasmineCore any
}

func (j *jasmineSettings) suites(r *reading) []Suite {
	if j.SrcDir == "" || j.SpecDir == "" {
		r.fail("it must have a srcDir and a specDir")
		return nil
	}
	r.ignore(map[string]any{
		"middleware": j.Middleware, "filter": j.Filter, "tlsCert": j.TLSCert, "jasmineCore": j.JasmineCore,
		"hostname": j.Hostname != nil && j.Hostname != "localhost",
	})
	base := resolve(r.dir, j.ProjectBaseDir)
	src, spec := resolve(base, j.SrcDir), resolve(base, j.SpecDir)
	page := &project.Page{
		Shared: true, Path: "/", Framework: r.framework(project.Jasmine, "jasmine-browser-runner", j.options()),
		Mounts: []project.Mount{{URL: "/__spec__/", Path: spec}, {URL: "/__src__/", Path: src}},
		After:  `<div id="jasmine_content"></div></body></html>`,
	}
	// Where one folder holds the other, a file's URL is that of the inner one.
	slices.SortStableFunc(page.Mounts, func(a, b project.Mount) int { return len(b.Path) - len(a.Path) })
	page.Before = `<!DOCTYPE html><html><head><meta charset="utf-8"><title>Jasmine suite</title>` + j.importMap(page, base, src) + `</head><body>`

	var loaded orderedSet
	load := func(name string, loading project.Loading) {
		switch {
		case !loaded.add(name):
		case isURL(name):
			page.Files = append(page.Files, project.File{Loading: loading, URL: name})
		default:
			page.Files = append(page.Files, project.File{Loading: loading, Path: name})
		}
	}
	for _, name := range jasmineFiles(r, src, j.CSSFiles) {
		load(name, project.Stylesheet)
	}
	for _, name := range jasmineFiles(r, src, j.SrcFiles) {
		// Specs import the modules that they test.
		if j.loading(name) == project.Classic || j.ModulesWithSideEffectsInSrcFiles {
			load(name, j.loading(name))
		}
	}
	specs := slices.Concat(jasmineFiles(r, spec, j.Helpers), jasmineFiles(r, spec, j.SpecFiles))
	var tests orderedSet
	for _, name := range specs {
		if load(name, j.loading(name)); !isURL(name) {
			tests.add(name)
		}
	}
	return []Suite{{Page: page, Tests: tests.paths}}
}

func (j *jasmineSettings) options() map[string]any {
	options := map[string]any{}
	maps.Copy(options, j.Env)
	for name, value := range map[string]any{"random": j.Random, "seed": j.Seed} {
		if value != nil {
			options[name] = value
		}
	}
	return options
}

func (j *jasmineSettings) loading(name string) project.Loading {
	if strings.HasSuffix(name, "."+strings.TrimPrefix(cmp.Or(j.ESMFilenameExtension, "mjs"), ".")) {
		return project.Module
	}
	return project.Classic
}

// jasmineFiles returns paths and URLs. A negation takes from all the patterns, wherever it stands.
func jasmineFiles(r *reading, dir string, globs []string) (files []string) {
	excluded := negations(dir, globs)
	for _, glob := range globs {
		if isURL(glob) {
			files = append(files, glob)
		} else if !strings.HasPrefix(glob, "!") {
			files = append(files, newPattern(dir, glob).files(r.glob)...)
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return matchesAny(excluded, file) })
}

// importMap returns the page's import map, if any, and has the page serve what it names.
func (j *jasmineSettings) importMap(page *project.Page, base, src string) string {
	if j.ImportMap == nil {
		return ""
	}
	root := resolve(base, j.ImportMap.ModuleRootDir)
	page.Mounts = append(page.Mounts, project.Mount{URL: "/__moduleRoot__/", Path: root})
	urls := func(targets map[string]string) map[string]string {
		mapped := map[string]string{}
		for name, target := range targets {
			if isURL(target) {
				mapped[name] = target
				continue
			}
			mapped[name] = path.Join("/__moduleRoot__", target)
			// A source file has one URL, so that it is one module.
			if rel, ok := urlPath(src, filepath.Join(root, target)); ok {
				mapped[name] = path.Join("/__src__", rel)
			}
			if strings.HasSuffix(target, "/") {
				mapped[name] += "/"
			}
		}
		return mapped
	}
	scopes := map[string]any{}
	for scope, targets := range j.ImportMap.Scopes {
		scopes[scope] = urls(targets)
	}
	return `<script type="importmap">` + toJSON(map[string]any{"imports": urls(j.ImportMap.Imports), "scopes": scopes}) + `</script>`
}
