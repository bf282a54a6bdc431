// Package rust builds wasm-bindgen-test's tests with Cargo, binds them with wasm-bindgen, and runs them in a page or a worker.
package rust

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"footlight/discovery/project"
	"footlight/discovery/wasm"
	"footlight/executor"
)

// Toolchain is the user's `cargo` and `wasm-bindgen`.
type Toolchain struct {
	// cargo is held from a build's start until its binaries are read, since the next build may write them anew.
	cargo *semaphore.Weighted
}

// NewToolchain returns the toolchain. It looks for its tools only when it needs them.
func NewToolchain() *Toolchain {
	return &Toolchain{cargo: semaphore.NewWeighted(1)}
}

// Build compiles a test target, or takes a test binary that the user's own build has made.
func (t *Toolchain) Build(ctx context.Context, job executor.Job) (executor.Program, error) {
	unit := job.Units[0].Unit
	if unit.Output {
		module, err := wasm.Await(ctx, unit.Path)
		if err != nil {
			return nil, err
		}
		return programOf(ctx, job, binary{module: module, inputs: []string{unit.Path}})
	}
	binaries, err := t.compile(ctx, []executor.Job{job})
	if binaries[0].module == nil {
		return nil, err
	}
	return programOf(ctx, job, binaries[0])
}

// BuildAll compiles a package's targets in one run of Cargo. One that fails is left to Build, which tells its own errors.
func (t *Toolchain) BuildAll(ctx context.Context, jobs []executor.Job) []executor.Program {
	var compiled []executor.Job
	var positions []int
	for i, job := range jobs {
		if !job.Units[0].Unit.Output {
			compiled, positions = append(compiled, job), append(positions, i)
		}
	}
	programs := make([]executor.Program, len(jobs))
	if len(compiled) == 0 {
		return programs
	}
	binaries, _ := t.compile(ctx, compiled)
	var binding errgroup.Group
	binding.SetLimit(runtime.NumCPU())
	for i, built := range binaries {
		if built.module != nil {
			binding.Go(func() (err error) {
				programs[positions[i]], err = programOf(ctx, compiled[i], built)
				return err
			})
		}
	}
	_ = binding.Wait()
	return programs
}

func programOf(ctx context.Context, job executor.Job, built binary) (executor.Program, error) {
	unit := job.Units[0].Unit
	p, err := newProgram(built.module, job.Project, placesOf(unit))
	if err == nil {
		err = p.bind(ctx, built.module, job.TempDir)
	}
	if err != nil {
		return nil, err
	}
	p.inputs = built.inputs
	return p, nil
}

// IsSource reports whether a file is Rust.
func (t *Toolchain) IsSource(path string) bool {
	return filepath.Ext(path) == ".rs"
}

// Check reports the tools that would build the tests. One that is missing is no problem: few users need them.
func (t *Toolchain) Check(ctx context.Context) executor.Check {
	settings := &project.Project{}
	check := executor.Check{Name: "rust"}
	version, _, err := runTool(ctx, settings, "cargo", "--version")
	if errors.Is(err, exec.ErrNotFound) {
		check.Found = "not installed, and needed only for tests in Rust"
		return check
	} else if err != nil {
		check.Found = fmt.Sprintf("needed only for tests in Rust, and cargo does not run: %v", err)
		return check
	}
	found := []string{strings.TrimSpace(version), target}
	if libraries, _, _ := runTool(ctx, settings, "rustc", "--print=target-libdir", "--target="+target); !exists(strings.TrimSpace(libraries)) {
		found[1] = errNoTarget.Error()
	}
	for cli := range installedCLIs(ctx, settings) {
		found = append(found, cli.String())
	}
	if len(found) == 2 {
		found = append(found, "no wasm-bindgen; a run prints the command that installs the crate's version")
	}
	check.Found = strings.Join(found, "; ")
	return check
}
