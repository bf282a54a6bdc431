// Package vitest is the host's side of the bridge to Vitest: its runtime as one script, and what bundles need to use it.
package vitest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery/project"
	"footlight/testpage"
)

// Framework is one project's Vitest.
type Framework struct {
	project project.Project
	// setupFiles run before each test file.
	setupFiles []string
	// printers are the modules that say how snapshots and diffs are printed. They are loaded once for a page.
	printers []string
}

// New returns the Vitest of a project.
func New(settings project.Project) *Framework {
	f := &Framework{project: settings}
	var config struct {
		SetupFiles, SnapshotSerializers []string
		Diff                            any
	}
	_ = json.Unmarshal(settings.Page.Framework.Options, &config) // without options there are none
	f.setupFiles, f.printers = config.SetupFiles, config.SnapshotSerializers
	if path, ok := config.Diff.(string); ok {
		f.printers = append(f.printers, path)
	}
	return f
}

// Plugins are for one bundle of tests.
func (f *Framework) Plugins() []api.Plugin {
	return []api.Plugin{
		f.runtimePlugin(), inSourcePlugin(),
	}
}

// Entry offers a page's files to the bridge, which loads each when Vitest asks for it. Setup files run again
// for each test file of a shared page, and a module runs only once, so each gets a copy under another suffix.
func (f *Framework) Entry(paths []string, urlOf, load func(path string) string) string {
	var setups, tests []string
	for _, path := range paths {
		if slices.ContainsFunc(f.setupFiles, func(setup string) bool { return slashed(setup) == slashed(path) }) {
			setups = append(setups, path)
		} else {
			tests = append(tests, path)
		}
	}
	var code strings.Builder
	code.WriteString(testpage.Receiver + `("files", [`)
	for i, test := range tests {
		fmt.Fprintf(&code, "\n{ path: %s, url: %s, loaders: {", quote(slashed(test)), quote(urlOf(test)))
		suffix := ""
		if i > 0 {
			suffix = fmt.Sprintf("#%d", i)
		}
		for _, printer := range f.printers {
			fmt.Fprintf(&code, "%s: () => %s, ", quote(slashed(printer)), load(printer))
		}
		for _, setup := range setups {
			fmt.Fprintf(&code, "%s: () => %s, ", quote(slashed(setup)), load(setup+suffix))
		}
		fmt.Fprintf(&code, "%s: () => %s } },", quote(slashed(test)), load(test))
	}
	return code.String() + "])"
}
