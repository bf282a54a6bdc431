package wasm

import (
	"encoding/binary"
	"iter"
)

// reader decodes a part of a module. After a bad read it is failed, and all reads give zero values.
type reader struct {
	// data starts where the module does and ends where the part does, so at is an offset in the module.
	data   []byte
	at     int
	failed bool
}

func (r *reader) more() bool {
	return !r.failed && r.at < len(r.data)
}

func (r *reader) rest() []byte {
	return r.data[r.at:]
}

func (r *reader) byte() byte {
	if !r.more() {
		r.failed = true
		return 0
	}
	r.at++
	return r.data[r.at-1]
}

// number reads an unsigned LEB128 number, or a signed one that is not negative.
func (r *reader) number() uint64 {
	n, size := binary.Uvarint(r.rest())
	if r.failed || size <= 0 {
		r.failed = true
		return 0
	}
	r.at += size
	return n
}

// sized reads a length, and returns a reader of that many bytes.
func (r *reader) sized() reader {
	size := r.number()
	if r.failed || size > uint64(len(r.rest())) {
		r.failed = true
		return reader{failed: true}
	}
	start := r.at
	r.at += int(size)
	return reader{data: r.data[:r.at], at: start}
}

func (r *reader) name() string {
	text := r.sized()
	return string(text.rest())
}

// vector reads a count, and yields once for each element, which the caller reads.
func (r *reader) vector() iter.Seq[int] {
	return func(yield func(int) bool) {
		count := r.number()
		for i := 0; uint64(i) < count && !r.failed; i++ {
			if !yield(i) {
				return
			}
		}
	}
}
