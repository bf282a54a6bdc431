package wasm

import (
	"bytes"
	"debug/gosym"
	"encoding/binary"
	"errors"
	"fmt"
)

const (
	// maxMemory bounds the initial memory, which a few bytes of a module can make 4 GiB long.
	maxMemory = 1 << 30
	// lineTableMagic begins the table of functions and lines that Go's runtime has had since 1.20:
	// its version, padding, and the sizes of an instruction and a pointer.
	lineTableMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"
	// Go's program counter is a function's number, counted from firstFunction, above blockBits for the place in it.
	firstFunction = 0x1000
	blockBits     = 16
)

// GoProgram is what Go's linker has recorded in a module. Stripping removes none of it.
type GoProgram struct {
	// Memory is the linear memory as the program starts, up to the end of its data.
	Memory []byte
	// Functions are those of the code section, in order.
	Functions []GoFunction
}

// GoFunction is a function of a Go program. Those that the linker makes itself have no name.
type GoFunction struct {
	// Name is the symbol, such as "net/http.(*Client).Do".
	Name string
	File string
	Line int
	// Start and End are the offsets of its code in the module.
	Start, End int
}

// GoProgram reads the functions and the data of a module that Go built.
func (m *Module) GoProgram() (*GoProgram, error) {
	memory, err := m.memory()
	if err != nil {
		return nil, err
	}
	p := &GoProgram{Memory: memory}
	code := m.sections[codeSection]
	for range code.vector() {
		body := code.sized()
		p.Functions = append(p.Functions, GoFunction{Start: body.at, End: len(body.data)})
	}
	if code.failed {
		return nil, malformed("code")
	}
	table, raw := findLineTable(memory, len(p.Functions))
	if table == nil {
		return nil, errors.New("the module was not built by Go 1.21 or later")
	}
	// Older versions of Go put whole program counters in the table, and newer ones only the functions' numbers.
	shift := 0
	if table.Funcs[1].Entry >= 1<<blockBits {
		shift = blockBits
	}
	for entry, fn := range table.Funcs {
		if i := fn.Entry>>shift - firstFunction; i < uint64(len(p.Functions)) {
			f := &p.Functions[i]
			f.Name, f.Line = fn.Name, declarationLine(raw, entry)
			f.File, _, _ = table.PCToLine(fn.Entry)
		}
	}
	return p, nil
}

// FunctionAt returns the function that begins at a program counter.
func (p *GoProgram) FunctionAt(pc uint64) (GoFunction, bool) {
	i := pc>>blockBits - firstFunction
	if pc%(1<<blockBits) != 0 || i >= uint64(len(p.Functions)) {
		return GoFunction{}, false
	}
	return p.Functions[i], true
}

// memory lays out the data segments. Go's are all active, each at a constant address.
func (m *Module) memory() ([]byte, error) {
	const activeSegment, i32Const, end = 0, 0x41, 0x0b
	type segment struct {
		address uint64
		data    []byte
	}
	var segments []segment
	var size uint64
	r := m.sections[dataSection]
	for range r.vector() {
		mode, opcode, address, last, data := r.number(), r.byte(), r.number(), r.byte(), r.sized()
		if r.failed || mode != activeSegment || opcode != i32Const || last != end {
			return nil, malformed("data")
		}
		if size = max(size, address, address+uint64(len(data.rest()))); size > maxMemory {
			return nil, fmt.Errorf("the module has more than %d MiB of data", maxMemory>>20)
		}
		segments = append(segments, segment{address, data.rest()})
	}
	memory := make([]byte, size)
	for _, s := range segments {
		copy(memory[s.address:], s.data)
	}
	return memory, nil
}

// findLineTable searches for the table, as no section points to it. A program's own data may hold the magic too.
func findLineTable(memory []byte, functions int) (table *gosym.Table, raw []byte) {
	for {
		i := bytes.Index(memory, []byte(lineTableMagic))
		if i < 0 {
			return nil, nil
		}
		candidate := memory[i:]
		memory = candidate[len(lineTableMagic):]
		// debug/gosym allocates by these counts without checking them.
		var counts struct{ Functions, Files uint64 }
		if _, err := binary.Decode(memory, binary.LittleEndian, &counts); err != nil ||
			counts.Functions > uint64(functions) || counts.Functions < uint64(functions)/2 || counts.Files > uint64(len(memory)) {
			continue
		}
		if table, err := gosym.NewTable(nil, gosym.NewLineTable(candidate, 0)); err == nil && len(table.Funcs) > 1 {
			return table, candidate
		}
	}
}

// declarationLine reads what debug/gosym leaves out: it has the lines of instructions only, and a function's
// first may be anywhere in its body. The layouts are those of pcHeader, functab and _func in Go's runtime.
func declarationLine(table []byte, entry int) int {
	const pclnOffset, entrySize, funcOffset, startLine = 64, 8, 4, 36
	load := func(at uint64) uint64 {
		if at+4 > uint64(len(table)) {
			return 0
		}
		return uint64(binary.LittleEndian.Uint32(table[at:]))
	}
	entries := load(pclnOffset)
	return int(load(entries + load(entries+uint64(entry)*entrySize+funcOffset) + startLine))
}
