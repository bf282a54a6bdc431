package script

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
)

// audience is where a project's tests are meant to run.
type audience int

const (
	unsure audience = iota
	forBrowser
	forNode
)

// audienceOf takes the first sign that it finds, from the strongest to the weakest.
func (s *survey) audienceOf(home string, tests []string) audience {
	m := s.manifest(home)
	switch {
	case m.declares(isBrowserRunner):
		return forBrowser
	case m.declares(isSimulatedDOM):
		return forNode
	}
	if found := s.audienceOfFiles(m, tests); found != unsure {
		return found
	}
	if found := s.audienceOfFiles(m, s.directImports(tests)); found != unsure {
		return found
	}
	if m != nil && (m.Browser != nil || m.Browserslist != nil) || m.declares(isBrowserLibrary) || s.hasDOMTypes(home) {
		return forBrowser
	}
	return unsure
}

// audienceOfFiles lets one file that needs a browser outweigh any number that need Node.
func (s *survey) audienceOfFiles(m *manifest, paths []string) audience {
	found := unsure
	for _, path := range paths {
		src := s.sources.get(path)
		s.evidence[path] = true
		switch {
		case slices.ContainsFunc(src.imports, func(name string) bool { return isSimulatedDOM(name) || m.lacksNodeModule(name) }):
			found = forNode
		case src.usesDOM:
			return forBrowser
		}
	}
	return found
}

// maxImports bounds the search for signs of a browser. What so many files do not show, more will not.
const maxImports = 200

func (s *survey) directImports(tests []string) []string {
	var found []string
	for _, test := range tests {
		for _, specifier := range s.sources.get(test).imports {
			if len(found) < maxImports && strings.HasPrefix(specifier, ".") {
				found = append(found, s.resolve(filepath.Join(filepath.Dir(test), specifier))...)
			}
		}
	}
	return found
}

// resolve returns the scripts that a relative import may mean. TypeScript's say .js for .ts.
func (s *survey) resolve(target string) []string {
	dir, name := filepath.Dir(target), filepath.Base(target)
	if isScript(name) {
		name = stem(name)
	} else if slices.Contains(s.pass.List(dir).Dirs, name) {
		dir, name = target, "index"
	}
	return s.filesIn(dir, func(file string) bool { return strings.HasPrefix(file, name) && isScript(file) && stem(file) == name })
}

func (s *survey) hasDOMTypes(home string) bool {
	var tsconfig struct{ CompilerOptions struct{ Lib []string } }
	s.readJSON(filepath.Join(home, "tsconfig.json"), &tsconfig)
	return slices.ContainsFunc(tsconfig.CompilerOptions.Lib, func(lib string) bool { return strings.EqualFold(lib, "dom") })
}

// usesDOM looks for the use of a global that browsers have and Node does not. Prose puts a space after its full stop.
func usesDOM(text []byte) bool {
	for _, use := range []string{
		"document.", "window.", "customElements.", "localStorage.", "sessionStorage.", "indexedDB.",
		"requestAnimationFrame(", "getComputedStyle(", "new DOMParser", "new XMLHttpRequest", "new MutationObserver", "extends HTMLElement",
	} {
		for at := 0; ; {
			i := bytes.Index(text[at:], []byte(use))
			if i < 0 {
				break
			}
			start := at + i
			at = start + len(use)
			startsName := start == 0 || bytes.ContainsRune([]byte(" \t\r\n([{,;=!&|?:>"), rune(text[start-1]))
			if startsName && at < len(text) && (!strings.HasSuffix(use, ".") || text[at] > ' ') {
				return true
			}
		}
	}
	return false
}

func isOtherRunner(name string) bool {
	return slices.Contains([]string{
		"jest", "@jest/globals", "vitest", "node:test", "bun:test", "ava", "tap", "tape", "uvu", "@playwright/test", "react-scripts",
	}, name)
}

func isBrowserRunner(name string) bool {
	return strings.HasPrefix(name, "karma-") || slices.Contains([]string{
		"footlight", "karma", "@web/test-runner", "jasmine-browser-runner", "testem", "mochify", "airtap", "mocha-chrome",
		"mocha-headless-chrome", "grunt-contrib-qunit", "grunt-contrib-jasmine", "node-qunit-puppeteer", "@open-wc/testing",
	}, name)
}

func isSimulatedDOM(name string) bool {
	return strings.Contains(name, "jsdom") || strings.Contains(name, "happy-dom") || name == "linkedom"
}

func isBrowserLibrary(name string) bool {
	return strings.HasPrefix(name, "@testing-library/") ||
		slices.Contains([]string{"react-dom", "preact", "lit", "vue", "svelte", "solid-js", "jquery"}, name)
}

// lacksNodeModule reports whether an import is of one of Node's own modules, with no package to stand in for it.
func (m *manifest) lacksNodeModule(specifier string) bool {
	name, _, _ := strings.Cut(specifier, "/")
	return strings.HasPrefix(name, "node:") || slices.Contains([]string{
		"assert", "child_process", "cluster", "crypto", "dgram", "dns", "fs", "http", "http2", "https", "module", "net", "os",
		"path", "readline", "stream", "tls", "tty", "util", "v8", "vm", "worker_threads", "zlib",
	}, name) && !m.declares(func(declared string) bool { return declared == name })
}
