package gotests

import (
	"slices"
	"sort"
	"unicode/utf16"
	"unicode/utf8"

	"footlight/discovery/tree"
)

// span is a range of byte offsets in a file. Unlike go/token's positions, it is not moved by //line directives.
type span struct{ start, end int32 }

// positions turns byte offsets into lines and UTF-16 columns, without the text and however long a line is.
type positions struct {
	lineStarts []int32
	wide       []wideRune
}

// wideRune is a character of several bytes.
type wideRune struct {
	end int32
	// surplus is by how much bytes outnumber UTF-16 units, from the start of the file to end.
	surplus int32
}

func newPositions(src []byte) positions {
	p := positions{lineStarts: []int32{0}}
	surplus := 0
	for i, r := range string(src) {
		if r == '\n' {
			p.lineStarts = append(p.lineStarts, int32(i+1))
		} else if size := utf8.RuneLen(r); size > 1 {
			surplus += size - utf16.RuneLen(r)
			p.wide = append(p.wide, wideRune{int32(i + size), int32(surplus)})
		}
	}
	return p
}

func (p positions) lineAndColumn(offset int32) (line, column int) {
	line, _ = slices.BinarySearch(p.lineStarts, offset+1)
	return line, int(p.units(offset) - p.units(p.lineStarts[line-1]))
}

// units counts the UTF-16 units before an offset.
func (p positions) units(offset int32) int32 {
	if before := sort.Search(len(p.wide), func(i int) bool { return p.wide[i].end > offset }); before > 0 {
		return offset - p.wide[before-1].surplus
	}
	return offset
}

// place is a span and its file. The zero place is nowhere.
type place struct {
	file *File
	span
}

func (p place) location() tree.Location {
	if p.file == nil {
		return tree.Location{}
	}
	l := tree.Location{Path: p.file.path}
	l.Line, l.Column = p.file.positions.lineAndColumn(p.start)
	l.EndLine, l.EndColumn = p.file.positions.lineAndColumn(p.end)
	return l
}
