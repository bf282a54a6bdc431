// Package wasm reads compiled WebAssembly modules without running them.
// The format is specified at https://webassembly.github.io/spec/core/binary/modules.html.
package wasm

import (
	"bytes"
	"errors"
	"fmt"
)

// ErrIncomplete means that the bytes are only the beginning of a module, as in a file that is still being written.
var ErrIncomplete = errors.New("the WebAssembly module is incomplete")

const preamble = "\x00asm\x01\x00\x00\x00"

// The ids of the sections that are read here.
const (
	customSection   = 0
	importSection   = 2
	functionSection = 3
	codeSection     = 10
	dataSection     = 11
)

// Module is a whole WebAssembly module.
type Module struct {
	// Bytes is the module's file.
	Bytes []byte

	sections map[byte]reader
	custom   map[string]reader
}

// Parse splits a module into its sections, and keeps data. It does not validate the code.
func Parse(data []byte) (*Module, error) {
	if !bytes.HasPrefix(data, []byte(preamble)) {
		if bytes.HasPrefix([]byte(preamble), bytes.TrimRight(data, "\x00")) {
			return nil, ErrIncomplete
		}
		return nil, errors.New("not a WebAssembly module")
	}
	m := &Module{Bytes: data, sections: map[byte]reader{}, custom: map[string]reader{}}
	for r := (reader{data: data, at: len(preamble)}); r.more(); {
		id, section := r.byte(), r.sized()
		if id == customSection {
			// A writer that sizes its file first leaves zeros, which read as a custom section that lacks a name.
			name := section.name()
			m.custom[name] = section
		} else {
			m.sections[id] = section
		}
		if r.failed || section.failed {
			return nil, ErrIncomplete
		}
	}
	if m.endsEarly() {
		return nil, ErrIncomplete
	}
	return m, nil
}

// endsEarly reports whether the module was cut off between two sections.
func (m *Module) endsEarly() bool {
	_, hasFunctions := m.sections[functionSection]
	_, hasCode := m.sections[codeSection]
	_, hasData := m.sections[dataSection]
	// The format has no end mark, but every program has code, and every Go program has data after it.
	return !hasFunctions || !hasCode || !hasData && m.importsGoRuntime()
}

func (m *Module) importsGoRuntime() bool {
	r := m.sections[importSection]
	return r.number() > 0 && r.name() == "gojs"
}

// GoVersion returns the version of Go that built the module, such as "go1.26.8", or "" if it names none.
func (m *Module) GoVersion() string {
	version, _ := m.Language("Go")
	return version
}

// Language reports whether the module names a language among its producers, and with which version.
func (m *Module) Language(wanted string) (version string, named bool) {
	r := m.custom["producers"]
	for range r.vector() {
		field := r.name()
		for range r.vector() {
			if name, version := r.name(), r.name(); field == "language" && name == wanted {
				return version, true
			}
		}
	}
	return "", false
}

func malformed(section string) error {
	return fmt.Errorf("the module's %s section is malformed", section)
}
