package mocks

import (
	"encoding/base64"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/evanw/esbuild/pkg/api"
	"go.lsp.dev/uri"

	"footlight/discovery/script/jstests"
	"footlight/discovery/sourcemap"
	"footlight/discovery/tree"
)

// splice makes a script from parts of another and new text, with a source map that leads back.
type splice struct {
	source string
	// origins has where each word or sign of the source was written, by its offset.
	origins map[int]tree.Location

	code, mappings strings.Builder
	column         int
	paths          []string
	// last is the previous segment, from which the next is counted.
	last [4]int
}

func newSplice(path, source string) *splice {
	s := &splice{source: source, origins: map[int]tree.Location{}}
	earlier, _ := sourcemap.ForFile(path, []byte(source), os.ReadFile) // with a broken map, the file's own lines serve
	at, inWord := tree.Location{Path: path, Line: 1}, false
	for offset, r := range source {
		continues := inWord
		inWord = unicode.IsLetter(r) || unicode.IsDigit(r)
		if !unicode.IsSpace(r) && (!continues || !inWord) {
			if earlier == nil {
				s.origins[offset] = at
			} else if origin, ok := earlier.Find(at.Line, at.Column); ok {
				s.origins[offset] = origin
			}
		}
		if at.Column += utf16.RuneLen(r); endsLine(r, source[offset:]) {
			at.Line, at.Column = at.Line+1, 0
		}
	}
	return s
}

func endsLine(r rune, from string) bool {
	return r == '\n' || r == '\u2028' || r == '\u2029' || r == '\r' && !strings.HasPrefix(from, "\r\n")
}

// keep adds a part of the source.
func (s *splice) keep(part jstests.Range) {
	s.add(s.source[part.Start:part.End], func(i int) { s.mark(part.Start + i) })
}

// insert adds text that stands for what is at an offset of the source.
func (s *splice) insert(text string, offset int) {
	s.mark(offset)
	s.add(text, func(int) {})
}

func (s *splice) add(text string, before func(offset int)) {
	s.code.WriteString(text)
	for i, r := range text {
		before(i)
		if s.column += utf16.RuneLen(r); endsLine(r, text[i:]) {
			s.mappings.WriteByte(';')
			s.column, s.last[0] = 0, 0
		}
	}
}

func (s *splice) mark(offset int) {
	origin, ok := s.origins[offset]
	if !ok {
		return
	}
	if !slices.Contains(s.paths, origin.Path) {
		s.paths = append(s.paths, origin.Path)
	}
	if written := s.mappings.String(); written != "" && !strings.HasSuffix(written, ";") {
		s.mappings.WriteByte(',')
	}
	segment := [4]int{s.column, slices.Index(s.paths, origin.Path), origin.Line - 1, origin.Column}
	for i, value := range segment {
		writeVLQ(&s.mappings, value-s.last[i])
	}
	s.last = segment
}

func writeVLQ(to *strings.Builder, value int) {
	const digits, bits, more = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 5, 32
	rest := value << 1
	if value < 0 {
		rest = -value<<1 | 1
	}
	for ; rest >= more; rest >>= bits {
		to.WriteByte(digits[rest%more|more])
	}
	to.WriteByte(digits[rest])
}

// String returns the script with its map.
func (s *splice) String() string {
	sources := []string{}
	for _, path := range s.paths {
		sources = append(sources, uri.File(filepath.Clean(path)).String())
	}
	document := literal(map[string]any{"version": 3, "sources": sources, "mappings": s.mappings.String()})
	return s.code.String() + "\n//# sourceMappingURL=data:application/json;base64," + base64.StdEncoding.EncodeToString([]byte(document))
}

// traceBack moves an error from a spliced script to its source, since esbuild reads no map for errors.
func traceBack(at *api.Location, path, spliced string) {
	mapped, _ := sourcemap.ForFile(path, []byte(spliced), os.ReadFile) // a script that was not spliced has none
	if mapped == nil {
		return
	}
	if origin, ok := mapped.Find(at.Line, len(utf16.Encode([]rune(at.LineText[:min(at.Column, len(at.LineText))])))); ok {
		// The line's text serves only to count the column in UTF-16, which is done.
		at.Line, at.Column, at.LineText = origin.Line, origin.Column, strings.Repeat(" ", origin.Column)
	}
}

// literal writes a plain value as JavaScript.
func literal(value any) string {
	encoded, _ := json.Marshal(value) // plain values always marshal
	return string(encoded)
}
