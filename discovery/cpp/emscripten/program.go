// Package emscripten reads the files that one link by Emscripten makes, and tells whether they belong together.
package emscripten

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery/wasm"
)

// ErrForeign means that Emscripten has not made a file.
var ErrForeign = errors.New("not an output of Emscripten")

// Program is one output.
type Program struct {
	// Files begin with the script. The module follows unless the script holds it, and then the packaged files, if any.
	Files []File
	// HasGoogleTest is set if that library is linked in.
	HasGoogleTest bool
}

// File is one of a program's files.
type File struct {
	Path    string
	Content []byte
}

// Paths returns those of the files.
func (p *Program) Paths() []string {
	var paths []string
	for _, file := range p.Files {
		paths = append(paths, file.Path)
	}
	return paths
}

// incompleteError says what is missing from a program whose link may not have ended.
type incompleteError string

func (e incompleteError) Error() string { return string(e) }
func (incompleteError) Unwrap() error   { return wasm.ErrIncomplete }

var packageSize = regexp.MustCompile(`remote_package_size"?:\s*(\d+)`)

// Read returns the program that a .js, .mjs, .wasm or .data file is part of. It returns one with any error but ErrForeign.
// The error wraps wasm.ErrIncomplete if a file is missing, half-written or from another link.
func Read(path string, read func(path string) ([]byte, error)) (*Program, error) {
	extension := filepath.Ext(path)
	if !slices.Contains([]string{".js", ".mjs", ".wasm", ".data"}, extension) {
		return nil, ErrForeign
	}
	stem := strings.TrimSuffix(path, extension)
	module, data := File{Path: stem + ".wasm"}, File{Path: stem + ".data"}
	script, found := readScript(path, stem, read)
	p := &Program{Files: []File{script}}
	if isGlue(script.Content) && !names(script, module) {
		if p.HasGoogleTest = hasGoogleTest(embeddedModule(script.Content)); !p.HasGoogleTest {
			// It may be a bundle of tests that use a compiled library.
			return nil, ErrForeign
		}
	} else {
		module.Content, _ = read(module.Path) // a missing file is an empty one
		p.Files, p.HasGoogleTest = append(p.Files, module), hasGoogleTest(module.Content)
		if !p.HasGoogleTest && !isGlue(script.Content) {
			return nil, ErrForeign
		}
	}
	if names(script, data) {
		data.Content, _ = read(data.Path)
		p.Files = append(p.Files, data)
	}
	if !found {
		return p, incompleteError("it is missing, and " + filepath.Base(module.Path) + " cannot run without it")
	}
	return p, p.check()
}

func readScript(path, stem string, read func(string) ([]byte, error)) (script File, found bool) {
	paths := []string{stem + ".js", stem + ".mjs"}
	if slices.Contains(paths, path) {
		paths = []string{path}
	}
	for _, path := range paths {
		if content, err := read(path); err == nil {
			return File{path, content}, true
		}
	}
	return File{Path: paths[0]}, false
}

// isGlue goes by a string and a property that no level of optimization removes.
func isGlue(script []byte) bool {
	return bytes.Contains(script, []byte("WebAssembly.instantiate")) && bytes.Contains(script, []byte("Aborted("))
}

func names(script, other File) bool {
	name := filepath.Base(other.Path)
	return bytes.Contains(script.Content, []byte(name+`"`)) || bytes.Contains(script.Content, []byte(name+`'`))
}

func hasGoogleTest(module []byte) bool { return bytes.Contains(module, []byte("--gtest_list_tests")) }

// embeddedModule returns the module of a -sSINGLE_FILE build, or as much of it as is written.
func embeddedModule(script []byte) []byte {
	start := bytes.Index(script, []byte("AGFzbQEAAAA")) // a module's preamble in base64
	if start < 0 {
		return script // later versions write its bytes as they are
	}
	module, _ := base64.StdEncoding.AppendDecode(nil, script[start:]) // it stops at the closing quote
	return module
}

func (p *Program) check() error {
	script := p.Files[0].Content
	if !isGlue(script) || len(api.Transform(string(script), api.TransformOptions{}).Errors) > 0 {
		return incompleteError("the script is incomplete")
	}
	for _, file := range p.Files[1:] {
		name := filepath.Base(file.Path)
		if filepath.Ext(name) == ".wasm" {
			if _, err := wasm.Parse(file.Content); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			continue
		}
		sizes := packageSize.FindAllSubmatch(script, -1)
		if len(sizes) > 0 && !slices.ContainsFunc(sizes, func(match [][]byte) bool { return string(match[1]) == strconv.Itoa(len(file.Content)) }) {
			return incompleteError(name + " is not of the size that the script expects")
		}
	}
	return nil
}
