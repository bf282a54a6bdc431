// Package userbuild runs the build command that a project's config names.
package userbuild

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"footlight/discovery/process"
	"footlight/discovery/project"
	"footlight/discovery/stamp"
)

const (
	timeLimit = 10 * time.Minute
	// keptOutput is how much of the end of a build's output is shown. Errors come last.
	keptOutput = 64 << 10
)

// Build is one command, and what came of it. Calls to Run must not overlap; the other methods are always safe.
type Build struct {
	dir     string
	command project.Command
	env     map[string]string

	claimed atomic.Bool
	// failure is nil before the first run ends, and empty after one that succeeded.
	failure atomic.Pointer[string]
	// files and state are the project as the last success left it. state is nil if it must be built again.
	files []string
	state *stamp.Set
	// products are the files that a run has made. That a later run writes them is no edit.
	products map[string]bool
}

// Sources lists a project's files: true for its outputs, and false for the rest.
type Sources func() map[string]bool

// New returns a build that has not run.
func New(dir string, command project.Command, env map[string]string) *Build {
	return &Build{dir: dir, command: command, env: env, products: map[string]bool{}}
}

// Claim reports true once, and only if the build has never run.
func (b *Build) Claim() bool { return !b.claimed.Swap(true) }

// Failure says what went wrong in the last run, with the command's output. It is empty if nothing did.
func (b *Build) Failure() string { return *cmp.Or(b.failure.Load(), new("")) }

// Succeeded reports whether the last run ended well.
func (b *Build) Succeeded() bool { return b.failure.Load() != nil && b.Failure() == "" }

// Run builds the project, unless it is as the last success left it. It reports whether the command ran.
func (b *Build) Run(ctx context.Context, sources Sources) bool {
	b.claimed.Store(true)
	before := sources()
	if b.state != nil && slices.Equal(b.files, slices.Sorted(maps.Keys(before))) && b.state.Fresh() {
		return false
	}
	b.state = nil
	inputs := stamp.New()
	for path, isOutput := range before {
		if !isOutput && !b.products[path] {
			inputs.Add(path)
		}
	}
	failure := b.execute(ctx)
	if ctx.Err() != nil {
		return true
	}
	b.failure.Store(&failure)

	b.files = slices.Sorted(maps.Keys(sources()))
	for _, path := range b.files {
		if _, was := before[path]; !was {
			b.products[path] = true
		}
	}
	// An edit that was saved during the build may not be in it.
	if state := stamp.New(b.files...); failure == "" && inputs.Fresh() {
		b.state = state
	}
	return true
}

func (b *Build) execute(ctx context.Context) (failure string) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	search := b.searchPath()
	cmd := shell(ctx, b.command.Shell)
	if args := b.command.Args; len(args) > 0 {
		cmd = process.Command(ctx, locate(args[0], search), args[1:]...)
	}
	cmd.Dir = b.dir
	cmd.Env = append(cmd.Environ(), "PATH="+strings.Join(append(search, os.Getenv("PATH")), string(filepath.ListSeparator)))
	process.Setenv(cmd, b.env)
	var output tail
	cmd.Stdout, cmd.Stderr = &output, &output
	err := process.Run(cmd)
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // A compiler's daemon may keep the pipes.
		return ""
	case ctx.Err() != nil:
		err = fmt.Errorf("it was stopped after %v; it must end by itself, and not watch for changes", timeLimit)
	}
	return strings.TrimSpace(fmt.Sprintf("the build `%s` failed: %v\n%s", b.command, err, output.text()))
}

// searchPath returns the folders of the project's own tools, which come first as they do in a package's scripts.
func (b *Build) searchPath() []string {
	var search []string
	for dir, below := b.dir, ""; dir != below; dir, below = filepath.Dir(dir), dir {
		tools := filepath.Join(dir, "node_modules", ".bin")
		if _, err := os.Stat(tools); err == nil {
			search = append(search, tools)
		}
	}
	return search
}

func locate(program string, search []string) string {
	for _, dir := range search {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.Base(program) == program {
			return path
		}
	}
	return program
}

// tail keeps the end of what is written to it.
type tail struct {
	kept []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	if t.kept = append(t.kept, p...); len(t.kept) > 2*keptOutput {
		t.kept, t.cut = slices.Clone(t.kept[len(t.kept)-keptOutput:]), true
	}
	return len(p), nil
}

func (t *tail) text() string {
	if t.cut {
		return "(earlier output was cut)\n" + string(t.kept)
	}
	return string(t.kept)
}
