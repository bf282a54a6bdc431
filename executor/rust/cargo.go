package rust

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"footlight/discovery/project"
	"footlight/discovery/wasm"
	"footlight/executor"
	"footlight/results"
)

const target = "wasm32-unknown-unknown"

var errNoTarget = errors.New("Rust's " + target + " target is not installed; run: rustup target add " + target) //nolint:staticcheck // a name

// binary is a compiled test target.
type binary struct {
	module *wasm.Module
	inputs []string
}

// cargoMessage is one line of Cargo's output. Its reason says which fields are set.
type cargoMessage struct {
	Reason    string
	PackageID string `json:"package_id"`
	Manifest  string `json:"manifest_path"`
	Target    struct {
		Kind []string
		Name string
	}
	Profile    struct{ Test bool }
	Filenames  []string
	Executable string
	OutDir     string `json:"out_dir"`
	Message    diagnostic
}

// isTestOf reports whether the message announces the target's test binary.
func (m cargoMessage) isTestOf(wanted project.CargoTarget) bool {
	if !m.Profile.Test || m.Executable == "" {
		return false
	}
	// A library's kinds are its crate types.
	if kind := m.Target.Kind[0]; slices.Contains([]string{"bin", "test", "example", "bench"}, kind) {
		return kind == wanted.Kind && m.Target.Name == wanted.Name
	}
	return wanted.Kind == "lib"
}

// compile returns a binary for each of one package's jobs. Where one has no module, the error says why.
func (t *Toolchain) compile(ctx context.Context, jobs []executor.Job) ([]binary, error) {
	binaries := make([]binary, len(jobs))
	if err := t.cargo.Acquire(ctx, 1); err != nil {
		return binaries, err
	}
	defer t.cargo.Release(1)

	settings, unit := jobs[0].Project, jobs[0].Units[0].Unit
	args := []string{"test", "--no-run", "--target=" + target, "--message-format=json", "--color=never", "--manifest-path=" + unit.Cargo.Manifest}
	// The root of a workspace would otherwise stand for its default members.
	args = append(args, "--package="+unit.Cargo.Package)
	for _, job := range jobs {
		args = append(args, job.Units[0].Unit.Cargo.Flags()...)
	}
	stdout, stderr, err := runTool(ctx, settings, "cargo", append(args, settings.BuildFlags...)...)
	messages := parseMessages(stdout)
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		err = buildError(messages, stderr, placesOf(unit))
	} else if errors.Is(err, exec.ErrNotFound) {
		err = errors.New("there is no `cargo` on PATH; install Rust from https://rustup.rs")
	}

	var shared []string
	if jobs[0].Kept {
		shared = packageInputs(messages, settings, unit.Cargo)
	}
	for i, job := range jobs {
		wanted := job.Units[0].Unit.Cargo
		at := slices.IndexFunc(messages, func(m cargoMessage) bool { return m.isTestOf(wanted) })
		if at < 0 {
			err = cmp.Or(err, fmt.Errorf("cargo made no test binary for %s", wanted.Name))
			continue
		}
		data, readErr := os.ReadFile(messages[at].Executable)
		if readErr == nil {
			binaries[i].module, readErr = wasm.Parse(data)
		}
		err = cmp.Or(err, readErr)
		if own := sourcesOf(messages[at], wanted.WorkspaceDir); own != nil && shared != nil {
			binaries[i].inputs = withoutGenerated(slices.Concat(shared, own), messages)
		}
	}
	return binaries, err
}

func parseMessages(stdout string) []cargoMessage {
	var messages []cargoMessage
	for line := range strings.Lines(stdout) {
		// A procedural macro may print lines of its own.
		var message cargoMessage
		if json.Unmarshal([]byte(line), &message) == nil && (message.OutDir != "" || len(message.Target.Kind) > 0) {
			messages = append(messages, message)
		}
	}
	return messages
}

// diagnostic is a message of the compiler.
type diagnostic struct {
	Message, Level string
	Spans          []span
	Children       []diagnostic
}

type span struct {
	File      string `json:"file_name"`
	Line      int    `json:"line_start"`
	Column    int    `json:"column_start"`
	Primary   bool   `json:"is_primary"`
	Label     string
	Expansion *struct{ Span span }
}

// buildError reads why Cargo has failed.
func buildError(messages []cargoMessage, stderr string, where places) error {
	var failures []results.Failure
	for _, message := range messages {
		d := message.Message
		if !strings.HasPrefix(d.Level, "error") || strings.HasPrefix(d.Message, "aborting due to") {
			continue
		}
		failure := d.failure(where)
		if strings.Contains(failure.Message, "`"+target+"` target may not be installed") {
			return errNoTarget
		}
		// A library is compiled with its tests and without, and has its errors in both.
		if !slices.ContainsFunc(failures, func(f results.Failure) bool { return f.Message == failure.Message && f.Location == failure.Location }) {
			failures = append(failures, failure)
		}
	}
	if len(failures) == 0 {
		// What comes before is Cargo's progress.
		if at := strings.Index(stderr, "\nerror"); at >= 0 && !strings.HasPrefix(stderr, "error") {
			stderr = stderr[at+1:]
		}
		failures = []results.Failure{{Message: cmp.Or(stderr, "cargo failed without a message")}}
	}
	return &executor.BuildError{Failures: failures}
}

func (d diagnostic) failure(where places) results.Failure {
	failure := results.Failure{Message: d.Message}
	if i := slices.IndexFunc(d.Spans, func(s span) bool { return s.Primary }); i >= 0 {
		at := d.Spans[i]
		if at.Label != "" {
			failure.Message += ": " + at.Label
		}
		// An error within another crate's macro belongs where the macro is used.
		for at.Expansion != nil && !where.isOwn(where.path(at.File)) {
			at = at.Expansion.Span
		}
		failure.Location = where.locate(at.File, at.Line, at.Column, characters)
		failure.Compile = failure.Path != ""
	}
	for _, child := range d.Children {
		failure.Message += fmt.Sprintf("\n%s: %s", child.Level, child.Message)
	}
	return failure
}
