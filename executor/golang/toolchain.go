// Package golang builds Go tests for js/wasm, runs them in a page, and translates what they print.
package golang

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"footlight/discovery/project"
	"footlight/discovery/wasm"
	"footlight/executor"
)

// Toolchain is the user's `go`.
type Toolchain struct {
	installations installations
}

// NewToolchain returns the toolchain. It looks for `go` only when it needs it.
func NewToolchain() *Toolchain {
	return &Toolchain{}
}

// Build compiles a package's tests, or takes a test binary that the user's own build has made.
func (t *Toolchain) Build(ctx context.Context, job executor.Job) (executor.Program, error) {
	unit := job.Units[0].Unit
	if !unit.Output {
		return t.compile(ctx, job)
	}
	module, err := wasm.Await(ctx, unit.Path)
	if err != nil {
		return nil, err
	}
	dir := unit.SourceDir
	if dir == "" {
		dir = filepath.Dir(unit.Path)
	}
	return t.adopt(ctx, job.Project, module, unit.Path, dir)
}

// adopt makes a program of a binary that was built elsewhere, to run in dir.
func (t *Toolchain) adopt(ctx context.Context, settings *project.Project, module *wasm.Module, path, dir string) (*program, error) {
	beside := filepath.Join(filepath.Dir(path), supportName)
	support, besideErr := os.ReadFile(beside)
	installed, err := t.installations.find(ctx, settings, dir)
	if besideErr != nil {
		if err != nil {
			return nil, fmt.Errorf("%s needs the %s of %s beside it: %w", filepath.Base(path), supportName, module.GoVersion(), err)
		}
		if support, err = installed.supportFor(module, path); err != nil {
			return nil, err
		}
	}
	p := newProgram(module, support, filepath.Base(path), dir, installed, settings)
	p.inputs = append([]string{path, beside}, installed.inputs...)
	return p, nil
}

// IsSource reports whether a file is Go.
func (t *Toolchain) IsSource(path string) bool {
	return filepath.Ext(path) == ".go"
}

// Trace asks `go` for a package's inputs.
func (t *Toolchain) Trace(ctx context.Context, job executor.Job) ([]string, error) {
	if unit := job.Units[0].Unit; unit.Output {
		return []string{unit.Path}, nil
	}
	from, target := buildTarget(job)
	installed, err := t.installations.find(ctx, job.Project, from)
	if err != nil {
		return nil, err
	}
	return listInputs(ctx, job.Project, from, target, installed)
}

// Check reports which Go would build the tests.
func (t *Toolchain) Check(ctx context.Context) executor.Check {
	installed, err := t.installations.find(ctx, &project.Project{}, ".")
	if err == nil {
		_, err = installed.support()
	}
	return executor.Check{Name: "go", Found: fmt.Sprintf("%s (%s)", installed.GOVERSION, installed.GOROOT), Err: err}
}
