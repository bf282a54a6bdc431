// Package framework finds a project's own copy of its test framework.
package framework

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"footlight/discovery/project"
)

// A release is a package that holds a framework's browser build.
type release struct {
	pkg, script string
	// owners are packages that may bring it along, out of the project's own reach.
	owners []string
}

// webRunnersMocha is the module that holds web-test-runner's copy of Mocha. It has no mocha.js.
const webRunnersMocha = "dist/standalone.js"

// IsWebRunnersMocha reports whether Locate has found that module, which a page cannot load as it is.
func IsWebRunnersMocha(script string) bool {
	return strings.HasSuffix(filepath.ToSlash(script), "/"+webRunnersMocha)
}

func releases(name project.FrameworkName) []release {
	switch name {
	case project.Mocha:
		return []release{{"mocha", "mocha.js", nil}, {"@web/test-runner-mocha", webRunnersMocha, []string{"@web/test-runner"}}}
	case project.Jasmine:
		return []release{{"jasmine-core", "lib/jasmine-core/jasmine.js", []string{"karma-jasmine", "jasmine-browser-runner", "jasmine"}}}
	case project.QUnit:
		return []release{{"qunit", "qunit/qunit.js", nil}, {"qunitjs", "qunit/qunit.js", nil}}
	}
	return nil
}

// Locate returns the browser build of the framework that Node would load in dir,
// or else of the one that came with a runner installed there.
func Locate(name project.FrameworkName, dir string) (script string, err error) {
	known := releases(name)
	if len(known) == 0 {
		return "", fmt.Errorf("unknown test framework %q: use mocha, jasmine, qunit or vitest", name)
	}
	for _, r := range known {
		folder, ok := r.find(dir)
		if !ok {
			continue
		}
		script = filepath.Join(folder, filepath.FromSlash(r.script))
		if _, err := os.Stat(script); err != nil {
			return "", fmt.Errorf("%s has no browser build, so install it again: %w", r.pkg, err)
		}
		return script, nil
	}
	return "", notInstalled(known[0].pkg, dir)
}

func notInstalled(pkg, dir string) error {
	return fmt.Errorf("%s is not installed for %s: install the project's packages, or add it with `npm install --save-dev %[1]s`", pkg, dir)
}

// Vitest returns the Vitest that Node would load in dir. Its internals are used, so only known versions will do.
func Vitest(dir string) (project.Framework, error) {
	folder, ok := Package("vitest", dir)
	if !ok {
		return project.Framework{}, notInstalled("vitest", dir)
	}
	var manifest struct{ Version string }
	text, err := os.ReadFile(filepath.Join(folder, "package.json"))
	if err == nil {
		err = json.Unmarshal(text, &manifest)
	}
	if err != nil {
		return project.Framework{}, fmt.Errorf("vitest is damaged, so install it again: %w", err)
	}
	first, _, _ := strings.Cut(manifest.Version, ".")
	major, _ := strconv.Atoi(first)
	if major != 4 && major != 5 || strings.HasPrefix(manifest.Version, "4.0.") {
		return project.Framework{}, fmt.Errorf("vitest %s is not supported: Footlight runs Vitest 4, from 4.1, and 5", manifest.Version)
	}
	return project.Framework{Name: project.Vitest, Package: folder, Major: major}, nil
}

func (r release) find(dir string) (string, bool) {
	if folder, ok := Package(r.pkg, dir); ok {
		return folder, true
	}
	for _, owner := range r.owners {
		if from, ok := Package(owner, dir); ok {
			if folder, ok := Package(r.pkg, from); ok {
				return folder, true
			}
		}
	}
	return "", false
}

// Package returns the folder of the npm package that Node would load in dir. Like Node it
// follows links, since pnpm keeps a package's dependencies beside its real folder.
func Package(name, dir string) (folder string, ok bool) {
	for {
		folder, err := filepath.EvalSymlinks(filepath.Join(dir, "node_modules", filepath.FromSlash(name)))
		if err == nil {
			return folder, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}
