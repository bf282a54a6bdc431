// Package cpp runs the programs of the user's own Emscripten build in a page, and translates what GoogleTest prints.
package cpp

import (
	"context"

	cppfinder "footlight/discovery/cpp"
	"footlight/executor"
)

// Toolchain takes Emscripten's outputs as they are. It needs no tool.
type Toolchain struct{}

// Build reads the output's files.
func (Toolchain) Build(ctx context.Context, job executor.Job) (executor.Program, error) {
	return readProgram(ctx, job.Units[0].Unit.Path)
}

// IsSource reports whether a file is C or C++.
func (Toolchain) IsSource(path string) bool { return cppfinder.IsSource(path) }
