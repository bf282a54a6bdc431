package foreign

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"footlight/discovery/project"
	"footlight/discovery/stamp"
)

type karmaPattern struct {
	Pattern, Type    string
	Included, Served *bool
	Nocache          bool
}

// A karmaFile is a path or a URL, with the pattern that decides how it is loaded.
type karmaFile struct {
	karmaPattern
	path, url string
}

// files lists what Karma would, in its order. The first pattern that matches a file decides,
// however specific a later one is; a pattern that is given again can only take back `included`.
func (k *karmaSettings) files(r *reading) []karmaFile {
	var patterns []karmaPattern
	if slices.Contains(k.Frameworks, string(project.Mocha)) {
		required, _ := k.clientOptions(project.Mocha)["require"].([]any)
		for _, file := range slices.Backward(required) {
			patterns = append(patterns, karmaPattern{Pattern: asText(file)})
		}
	}
	patterns = append(patterns, k.Files...)
	included := map[string]*bool{}
	for _, p := range patterns {
		included[p.Pattern] = p.Included
	}
	var excluded []pattern
	for _, glob := range k.Exclude {
		excluded = append(excluded, newPattern(k.BasePath, glob))
	}

	var files []karmaFile
	var seen orderedSet
	for _, p := range patterns {
		if isURL(p.Pattern) {
			if seen.add(p.Pattern) {
				files = append(files, karmaFile{karmaPattern: karmaPattern{Type: p.Type}, url: p.Pattern})
			}
			continue
		}
		p.Included = included[p.Pattern]
		matches := newPattern(k.BasePath, p.Pattern).files(r.glob)
		if len(matches) == 0 && isOn(p.Included) {
			r.notice("%s matches no file", p.Pattern)
		}
		for _, path := range matches {
			if path != r.config && !matchesAny(excluded, path) && seen.add(path) {
				files = append(files, karmaFile{karmaPattern: p, path: path})
			}
		}
	}
	return files
}

func isOn(setting *bool) bool { return setting == nil || *setting }

// addFiles has the page load and serve the files, and returns it with those that may hold tests.
func (k *karmaSettings) addFiles(r *reading, page *project.Page) Suite {
	suite := Suite{Page: page}
	absolute := func(file string) string { return path.Join(k.root(), "absolute", filepath.ToSlash(file)) }
	page.Mounts = []project.Mount{{URL: k.root() + "base/", Path: k.BasePath}, {URL: absolute(k.BasePath) + "/", Path: k.BasePath}}
	if css := filepath.Join(filepath.Dir(page.Framework.Script), "qunit.css"); page.Framework.Name == project.QUnit && stamp.Kind(css) == "file" {
		// It keeps the fixture out of sight, and gives it a size.
		page.Files = append(page.Files, project.File{Loading: project.Stylesheet, Path: css})
	}
	preprocessors := k.preprocessorsByFile()
	for _, f := range k.files(r) {
		if f.url != "" {
			address, _ := url.Parse(f.url)
			page.Files = append(page.Files, project.File{Loading: f.loading(cmp.Or(address, new(url.URL)).Path), URL: f.url})
			continue
		}
		if isOn(f.Served) {
			page.Served = append(page.Served, f.path)
			if _, ok := urlPath(k.BasePath, f.path); !ok {
				page.Mounts = append(page.Mounts, project.Mount{URL: absolute(f.path), Path: f.path})
			}
		}
		file := project.File{Loading: f.loading(f.path), Path: f.path}
		if !f.Nocache {
			file = k.preprocess(r, file, preprocessors(f.path))
		}
		switch {
		case !isOn(f.Included):
			if file.Path == "" || file.Loading == project.Bundled {
				r.notice("files that match %s are served without their preprocessor, since they are not included", f.Pattern)
			}
			// RequireJS loads the tests itself.
			if slices.Contains(k.Frameworks, "requirejs") && mayHoldTests(file) {
				suite.Tests, suite.LoadedByPage = append(suite.Tests, f.path), append(suite.LoadedByPage, f.path)
			}
		case file.Loading == "":
			r.notice("files that match %s are not loaded: browsers have dropped HTML imports", f.Pattern)
		case !isOn(f.Served) && file.Loading != project.Markup && file.Loading != project.Bundled:
			r.notice("files that match %s are not loaded, since they are not served", f.Pattern)
		case !sameFile(f.path, page.Framework.Script):
			page.Files = append(page.Files, file)
			if mayHoldTests(file) {
				suite.Tests = append(suite.Tests, f.path)
			}
		}
	}
	return suite
}

func sameFile(path, actual string) bool {
	if filepath.Base(path) != filepath.Base(actual) {
		return false
	}
	path, _ = filepath.EvalSymlinks(path)
	return path == actual
}

var scriptFile = regexp.MustCompile(`(?i)\.[cm]?[jt]sx?$`)

func mayHoldTests(file project.File) bool {
	return scriptFile.MatchString(file.Path) && !installed(file.Path)
}

// loading is empty for what Karma loads as an HTML import.
func (p karmaPattern) loading(name string) project.Loading {
	switch cmp.Or(p.Type, strings.TrimPrefix(strings.ToLower(path.Ext(name)), ".")) {
	case "css":
		return project.Stylesheet
	case "module":
		return project.Module
	case "dom":
		return project.Markup
	case "html":
		return ""
	}
	return project.Classic
}

func (k *karmaSettings) preprocessorsByFile() func(path string) []string {
	patterns := make([]pattern, len(k.Preprocessors))
	for i, p := range k.Preprocessors {
		patterns[i] = newPattern(k.BasePath, p.Pattern)
		patterns[i].dots = true
	}
	return func(path string) (names []string) {
		for i, p := range patterns {
			if p.matches(path) {
				names = append(names, k.Preprocessors[i].Names...)
			}
		}
		return names
	}
}

func (k *karmaSettings) preprocess(r *reading, file project.File, names []string) project.File {
	for _, name := range names {
		switch name {
		case "coverage", "karma-coverage-istanbul-instrumenter", "sourcemap", "eslint", "jshint":
		case "webpack", "rollup", "browserify", "esbuild", "karma-typescript":
			file.Loading = project.Bundled
		case "babel":
			// Browsers run what preset-env would only lower. Other syntax needs the bundler.
			if k.Babel.apply(r, new(project.Bundling)) && !slices.ContainsFunc(names, isBundler) {
				r.refuse("Babel's JSX or TypeScript in scripts that are not bundled")
			}
		case "html2js":
			key := k.HTML2JS.key(r, k.fixtureName(file.Path))
			return fixtureScript("__html__", key, toJSON(strings.ReplaceAll(r.text(file.Path), "\r\n", "\n")))
		case "json_fixtures":
			key := k.JSONFixtures.key(r, strings.TrimSuffix(k.fixtureName(file.Path), ".json"))
			return fixtureScript(cmp.Or(k.JSONFixtures.VariableName, "__fixtures__"), key, r.text(file.Path))
		default:
			r.refuse("the preprocessor %q", name)
		}
	}
	return file
}

var isBundler = regexp.MustCompile(`^(webpack|rollup|browserify|esbuild)$`).MatchString

func (k *karmaSettings) addBundling(r *reading, b *project.Bundling) {
	if k.Webpack != nil {
		k.Webpack.apply(r, b)
	}
	if k.Browserify != nil {
		k.Browserify.apply(r, b)
	}
	if k.Esbuild != nil {
		k.Esbuild.apply(r, b)
	}
	if k.Rollup != nil {
		for _, plugin := range k.Rollup.Plugins {
			plugin.apply(r, b)
		}
		if isFunction(k.Rollup.Globals) {
			r.refuse("Rollup's globals as a function")
		}
		for name, global := range k.Rollup.Globals {
			put(&b.Externals, name, asText(global))
		}
		for _, external := range k.Rollup.External {
			if k.Rollup.Globals[asText(external)] == nil {
				r.notice("Rollup's external %s is bundled, since output.globals names no global for it", asText(external))
			}
		}
	}
}

// fixtureOptions are the settings of the html2js and JSON fixture preprocessors.
type fixtureOptions struct {
	StripPrefix, PrependPrefix, VariableName string
	CamelizeFilenames                        bool
	ProcessPath                              any
}

func (k *karmaSettings) fixtureName(path string) string {
	if rel, ok := urlPath(k.BasePath, path); ok {
		return rel
	}
	return filepath.ToSlash(path)
}

var wordStart = regexp.MustCompile(`[-_]\w`)

func (o fixtureOptions) key(r *reading, name string) string {
	if o.ProcessPath != nil {
		r.refuse("html2js's processPath")
	}
	if o.CamelizeFilenames {
		name = wordStart.ReplaceAllStringFunc(strings.Trim(name, "-_"), func(s string) string { return strings.ToUpper(s[1:]) })
	}
	prefix, err := regexp.Compile("^" + o.StripPrefix)
	if err != nil {
		r.refuse("the stripPrefix %q", o.StripPrefix)
		return name
	}
	return o.PrependPrefix + strings.TrimPrefix(name, prefix.FindString(name))
}

func fixtureScript(global, key, value string) project.File {
	return project.File{Loading: project.Classic, Text: fmt.Sprintf("(window.%s ||= {})[%s] = %s\n", global, toJSON(key), value)}
}
