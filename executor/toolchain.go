package executor

import (
	"context"
	"encoding/json"
	"io"

	"footlight/discovery/project"
	"footlight/discovery/tree"
	"footlight/discovery/wasm"
	"footlight/results"
	"footlight/results/coverage"
)

// Toolchain builds one language's tests. It knows nothing of deadlines, recovery, freshness or browsers.
type Toolchain interface {
	// Build makes the job's program. Faults of the user's code are a *BuildError.
	Build(ctx context.Context, job Job) (Program, error)
	// IsSource reports whether a file is code, which tests use through their build and do not read as data.
	IsSource(path string) bool
}

// Job is what is built as one and runs in one page.
type Job struct {
	// ID is that of the first unit in its page.
	ID      tree.ID
	Project *project.Project
	// Units are those that have to run. InPage are all that the page loads, which may be more.
	Units, InPage []tree.Node
	// Kept is set when the program will be kept for later runs, and so has to name its inputs.
	Kept bool
	// Offline forbids reaching other machines on the page's behalf.
	Offline bool
	// Debug asks for source maps that a debugger can find.
	Debug bool
	// Coverage, if set, asks for a program that counts its statements into the report. Such a program is never kept.
	Coverage *coverage.Report
	// Prepared is the Values of its project's Preparation for this run. No build may depend on it.
	Prepared json.RawMessage
	// TempDir makes a folder that is removed with Footlight, at the latest.
	TempDir func() (string, error)

	batch *batch
}

// Batcher is a Toolchain that builds a project's jobs faster together than one by one.
type Batcher interface {
	// BuildAll returns a program for each job, or nil for one that is left to Build.
	BuildAll(ctx context.Context, jobs []Job) []Program
}

// Tracer is a Toolchain that can name a job's inputs faster than it can build it.
type Tracer interface {
	Trace(ctx context.Context, job Job) (inputs []string, err error)
}

// Program is a job, built. It may run in several pages at once.
type Program interface {
	// Inputs names the files and folders that it was built from, if the job is kept.
	// Nil says that they are not known, and the program is never used twice.
	Inputs() []string
	// Size is the memory that it holds, in bytes.
	Size() int
	// Load brings a page up to just before the tests' code runs. It may be called long before Run, and again.
	Load(ctx context.Context, page *Page) error
	// Run runs pending tests in the loaded page, and reports on them. It need not take all of them at once.
	// An error is a *Crash, or comes from the attempt or its page; the executor then finds the culprit.
	Run(ctx context.Context, attempt *Attempt) error
}

// Runner is a Toolchain that can also run a program as the system would, for `footlight exec`.
type Runner interface {
	// Recognizes reports whether the module is of this toolchain's making.
	Recognizes(module *wasm.Module) bool
	// Exec runs it, once, and returns its exit status.
	Exec(ctx context.Context, page *Page, module *wasm.Module, command Command) (int, error)
}

// ScriptRunner is a Runner for programs that are started through a script of their own.
type ScriptRunner interface {
	// RecognizesScript reports whether the file is part of such a program.
	RecognizesScript(path string) bool
	ExecScript(ctx context.Context, page *Page, command Command) (int, error)
}

// Command is a program to run, with its arguments and standard streams.
type Command struct {
	Path           string
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Checker is a Toolchain that depends on a tool of the user's, for `footlight doctor`.
type Checker interface {
	Check(ctx context.Context) Check
}

// BuildError is code that does not build.
type BuildError struct {
	Failures []results.Failure
}

func (e *BuildError) Error() string { return e.Failures[0].Message }

// Crash is a program that ended before its tests had.
type Crash struct {
	// Culprit is the test to blame, where the toolchain can tell. Otherwise it is the one that was running.
	Culprit tree.ID
	Result  results.Result
}

func (c *Crash) Error() string { return c.Result.Failures[0].Message }

func resultOf(outcome results.Outcome, message string) results.Result {
	return results.Result{Outcome: outcome, Failures: []results.Failure{{Message: message}}}
}
