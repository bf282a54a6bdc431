package jstests

import "strings"

// less scans what starts with a <. Where an operand is due, that is a JSX element if it reads as one,
// and otherwise the parameters of a generic function.
func (s *scanner) less() *problem {
	if s.jsx && s.rereading > 0 && s.expectsOperand() && (s.at == 0 || s.src[s.at-1] != '<') {
		count, start, newline := len(s.list), s.at, s.newline
		p := s.group(element, 0, s.element)
		if p == nil || p.final {
			return p
		}
		s.rereading -= s.at - start
		s.list, s.at, s.newline = s.list[:count], start, newline
	}
	s.operator()
	return nil
}

func (s *scanner) notJSX() *problem { return &problem{offset: s.at, message: "malformed JSX"} }

func (s *scanner) element() *problem {
	s.at++
	for {
		if p := s.skipSpace(); p != nil {
			return p
		}
		var p *problem
		switch end := wordEnd(s.src, s.at); {
		case end > s.at:
			s.at = end
		case s.sees("/"):
			return s.skipPast(">")
		case s.sees(">"):
			s.at++
			return s.children()
		case s.sees("{"):
			p = s.brackets('}')
		case s.sees(`"`), s.sees("'"):
			s.at++
			p = s.skipPast(s.src[s.at-1 : s.at])
		case s.sees("<") && s.src[s.at-1] == '=':
			p = s.group(element, 0, s.element)
		case s.sees("<") && s.typed:
			p = s.typeArguments()
		case s.sees("="), s.sees("."), s.sees("-"), s.sees(":"):
			s.at++
		default:
			p = s.notJSX()
		}
		if p != nil {
			return p
		}
	}
}

func (s *scanner) children() *problem {
	for ; s.at < len(s.src); s.at++ {
		var p *problem
		switch s.src[s.at] {
		case '{':
			p = s.brackets('}')
		case '<':
			if strings.HasPrefix(strings.TrimLeftFunc(s.src[s.at+1:], isSpace), "/") && !s.sees("</*") {
				return s.skipPast(">")
			}
			p = s.group(element, 0, s.element)
		case '>', '}':
			if s.typed { // TypeScript forbids them in text, so this is a type such as <T>(x: T) => T
				return s.notJSX()
			}
			continue
		default:
			continue
		}
		if p != nil {
			return p
		}
		s.at--
	}
	return s.notJSX()
}

// typeArguments passes over those of an element, as in <List<Item> />.
func (s *scanner) typeArguments() *problem {
	for depth := 0; s.at < len(s.src); s.at++ {
		if s.sees("<") {
			depth++
		} else if s.sees(">") && s.src[s.at-1] != '=' {
			if depth--; depth == 0 {
				return s.skipPast(">")
			}
		}
	}
	return s.notJSX()
}

func (s *scanner) skipPast(text string) *problem {
	length := strings.Index(s.src[s.at:], text)
	if length < 0 {
		s.at = len(s.src)
		return s.notJSX()
	}
	s.at += length + len(text)
	return nil
}
