package cpp

import (
	"context"
	"errors"
	"fmt"
	"io"

	"footlight/discovery/bounded"
	"footlight/discovery/cpp/emscripten"
	"footlight/executor"
)

// abortStatus is what a shell reports for a program that SIGABRT has ended.
const abortStatus = 134

// RecognizesScript reports whether Emscripten made the file.
func (Toolchain) RecognizesScript(path string) bool {
	_, err := emscripten.Read(path, bounded.ReadFile)
	return !errors.Is(err, emscripten.ErrForeign)
}

// ExecScript runs a program as CMake asks of a CROSSCOMPILING_EMULATOR.
func (Toolchain) ExecScript(ctx context.Context, page *executor.Page, command executor.Command) (int, error) {
	p, err := readProgram(ctx, command.Path)
	if err != nil {
		return 0, err
	}
	if err := p.Load(ctx, page); err != nil {
		return 0, err
	}
	if err := p.start(ctx, page, command.Args, func(string) {}); err != nil {
		return 0, err
	}
	for {
		e, err := nextEvent(ctx, page)
		switch {
		case err != nil:
		case e.kind == exited:
			return e.status, nil
		case e.kind == crashed:
			_, err = fmt.Fprintln(command.Stderr, e.Text)
			return abortStatus, err
		case e.kind == stdout || e.kind == console && !e.IsError:
			_, err = io.WriteString(command.Stdout, e.Text)
		default:
			_, err = io.WriteString(command.Stderr, e.Text)
		}
		if err != nil {
			return 0, err
		}
	}
}
