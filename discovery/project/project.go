// Package project is the one model of how a project's tests are built and run.
// footlight.json and every other tool's config are read into it.
package project

import "time"

// Language picks a project's finder and toolchain.
type Language string

// Go is the language of Go packages and of the test binaries built from them.
const Go Language = "go"

// Project is a set of tests with common settings. It is never changed once a node refers to it:
// a changed config makes a new Project, and an unchanged one keeps its pointer, so builds can be kept by it.
type Project struct {
	Name string
	// Alias is a second name that picks it: the one that it has in another runner's config.
	Alias    string
	Language Language
	// Dir is the project's root, such as a Go module's folder.
	Dir string
	// Timeout limits each test; zero leaves it to the toolchain.
	Timeout time.Duration
	// Args go to a compiled test program, and Env is added to its environment and its build's.
	Args []string
	Env  map[string]string
	// BuildFlags go to the compiler's driver. Go's build tags are among them.
	BuildFlags []string
	// BrowserFlags are added to the browser's command line.
	BrowserFlags []string
	// Serial has its units run one at a time.
	Serial bool
	// Testers are the programs that its tests may call.
	Testers []Tester
	// Page is set for a script project.
	Page *Page
}

// Unit is what is built as one and runs in one page: a Go package, a test file or a compiled output.
type Unit struct {
	Project *Project
	// Path is the package's folder, the file or the output.
	Path string
	// Output marks a product of the user's own build, which is run as it is.
	Output bool
	// SourceDir is the folder of an output's sources, if they are here.
	SourceDir string
	// Cargo is set for a Rust unit, unless it is an output whose sources are not here.
	Cargo CargoTarget
}
