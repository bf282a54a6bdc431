package adapter

import (
	"slices"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"footlight/discovery/tree"
)

// lines converts between a text's byte offsets and the protocol's lines and UTF-16 columns.
type lines struct {
	text   string
	starts []int
}

func newLines(text string) lines {
	l := lines{text, []int{0}}
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			l.starts = append(l.starts, i+1)
		}
	}
	return l
}

// end is the offset of a line's break.
func (l lines) end(line int) int {
	if length := strings.IndexAny(l.text[l.starts[line]:], "\r\n"); length >= 0 {
		return l.starts[line] + length
	}
	return len(l.text)
}

// offset takes a position past the end of its line, or of the text, for that end.
func (l lines) offset(at protocol.Position) int {
	if int(at.Line) >= len(l.starts) {
		return len(l.text)
	}
	start, end, column := l.starts[at.Line], l.end(int(at.Line)), 0
	for i, r := range l.text[start:end] {
		if column >= int(at.Character) {
			return start + i
		}
		column += utf16.RuneLen(r)
	}
	return end
}

func (l lines) position(offset int) protocol.Position {
	line, _ := slices.BinarySearch(l.starts, offset+1)
	before := l.text[l.starts[line-1]:offset]
	return protocol.Position{Line: uint32(line - 1), Character: uint32(len(utf16.Encode([]rune(before))))}
}

func (l lines) span(start, end int) protocol.Range {
	return protocol.Range{Start: l.position(start), End: l.position(end)}
}

func (l lines) location(path string, start, end int) tree.Location {
	r := l.span(start, end)
	return tree.Location{
		Path: path, Line: int(r.Start.Line) + 1, Column: int(r.Start.Character), EndLine: int(r.End.Line) + 1, EndColumn: int(r.End.Character),
	}
}
