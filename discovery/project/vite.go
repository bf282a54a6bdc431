package project

import "encoding/json"

// Vite is what a project tells Vite, beyond what Bundling has room for. All paths are absolute.
type Vite struct {
	// Config is the file that Vitest is started with, in that file's folder. It is empty if there is none.
	Config string
	// Member is the file that the project's own settings come from, or that it extends. It may be Config, or empty.
	Member string
	// Root is the project's own. Imports that begin with a slash start from it.
	Root string
	// Project is the name by which Vitest knows the project, such as "dev (chromium)". It may be empty.
	Project string
	Mode    string
	// Env is import.meta.env, with each value as JSON.
	Env map[string]json.RawMessage
	// PublicDir is served at the root of the site, or is empty.
	PublicDir string
	// InlineLimit is the size below which a drawing is written into its URL.
	InlineLimit int
	// Aliases are tried in order, and the first that matches is used.
	Aliases []Alias
	// Dedupe are the packages that are always resolved from Root.
	Dedupe           []string
	PreserveSymlinks bool
	// Plugins names those that only the user's Vite can apply. Most projects have none.
	Plugins []string
	// GlobalSetup are the modules that Node runs before any test, in order.
	GlobalSetup []string
	// Commands names the functions of the config that a test may have Node call.
	Commands []string
}

// Alias rewrites imports.
type Alias struct {
	// Find is an import or its first path elements, unless Pattern is set.
	Find string
	// Pattern is a regular expression in Go's syntax. Its first match in an import is replaced.
	Pattern string
	// Replacement is as the user wrote it. With a Pattern it is a template for regexp.Expand.
	Replacement string
}
