package rust

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/rust/rusttests"
	"footlight/discovery/wasm"
	"footlight/executor"
	"footlight/results"
)

const (
	// failureStatus is libtest's.
	failureStatus = 101
	// execTimeout is wasm-bindgen-test-runner's, which gives it to all of a binary's tests together.
	execTimeout = 20 * time.Second
)

// Recognizes reports whether Cargo built the module for the browser. One that Emscripten linked has no such exports.
func (t *Toolchain) Recognizes(module *wasm.Module) bool {
	_, isRust := module.Language("Rust")
	return module.Custom(rusttests.BindgenSection) != nil || isRust && slices.Contains(module.Exports(), "__heap_base")
}

// Exec runs a test binary as Cargo's `runner`, in the package's folder.
func (t *Toolchain) Exec(ctx context.Context, page *executor.Page, module *wasm.Module, command executor.Command) (int, error) {
	chosen, err := parseOptions(command.Args)
	if err != nil {
		return 0, err
	}
	where, err := workingPlaces()
	if err != nil {
		return 0, err
	}
	p, err := newProgram(module, &project.Project{}, where)
	if err != nil {
		return 0, err
	}
	terminal := &libtest{command: command, options: chosen, workspace: where.workspace, began: time.Now()}
	if terminal.limit, err = timeoutSetting(); err != nil {
		return 0, err
	}
	isUnnamed := func(test rusttests.BinaryTest) bool { return test.Path == "" }
	if !slices.ContainsFunc(p.tests, isUnnamed) && len(terminal.choose(p.tests)) == 0 {
		return terminal.summarize(), nil
	}
	if err := p.bind(ctx, module, page.TempDir); err != nil {
		return 0, err
	}

	for {
		if err := p.Load(ctx, page); err != nil {
			return 0, err
		}
		terminal.page, terminal.progress = page, time.Now()
		s := &session{program: p, page: page, audience: terminal, includeIgnored: chosen.runsIgnored()}
		err := s.run(ctx)
		switch {
		case err == nil || errors.Is(err, errSpoiled):
		case terminal.running == nil || ctx.Err() != nil:
			terminal.flush()
			return 0, err
		default:
			terminal.ended(ctx, *terminal.running, faultVerdict(err))
		}
		if len(terminal.left) == 0 {
			return terminal.summarize(), nil
		}
		if page, err = page.Replace(ctx); err != nil {
			return 0, err
		}
	}
}

func faultVerdict(err error) verdict {
	failure := results.Failure{Message: err.Error()}
	if timeout, ok := errors.AsType[*executor.Timeout](err); ok {
		failure = timeout.Failure
	}
	return verdict{Result: results.Result{Outcome: results.Errored, Failures: []results.Failure{failure}}}
}

func workingPlaces() (places, error) {
	dir, err := os.Getwd()
	for at := range discovery.Upward(dir) {
		if exists(filepath.Join(at, "Cargo.lock")) {
			return places{dir: dir, workspace: at}, err
		}
	}
	return places{dir: dir, workspace: dir}, err
}

func timeoutSetting() (time.Duration, error) {
	const variable = "WASM_BINDGEN_TEST_TIMEOUT"
	value, set := os.LookupEnv(variable)
	if !set {
		return execTimeout, nil
	}
	seconds, err := strconv.ParseUint(value, 10, 32)
	if err != nil || seconds == 0 {
		return 0, fmt.Errorf("%s must be a number of seconds, not %q", variable, value)
	}
	return time.Duration(seconds) * time.Second, nil
}
