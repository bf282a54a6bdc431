package gotests

import "footlight/discovery/tree"

// span is a range of byte offsets in a file. Unlike go/token's positions, it is not moved by //line directives.
type span struct{ start, end int32 }

// place is a span and its file. The zero place is nowhere.
type place struct {
	file *File
	span
}

func (p place) location() tree.Location {
	if p.file == nil {
		return tree.Location{}
	}
	return p.file.positions.Location(p.file.path, p.start, p.end)
}
