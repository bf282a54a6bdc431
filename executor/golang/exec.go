package golang

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"footlight/discovery/project"
	"footlight/discovery/wasm"
	"footlight/executor"
	"footlight/executor/golang/cpuprofile"
)

// Recognizes reports whether Go built the module.
func (t *Toolchain) Recognizes(module *wasm.Module) bool {
	return module.GoVersion() != ""
}

// Exec runs a Go program in the working folder, as `go test -exec` and `go run -exec` ask.
func (t *Toolchain) Exec(ctx context.Context, page *executor.Page, module *wasm.Module, command executor.Command) (int, error) {
	dir, err := os.Getwd()
	if err != nil {
		return 0, err
	}
	p, err := t.adopt(ctx, &project.Project{}, module, command.Path, dir)
	if err != nil {
		return 0, err
	}
	if err := p.Load(ctx, page); err != nil {
		return 0, err
	}

	// Go cannot sample itself on js/wasm, so the browser does.
	var profile string
	if command.Args, profile = takeFlag(command.Args, "test.cpuprofile"); profile != "" {
		if err := page.Tab().StartProfile(ctx); err != nil {
			return 0, err
		}
	}
	status, err := p.relay(ctx, page, command)
	if err != nil || profile == "" {
		return status, err
	}
	if _, outputDir := takeFlag(command.Args, "test.outputdir"); !filepath.IsAbs(profile) {
		profile = filepath.Join(outputDir, profile)
	}
	return status, saveProfile(ctx, page, module, profile)
}

// relay starts the program, and passes on its output until it exits.
func (p *program) relay(ctx context.Context, page *executor.Page, command executor.Command) (int, error) {
	var writing sync.Mutex // warnings come from the file bridge's goroutine
	write := func(stream int, text string) error {
		writing.Lock()
		defer writing.Unlock()
		_, err := io.WriteString([]io.Writer{1: command.Stdout, 2: command.Stderr}[stream], text)
		return err
	}
	warned := new(sync.Map)
	warn := func(text string) {
		if _, again := warned.LoadOrStore(text, true); !again {
			_ = write(2, "footlight: "+text+"\n") // the program's next write meets the same error
		}
	}
	if err := p.start(ctx, page, invocation{Command: command, warn: warn}); err != nil {
		return 0, err
	}
	for {
		message, err := page.Next(ctx)
		if err != nil {
			return 0, err
		}
		r, err := p.readReport(message)
		switch {
		case err != nil:
			return 0, err
		case r.kind == exited:
			return r.status, nil
		case r.kind == uncaught:
			r.text += "\n"
		}
		if err := write(r.stream, r.text); err != nil {
			return 0, err
		}
	}
}

func saveProfile(ctx context.Context, page *executor.Page, module *wasm.Module, path string) error {
	samples, err := page.Tab().StopProfile(ctx)
	if err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return fmt.Errorf("saving the CPU profile: %w", err)
	}
	return errors.Join(cpuprofile.Write(file, samples, module), file.Close())
}
