package jstests

import (
	"slices"
	"unicode/utf16"

	"footlight/discovery/sourcemap"
	"footlight/discovery/tree"
)

// span is a range of byte offsets.
type span struct{ start, end int32 }

// position has a line from 1 and a UTF-16 column from 0.
type position struct{ line, column int32 }

// point is one offset, counted in two ways: U+2028 and U+2029 end a line in a source map, but not in an editor.
type point struct {
	offset         int32
	editor, mapped position
}

// points are sorted by offset.
type points []point

// locate counts lines and columns for all the offsets in one pass over the source.
func locate(src string, offsets []int32) points {
	slices.Sort(offsets)
	offsets = slices.Compact(offsets)
	all := make(points, len(offsets))
	p := point{editor: position{line: 1}, mapped: position{line: 1}}
	for i, offset := range offsets {
		for at, r := range src[p.offset:offset] {
			at += int(p.offset)
			width := int32(utf16.RuneLen(r))
			p.editor.column += width
			p.mapped.column += width
			if !isLineEnd(r) || r == '\r' && at+1 < len(src) && src[at+1] == '\n' {
				continue
			}
			p.mapped = position{line: p.mapped.line + 1}
			if r == '\n' || r == '\r' {
				p.editor = position{line: p.editor.line + 1}
			}
		}
		p.offset = offset
		all[i] = p
	}
	return all
}

func (all points) at(offset int32) point {
	i, _ := slices.BinarySearchFunc(all, offset, func(p point, offset int32) int { return int(p.offset - offset) })
	return all[i]
}

// location is in the original source where the map has one, and otherwise in the file itself.
func (f *File) location(s span, m *sourcemap.Map) tree.Location {
	start, end := f.points.at(s.start), f.points.at(s.end)
	if m != nil {
		if original, ok := mapSpan(m, start.mapped, end.mapped); ok {
			return original
		}
	}
	return tree.Location{
		Path: f.path,
		Line: int(start.editor.line), Column: int(start.editor.column),
		EndLine: int(end.editor.line), EndColumn: int(end.editor.column),
	}
}

func mapSpan(m *sourcemap.Map, start, end position) (tree.Location, bool) {
	l, ok := m.Find(int(start.line), int(start.column))
	l.EndLine, l.EndColumn = l.Line, l.Column
	last, _ := m.Find(int(end.line), int(end.column)-1)
	if last.Path == l.Path && (last.Line > l.Line || last.Line == l.Line && last.Column > l.Column) {
		l.EndLine, l.EndColumn = last.Line, last.Column+1
		// Of a closing }), most tools map only the brace.
		if brace, _ := m.Find(int(end.line), int(end.column)-2); brace == last {
			l.EndColumn++
		}
	}
	return l, ok
}
