package script

import (
	"path/filepath"
	"slices"
	"strings"

	"footlight/discovery"
)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func isScript(path string) bool {
	switch extension(path) {
	case ".js", ".mjs", ".cjs", ".jsx", ".tsx":
		return true
	case ".ts", ".mts", ".cts":
		return extension(stem(path)) != ".d"
	}
	return false
}

func isPage(path string) bool { return extension(path) == ".html" || extension(path) == ".htm" }

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// isTestFile reports whether a file is one that needs no config: *.test.* or *.spec.*.
func isTestFile(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return isScript(name) && (strings.Contains(name, ".test.") || strings.Contains(name, ".spec."))
}

// endsLikeTest is true of cart.test.js, cart_spec.js and CartSpec.js, but not of latest.js or cart.test.data.js.
func endsLikeTest(path string) bool {
	name := stem(path)
	return slices.ContainsFunc([]string{"Test", "Tests", "Spec", "Specs"}, func(end string) bool { return strings.HasSuffix(name, end) }) ||
		isTestWord(strings.ToLower(name[strings.LastIndexAny(name, "._-")+1:]))
}

func isTestWord(word string) bool {
	return slices.Contains([]string{"test", "tests", "spec", "specs"}, word)
}

// isHelperWord is true of the usual names for what tests load and that registers none.
func isHelperWord(word string) bool {
	return slices.Contains([]string{
		"config", "data", "fixture", "fixtures", "helper", "helpers", "init", "lib", "libs", "min", "mock", "mocks",
		"polyfill", "polyfills", "setup", "support", "util", "utils",
	}, word)
}

// words splits a path, from a folder, at all that is no letter.
func words(dir, path string) []string {
	return strings.FieldsFunc(strings.ToLower(discovery.Rel(dir, path)), func(r rune) bool { return r < 'a' || r > 'z' })
}

// isVendored reports whether a path, seen from a folder, is in someone else's code.
func isVendored(dir, path string) bool {
	return slices.ContainsFunc(strings.Split(discovery.Rel(dir, path), "/"), func(name string) bool {
		return name == "node_modules" || name == "bower_components" || name == "vendor"
	})
}

// isSetAside reports whether tests are not looked for in a folder, seen from the root of a search.
func isSetAside(root, dir string) bool {
	return isVendored(root, dir) || slices.ContainsFunc(strings.Split(discovery.Rel(root, dir), "/"), func(name string) bool {
		return name == "testdata" || len(name) > 1 && name[0] == '.'
	})
}
