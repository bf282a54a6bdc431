package jstests

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	closer   tokenKind = iota // ends a group
	bracket                   // opens (…), […], {…}, or a whole script
	template                  // opens a group of chunks and {…}
	element                   // opens a JSX element, as a group of its {…}
	chunk                     // the text of a template between two substitutions
	word                      // a name or a keyword
	property                  // a word after a dot
	number
	quoted
	unfinished // a string that its line does not close
	pattern
	operator
)

type token struct {
	start, end int32
	// partner is the token at the other end of a group, and any other token's own index.
	partner int32
	kind    tokenKind
	// newline is set on the first token of a line.
	newline bool
}

// tokens is a source as nested groups of tokens, each of which can be passed over in one step.
type tokens struct {
	src  string
	list []token
}

func (t *tokens) text(i int) string { return t.src[t.list[i].start:t.list[i].end] }

// endsOperand reports whether an operator may follow the token, which makes a slash a division and a < no JSX.
func (t *tokens) endsOperand(i int) bool {
	tok, text := t.list[i], t.text(i)
	switch tok.kind {
	case word:
		switch text {
		case "return", "typeof", "instanceof", "in", "of", "new", "delete", "void", "throw", "case", "default", "do", "else", "yield", "await":
			return false
		}
	case closer:
		if text == ")" && t.list[tok.partner-1].kind == word {
			head := t.text(int(tok.partner) - 1)
			return head != "if" && head != "while" && head != "for" && head != "with"
		}
	case operator:
		// After an operand, ! is TypeScript's assertion that it is not null.
		return text == "++" || text == "--" ||
			text == "!" && !tok.newline && t.list[i-1].kind != operator && t.text(i-1) != "}" && t.endsOperand(i-1)
	case bracket:
		return false
	}
	return true
}

// problem is why a source cannot be read.
type problem struct {
	offset  int
	message string
	// final is set for a limit, which no other reading of the text would get past.
	final bool
}

type scanner struct {
	tokens
	dialect
	at, depth int
	newline   bool
	// rereading is how many more bytes may be scanned again after a < or a slash that turned out to be an operator.
	rereading int
	// lenient goes on past a string that is not closed and a bracket that does not match, as in code being typed.
	lenient bool
}

func newScanner(path, src string) *scanner {
	const usualTokenBytes, rereads = 4, 16
	return &scanner{tokens: tokens{src, make([]token, 0, len(src)/usualTokenBytes)}, dialect: dialectOf(path), rereading: rereads * len(src)}
}

// script adds the code from start to end as one group.
func (s *scanner) script(start, end int) *problem {
	whole := s.src
	defer func() { s.src = whole }()
	s.src, s.at = whole[:end], start
	return s.group(bracket, 0, func() *problem {
		if s.sees("#!") {
			s.skipLine()
		}
		return s.code(0)
	})
}

func (s *scanner) sees(text string) bool { return strings.HasPrefix(s.src[s.at:], text) }

func (s *scanner) emit(kind tokenKind, end int) {
	s.list = append(s.list, token{int32(s.at), int32(end), int32(len(s.list)), kind, s.newline})
	s.at, s.newline = end, false
}

// group scans an opener, the content and a closer. The two are of the given width.
func (s *scanner) group(kind tokenKind, width int, content func() *problem) *problem {
	if s.depth > maxNesting {
		return tooDeep(s.at)
	}
	first, start := len(s.list), s.at
	s.emit(kind, s.at+width)
	s.depth++
	p := content()
	s.depth--
	if p != nil {
		return p
	}
	if s.at+width > len(s.src) {
		return &problem{offset: start, message: s.text(first) + " is never closed"}
	}
	last := len(s.list)
	s.emit(closer, s.at+width)
	s.list[first].partner, s.list[last].partner = int32(last), int32(first)
	return nil
}

func (s *scanner) brackets(closing byte) *problem {
	return s.group(bracket, 1, func() *problem { return s.code(closing) })
}

// code scans up to a closing bracket, or the end of the source.
func (s *scanner) code(closing byte) (p *problem) {
	for p == nil {
		if p = s.skipSpace(); p != nil || s.at == len(s.src) {
			break
		}
		switch c := s.src[s.at]; c {
		case '(', '[', '{':
			p = s.brackets(")]}"[strings.IndexByte("([{", c)])
		case ')', ']', '}':
			if c == closing || s.lenient && closing != 0 {
				return nil
			}
			if !s.lenient {
				return &problem{offset: s.at, message: "unexpected " + string(c)}
			}
			s.operator()
		case '"', '\'':
			p = s.quoted(c)
		case '`':
			p = s.group(template, 1, s.template)
		case '/':
			s.slash()
		case '<':
			p = s.less()
		default:
			s.plain(c)
		}
	}
	return p
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029' }

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

func (s *scanner) skipLine() {
	if length := strings.IndexFunc(s.src[s.at:], isLineEnd); length >= 0 {
		s.at += length
	} else {
		s.at = len(s.src)
	}
}

func (s *scanner) skipSpace() *problem {
	for s.at < len(s.src) {
		switch r, size := utf8.DecodeRuneInString(s.src[s.at:]); {
		case isSpace(r):
			s.at, s.newline = s.at+size, s.newline || isLineEnd(r)
		case r == '/' && s.sees("/*"):
			comment, _, closed := strings.Cut(s.src[s.at+2:], "*/")
			if !closed {
				return &problem{offset: s.at, message: "this comment is never closed"}
			}
			s.at, s.newline = s.at+len("/**/")+len(comment), s.newline || strings.ContainsFunc(comment, isLineEnd)
		case r == '/' && s.sees("//"), r == '<' && s.sees("<!--"), r == '-' && s.newline && s.sees("-->"):
			s.skipLine()
		default:
			return nil
		}
	}
	return nil
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func inWord(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '$' || r == '#' || r == '\\' ||
		r >= utf8.RuneSelf && !isSpace(r)
}

// wordEnd returns where the word that starts at an offset ends.
func wordEnd(src string, start int) int {
	for i, r := range src[start:] {
		if !inWord(r) {
			return start + i
		}
	}
	return len(src)
}

// plain scans a word, a number or an operator.
func (s *scanner) plain(c byte) {
	end := wordEnd(s.src, s.at)
	switch previous := s.text(len(s.list) - 1); {
	case end == s.at:
		s.operator()
	case isDigit(c):
		if strings.HasPrefix(s.src[end:], ".") {
			end = wordEnd(s.src, end+1)
		}
		s.emit(number, end)
	case previous == "." || previous == "?.":
		s.emit(property, end)
	default:
		s.emit(word, end)
	}
}

// operator leaves each < and > on its own, since they may be the brackets of types.
func (s *scanner) operator() {
	c, end := s.src[s.at], s.at+1
	switch {
	case s.sees("..."):
		end += 2
	case s.sees("=>"), s.sees("?.") && (end+1 == len(s.src) || !isDigit(s.src[end+1])):
		end++
	case strings.IndexByte("+-*/%&|^?=!", c) >= 0:
		if end < len(s.src) && s.src[end] == c && c != '!' {
			end++
		}
		for end < len(s.src) && s.src[end] == '=' {
			end++
		}
	}
	s.emit(operator, end)
}

func (s *scanner) quoted(quote byte) *problem {
	i := s.at + 1
	for ; i < len(s.src) && s.src[i] != '\n' && s.src[i] != '\r'; i++ {
		switch s.src[i] {
		case quote:
			s.emit(quoted, i+1)
			return nil
		case '\\':
			if i++; strings.HasPrefix(s.src[i:], "\r\n") {
				i++
			}
		}
	}
	if s.lenient {
		s.emit(unfinished, min(i, len(s.src)))
		return nil
	}
	return &problem{offset: s.at, message: "this string is never closed"}
}

func (s *scanner) template() *problem {
	for i := s.at; i < len(s.src); i++ {
		switch c := s.src[i]; {
		case c == '\\':
			i++
		case c == '`':
			s.emit(chunk, i)
			return nil
		case c == '$' && strings.HasPrefix(s.src[i:], "${"):
			s.emit(chunk, i)
			s.at++
			if p := s.brackets('}'); p != nil {
				return p
			}
			i = s.at - 1
		}
	}
	s.at = len(s.src)
	return nil
}

// expectsOperand takes a closing brace for the end of a block, since nobody divides or compares an object literal.
func (s *scanner) expectsOperand() bool {
	last := len(s.list) - 1
	return s.text(last) == "}" || !s.endsOperand(last)
}

func (s *scanner) slash() {
	if s.rereading > 0 && s.expectsOperand() {
		i, inClass := s.at+1, false
		for ; i < len(s.src) && s.src[i] != '\n'; i++ {
			switch c := s.src[i]; {
			case c == '\\':
				i++
			case c == '[' || c == ']':
				inClass = c == '['
			case c == '/' && !inClass:
				s.emit(pattern, wordEnd(s.src, i+1))
				return
			}
		}
		s.rereading -= i - s.at
	}
	s.operator()
}
