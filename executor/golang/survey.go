package golang

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"slices"

	"footlight/discovery/project"
	"footlight/executor"
)

// packageGraph has packages and all that they import, by import path.
type packageGraph map[string]graphPackage

type graphPackage struct {
	ImportPath, Dir                    string
	Standard, DepOnly                  bool
	GoFiles, TestGoFiles, XTestGoFiles []string
	Imports, TestImports, XTestImports []string
	Deps                               []string
}

func listPackages(ctx context.Context, settings *project.Project, dir string, args ...string) (packageGraph, error) {
	const fields = "-json=ImportPath,Dir,Standard,DepOnly,GoFiles,TestGoFiles,XTestGoFiles,Imports,TestImports,XTestImports,Deps"
	output, err := runGo(ctx, settings, dir, nil, slices.Concat([]string{"list", "-e", "-deps", fields}, settings.BuildFlags, args)...)
	if err != nil {
		return nil, err
	}
	graph := packageGraph{}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var listed graphPackage
		if err := decoder.Decode(&listed); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		graph[listed.ImportPath] = listed
	}
	return graph, nil
}

// Survey enters the module's packages that target js/wasm, and those without tests that they import.
func (t *Toolchain) Survey(ctx context.Context, job executor.Job) error {
	if job.Units[0].Unit.Output {
		return nil
	}
	graph, err := listPackages(ctx, job.Project, job.Project.Dir, "./...")
	if err != nil {
		return err
	}
	measured := map[string]bool{}
	for name, pkg := range graph {
		if !pkg.DepOnly && graph.targetsBrowser(pkg) {
			measured[name] = true
			for _, dep := range pkg.Deps {
				measured[dep] = measured[dep] || len(graph[dep].tests()) == 0
			}
		}
	}
	var untested []string
	for name, pkg := range graph {
		if measured[name] && !pkg.DepOnly && job.Coverage.Expects(pkg.Dir) {
			for _, file := range pkg.GoFiles {
				enter(job.Coverage, filepath.Join(pkg.Dir, file))
			}
			if len(pkg.tests()) == 0 {
				untested = append(untested, name)
			}
		}
	}
	return profileUntested(ctx, job, graph, untested)
}

func (p graphPackage) tests() []string { return slices.Concat(p.TestGoFiles, p.XTestGoFiles) }

// targetsBrowser reports whether a package has a file that only builds for js/wasm, or reaches syscall/js other than
// through the standard library.
func (g packageGraph) targetsBrowser(pkg graphPackage) bool {
	usesJS := func(name string) bool { return !g[name].Standard && slices.Contains(g[name].Imports, "syscall/js") }
	if slices.Contains(slices.Concat(pkg.Imports, pkg.TestImports, pkg.XTestImports), "syscall/js") || slices.ContainsFunc(pkg.Deps, usesJS) {
		return true
	}
	wasm, nowhere := build.Default, build.Default
	wasm.GOOS, wasm.GOARCH, nowhere.GOOS, nowhere.GOARCH = "js", "wasm", "no-system", "no-processor"
	return slices.ContainsFunc(append(pkg.tests(), pkg.GoFiles...), func(file string) bool {
		here, _ := wasm.MatchFile(pkg.Dir, file) // a file that cannot be read matches neither
		anywhere, _ := nowhere.MatchFile(pkg.Dir, file)
		return here && !anywhere
	})
}

// profileUntested has `go test` list the blocks of packages without tests, for which it starts no program.
func profileUntested(ctx context.Context, job executor.Job, graph packageGraph, names []string) error {
	if len(names) == 0 {
		return nil
	}
	work, err := job.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	profile := filepath.Join(work, profileName)
	args := slices.Concat([]string{"test", "-vet=off", "-coverprofile=" + profile}, buildFlags(job), names)
	if _, err := runGo(ctx, job.Project, job.Project.Dir, []string{"GOTMPDIR=" + work}, args...); err != nil {
		return fmt.Errorf("the packages without tests, from %s only: %w", profileName, err)
	}
	return addProfile(job.Coverage, profile, graph)
}
