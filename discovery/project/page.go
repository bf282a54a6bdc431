package project

import "encoding/json"

// Script is the language of JavaScript and TypeScript tests.
const Script Language = "script"

// Page is how a script project's tests are put into a page. All paths are absolute.
type Page struct {
	Framework Framework
	// Files load in this order, after the framework.
	Files []File
	// Shared is set when all tests run in one page, and their files are among Files.
	// Otherwise each test file has a page of its own, and loads after Files in the way that Tests says.
	Shared bool
	Tests  Loading

	// Path is the URL path of the document, from which its relative URLs start.
	Path string
	// Before and After are the document's HTML around the framework and Files. Empty gives a blank page.
	Before, After string
	// Mounts are the folders that are served. A file's URL is that of the first mount that holds it.
	Mounts  []Mount
	Proxies []Proxy
	// Headers are added to each response.
	Headers map[string]string
	// Karma, if set, is the `client` section of the page's `__karma__` global.
	Karma json.RawMessage
	// Served are the files that `__karma__.files` lists.
	Served []string

	// Viewport is the size that the page starts with. Zero leaves it to the browser.
	Viewport Viewport
	Device   Device

	Bundling Bundling
	// Vite is set where the project's modules are written for Vite.
	Vite *Vite
	// IgnoreUncaught keeps errors and rejections that nothing caught from failing tests.
	IgnoreUncaught bool
	// FrameworkJudgesRejections has a rejection that nothing handled fail a test only if the framework itself listens
	// for them, as under Karma and web-test-runner. Otherwise it is printed.
	FrameworkJudgesRejections bool
	// Notices name the settings of the user's config that are not followed and might matter.
	Notices []string
}

// Viewport is a size in CSS pixels.
type Viewport struct {
	Width, Height int
}

// FrameworkName picks the bridge that drives a framework.
type FrameworkName string

// The frameworks.
const (
	Mocha   FrameworkName = "mocha"
	Jasmine FrameworkName = "jasmine"
	QUnit   FrameworkName = "qunit"
	Vitest  FrameworkName = "vitest"
)

// Framework is the project's own copy of its test framework.
type Framework struct {
	Name FrameworkName
	// Script is its browser build: mocha.js, jasmine.js or qunit.js. It is empty where there is a Package, and
	// where the page loads the framework at the end of Before, and sets it up and starts it by itself.
	Script string
	// Package is the real folder of a framework that has no browser build, as Vitest has none, and Major its version.
	Package string
	Major   int
	// Options are for mocha.setup, Jasmine's env.configure or QUnit.config, as a JSON object. Vitest's are its
	// serialized config, in which a regular expression is {"$regexp": source, "flags": flags}.
	Options json.RawMessage
}

// Loading is a way to put a file into a page.
type Loading string

// The ways of loading.
const (
	Classic    Loading = "classic" // a script as it is, in global scope
	Module     Loading = "module"  // an ES module as it is, but for bare imports, which are resolved
	Bundled    Loading = "bundled" // bundled with what it imports; all such files of a page make one bundle
	Stylesheet Loading = "stylesheet"
	Markup     Loading = "markup" // HTML that goes into the body
)

// File is one thing that a page loads: a file at a Path, a URL of another server, or the Text itself.
type File struct {
	Loading         Loading
	Path, URL, Text string
}

// Mount serves a folder, or one file, at a URL path. A folder's path ends in a slash.
type Mount struct {
	URL, Path string
}

// Proxy answers the URL paths that begin with From as if they began with To: another path, or another server's URL.
type Proxy struct {
	From, To string
}

// Bundling is what a project tells the bundler.
type Bundling struct {
	// Alias replaces an import, or its first path elements, with a package's name or an absolute path.
	// A key that ends in $ matches only the whole import, and an empty value gives an empty module.
	Alias map[string]string
	// Define replaces a global expression with another, given as source text.
	Define map[string]string
	// Externals has, for each import that is not bundled, the global expression that stands for it.
	Externals map[string]string
	// MissingAreGlobals has the global of the same name stand for a package that is not installed, as in Rollup.
	MissingAreGlobals bool
	// Inject are files whose exports stand in for globals of the same names.
	Inject []string
	// Provide has, for a global's name, the export that stands in for it.
	Provide map[string]Export
	// Loaders gives esbuild's loader for a file extension, such as ".svg": "text".
	Loaders map[string]string
	// Conditions are added to the browser's. The other two replace the defaults.
	Conditions, MainFields, Extensions []string
	// Modules are more folders to look for packages in.
	Modules  []string
	Tsconfig string
	// JSX is "automatic", "transform" or empty, which follows the tsconfig.
	JSX, JSXFactory, JSXFragment, JSXImportSource string
}

// Export is something that a module exports. An empty Name is what `require` gives for the module.
type Export struct {
	Module, Name string
}
