// Package lines places byte offsets as editors do.
package lines

import (
	"slices"
	"sort"
	"unicode/utf16"
	"unicode/utf8"

	"footlight/discovery/tree"
)

// Index turns byte offsets into lines and UTF-16 columns, without the text and however long a line is.
type Index struct {
	lineStarts []int32
	wide       []wideRune
}

// wideRune is a character of several bytes.
type wideRune struct {
	end int32
	// surplus is by how much bytes outnumber UTF-16 units, from the start of the file to end.
	surplus int32
}

// NewIndex indexes a text of less than 2 GiB.
func NewIndex(src string) Index {
	p := Index{lineStarts: []int32{0}}
	surplus := 0
	for i, r := range src {
		if r == '\n' {
			p.lineStarts = append(p.lineStarts, int32(i+1))
		} else if size := utf8.RuneLen(r); size > 1 {
			surplus += size - utf16.RuneLen(r)
			p.wide = append(p.wide, wideRune{int32(i + size), int32(surplus)})
		}
	}
	return p
}

// Location returns the span of a file between two offsets.
func (p Index) Location(path string, start, end int32) tree.Location {
	l := tree.Location{Path: path}
	l.Line, l.Column = p.lineAndColumn(start)
	l.EndLine, l.EndColumn = p.lineAndColumn(end)
	return l
}

func (p Index) lineAndColumn(offset int32) (line, column int) {
	line, _ = slices.BinarySearch(p.lineStarts, offset+1)
	return line, int(p.units(offset) - p.units(p.lineStarts[line-1]))
}

// units counts the UTF-16 units before an offset.
func (p Index) units(offset int32) int32 {
	if before := sort.Search(len(p.wide), func(i int) bool { return p.wide[i].end > offset }); before > 0 {
		return offset - p.wide[before-1].surplus
	}
	return offset
}
