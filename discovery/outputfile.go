package discovery

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"footlight/discovery/wasm"
)

// OutputReader is a Finder that can tell its language's compiled outputs by their content.
// It takes them from Pass.Outputs, in a reshaped pass: one follows each change of an output.
type OutputReader interface {
	// ReadOutput returns what the finder keeps of a file. The error is ErrForeign if the language has not made it,
	// and wraps wasm.ErrIncomplete while it is being written.
	ReadOutput(file *OutputFile) (content any, err error)
}

// SourceKeeper is an OutputReader whose tests are known from outputs alone, and are named by their sources.
type SourceKeeper interface {
	// MayHoldSources reports whether the name brings in all the outputs that the config above it declares.
	MayHoldSources(name Name) bool
}

// ErrForeign is a reader's answer for a file that its language has not made.
var ErrForeign = errors.New("not a test program that Footlight knows: it runs those of go test -c, " +
	"of wasm-bindgen-test, and of GoogleTest built by Emscripten")

// NoTestsError is a reader's answer for a program of its language that is not for testing. It is shown only
// if that very file was called a test program: a declared folder or glob may also hold the application.
type NoTestsError struct{ Err error }

func (e NoTestsError) Error() string { return e.Err.Error() }

// OutputFile is a file that may be a compiled output, while the readers are asked about it.
type OutputFile struct {
	Path string

	files *Files
	// binary is set if the file is worth trying as a module.
	binary    bool
	tried     bool
	module    *wasm.Module
	moduleErr error
	// looked are the paths that the answer rests on, and size is that of their contents.
	looked []string
	size   int
	parts  []string
}

// Module returns the file as a WebAssembly module, or nil if it is not a whole one.
func (f *OutputFile) Module() *wasm.Module {
	if f.binary && !f.tried {
		var data []byte
		if data, f.moduleErr = f.Read(f.Path); f.moduleErr == nil {
			f.module, f.moduleErr = wasm.Parse(data)
		}
	}
	f.tried = true
	return f.module
}

// Read returns this file or another. The output is read again when that changes.
func (f *OutputFile) Read(path string) ([]byte, error) {
	data, err := f.files.ReadSaved(path)
	f.looked, f.size = append(f.looked, path), f.size+len(data)
	return data, err
}

// Consists says that the output is several files. The first is the one that stands for it.
func (f *OutputFile) Consists(parts ...string) { f.parts = parts }

func mayBeBinary(path string) bool {
	return slices.Contains([]string{".wasm", ".test", ""}, filepath.Ext(path))
}

// isWebFile reports whether a declared output may be a bundler's.
func isWebFile(path string) bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs", ".map", ".css", ".html"}, strings.ToLower(filepath.Ext(path)))
}
