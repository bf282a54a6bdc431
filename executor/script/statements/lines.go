package statements

import (
	"sort"
	"strings"
	"unicode/utf16"

	"footlight/results/coverage"
)

// Lines converts among the parser's bytes, V8's UTF-16 offsets, and the lines and UTF-16 columns of source maps.
type Lines struct {
	text string
	// bytes and units have the start of each line.
	bytes, units []int
}

// NewLines indexes a script, without the byte order mark that a browser drops.
func NewLines(text string) Lines {
	l := Lines{text: strings.TrimPrefix(text, "\uFEFF"), bytes: []int{0}, units: []int{0}}
	units := 0
	for i, c := range l.text {
		units += utf16.RuneLen(c)
		if c == '\n' || c == '\u2028' || c == '\u2029' || c == '\r' && !strings.HasPrefix(l.text[i:], "\r\n") {
			l.bytes, l.units = append(l.bytes, i+len(string(c))), append(l.units, units)
		}
	}
	return l
}

// Position returns the place of a byte.
func (l Lines) Position(offset int) coverage.Position {
	line := sort.SearchInts(l.bytes, offset+1)
	return coverage.Position{Line: line, Column: len(utf16.Encode([]rune(l.text[l.bytes[line-1]:offset])))}
}

// Offset returns V8's offset for a place, or -1 if the script has no such line.
func (l Lines) Offset(at coverage.Position) int {
	if at.Line < 1 || at.Line > len(l.units) {
		return -1
	}
	return l.units[at.Line-1] + at.Column
}
