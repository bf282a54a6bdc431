package gtest

import (
	"bytes"
	"regexp"

	"footlight/discovery/tree"
)

// Source is where a file defines its tests. Only the program knows which of them were compiled.
type Source struct {
	// spans has several places for a name that the branches of an #if both define.
	spans map[[2]string][]tree.Location
}

var (
	// notCode matches a comment, a string, a character, a number (which may hold quotes), or the start of a raw string.
	notCode = regexp.MustCompile(`//.*|(?s:/\*.*?(?:\*/|$))|\b(?:u8|[uUL])?R"([^\s()\\]{0,16})\(|"(?:[^"\\\n]|\\(?s:.))*"|\b\d[\w']*|'(?:[^'\\\n]|\\.)*'`)
	// testOrBrace also takes a project's own macros, which wrap GoogleTest's.
	testOrBrace = regexp.MustCompile(`\b\w*TEST\w*\s*\(\s*(\w+)\s*,\s*(\w+)\s*\)\s*\{|[{}]`)
)

// Scan finds each macro that has a fixture, a method and a body.
func Scan(path string, text []byte) Source {
	code := codeOf(text)
	source := Source{spans: map[[2]string][]tree.Location{}}
	line, counted := 1, 0
	lineAt := func(offset int) int {
		line, counted = line+bytes.Count(code[counted:offset], []byte("\n")), offset
		return line
	}
	var open *tree.Location
	depth := 0
	for _, match := range testOrBrace.FindAllSubmatchIndex(code, -1) {
		switch {
		case match[2] >= 0:
			// Tests do not nest, so one that is being typed ends where the next begins.
			name := [2]string{string(code[match[2]:match[3]]), string(code[match[4]:match[5]])}
			source.spans[name] = append(source.spans[name], tree.Location{Path: path, Line: lineAt(match[0])})
			open, depth = &source.spans[name][len(source.spans[name])-1], 1
		case code[match[0]] == '{':
			depth++
		default:
			if depth--; depth == 0 && open != nil {
				open.EndLine = lineAt(match[0])
				open.EndColumn = match[1] - bytes.LastIndexByte(code[:match[1]], '\n') - 1
				open = nil
			}
		}
	}
	return source
}

// codeOf turns comments and literals into spaces, one for each character, and keeps the lines.
func codeOf(text []byte) []byte {
	code := make([]byte, 0, len(text))
	for {
		match := notCode.FindSubmatchIndex(text)
		if match == nil {
			return append(code, text...)
		}
		end := match[1]
		if match[2] >= 0 {
			_, after, _ := bytes.Cut(text[end:], []byte(")"+string(text[match[2]:match[3]])+`"`))
			end = len(text) - len(after)
		}
		code = append(code, text[:match[0]]...)
		code = append(code, bytes.Map(blank, text[match[0]:end])...)
		text = text[end:]
	}
}

func blank(r rune) rune {
	if r == '\n' {
		return r
	}
	return ' '
}

// Find returns the definition of a test that is nearest to the line which its program has recorded.
func (s Source) Find(name Name, line int) (found tree.Location, ok bool) {
	distance := func(l tree.Location) int { return max(l.Line-line, line-l.Line) }
	for _, span := range s.spans[[2]string{name.Fixture, name.Method}] {
		if !ok || distance(span) < distance(found) {
			found, ok = span, true
		}
	}
	return found, ok
}
