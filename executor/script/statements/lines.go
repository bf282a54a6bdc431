package statements

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf16"

	"footlight/results/coverage"
)

// Lines converts among the parser's bytes, V8's UTF-16 offsets, and the lines and UTF-16 columns of source maps.
type Lines struct {
	text  string
	units []uint16
	// byteStarts and unitStarts have where each line starts in the two.
	byteStarts, unitStarts []int
}

// NewLines indexes a script, without the byte order mark that a browser drops.
func NewLines(text string) Lines {
	l := Lines{text: strings.TrimPrefix(text, "\uFEFF"), byteStarts: []int{0}, unitStarts: []int{0}}
	for i, c := range l.text {
		l.units = utf16.AppendRune(l.units, c)
		if c == '\n' || c == '\u2028' || c == '\u2029' || c == '\r' && !strings.HasPrefix(l.text[i:], "\r\n") {
			l.byteStarts, l.unitStarts = append(l.byteStarts, i+len(string(c))), append(l.unitStarts, len(l.units))
		}
	}
	return l
}

// Position returns the place of a byte.
func (l Lines) Position(offset int) coverage.Position {
	line := sort.SearchInts(l.byteStarts, offset+1)
	return coverage.Position{Line: line, Column: len(utf16.Encode([]rune(l.text[l.byteStarts[line-1]:offset])))}
}

// Offset returns V8's offset for the code at a place, or -1 if the script has no such line.
// A map may point at a statement's indentation, which V8 counts with the code around it.
func (l Lines) Offset(at coverage.Position) int {
	if at.Line < 1 || at.Line > len(l.unitStarts) {
		return -1
	}
	offset := l.unitStarts[at.Line-1] + at.Column
	for offset < len(l.units) && (l.units[offset] == ' ' || l.units[offset] == '\t') {
		offset++
	}
	return offset
}

// LineOfLast returns the line on which a word last comes before a place, or 0.
func (l Lines) LineOfLast(word string, before coverage.Position) int {
	wanted := utf16.Encode([]rune(word))
	for start := min(l.Offset(before), len(l.units)) - len(wanted); start >= 0; start-- {
		if slices.Equal(l.units[start:start+len(wanted)], wanted) {
			return sort.SearchInts(l.unitStarts, start+1)
		}
	}
	return 0
}
