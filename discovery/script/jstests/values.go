package jstests

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// value is what is known of an expression without running it: one of the types below, an api, or nil for nothing.
type value any

type (
	// text is a string.
	text string
	// scalar is a number, a boolean, null or undefined, as it prints.
	scalar string
	// list is an array whose length is known.
	list []value
	// object is an object literal whose keys are all known.
	object struct {
		keys   []string
		values map[string]value
	}
	// function is a function literal, of which nothing but the extent has been read.
	function struct {
		// parameters and body are token indexes. The body ends before end.
		parameters, body, end int
		scope                 *scope
		// name is empty unless a declaration gives it.
		name string
		// read is set once the body is accounted for.
		read bool
	}
	// class is a declared class.
	class struct{ name string }
	// borrowed is what a file imports from its own project, and so may be a framework's function under a wrapper.
	borrowed struct{ name string }
)

type scope struct {
	outer *scope
	names map[string]value
	depth int
}

func (s *scope) inner() *scope { return &scope{outer: s, depth: s.depth + 1} }

func (s *scope) declare(name string, v value) {
	if s.names == nil {
		s.names = map[string]value{}
	}
	s.names[name] = v
}

// owner returns the scope that declares a name, or nil for a global.
func (s *scope) owner(name string) *scope {
	for ; s != nil; s = s.outer {
		if _, ok := s.names[name]; ok {
			break
		}
	}
	return s
}

func (s *scope) lookup(name string) value {
	owner := s.owner(name)
	if owner == nil {
		return global(name)
	}
	if v := owner.names[name]; v != nil {
		return v
	}
	return libraryNamed(name)
}

func member(of value, name string) value {
	switch of := of.(type) {
	case api:
		return of.member(name)
	case *object:
		return of.values[name]
	case borrowed:
		return borrowed{name}
	case *function:
		if name == "call" || name == "apply" {
			return invoker{of}
		}
		if name == "name" && of.name != "" {
			return text(of.name)
		}
	}
	if name == "QUnit" {
		return qunitLibrary
	}
	return nil
}

// invoker is a function's call or apply method.
type invoker struct{ *function }

func printed(v value) (string, bool) {
	switch v := v.(type) {
	case text:
		return string(v), true
	case scalar:
		return string(v), true
	}
	return "", false
}

// maxName keeps constants that repeat each other from filling memory. A longer name is left to the run.
const maxName = 4096

func join(a, b value) value {
	_, aIsText := a.(text)
	_, bIsText := b.(text)
	left, leftKnown := printed(a)
	right, rightKnown := printed(b)
	if !leftKnown || !rightKnown || !aIsText && !bIsText || len(left)+len(right) > maxName {
		return nil
	}
	return text(left + right)
}

// numeral knows the numbers that print as they are written.
func numeral(literal string) value {
	n, err := strconv.ParseFloat(literal, 64)
	if err == nil && (literal == "0" || 1e-6 <= n && n < 1<<52) && strconv.FormatFloat(n, 'f', -1, 64) == literal {
		return scalar(literal)
	}
	return nil
}

func unquote(literal string) string { return unescape(literal[1 : len(literal)-1]) }

var escape = regexp.MustCompile(`(?s)(?:\\u[[:xdigit:]]{4}|\\u\{[[:xdigit:]]+\})+|\\x[[:xdigit:]]{2}|\\[0-3][0-7]{0,2}|\\[4-7][0-7]?|\\\r\n|\\.|\r\n?`)

// unescape returns the value of the text in a string or template literal.
func unescape(raw string) string {
	raw = strings.ToValidUTF8(raw, "\uFFFD")
	if !strings.ContainsAny(raw, "\\\r") {
		return raw
	}
	return escape.ReplaceAllStringFunc(raw, func(match string) string {
		rest := match[1:]
		switch {
		case match[0] == '\r':
			return "\n"
		case strings.ContainsFunc(rest, isLineEnd):
			return ""
		case len(rest) > 1 && (rest[0] == 'u' || rest[0] == 'x'):
			return fromHex(match)
		case '0' <= rest[0] && rest[0] <= '7':
			code, _ := strconv.ParseInt(rest, 8, 32)
			return string(rune(code))
		}
		if i := slices.Index([]string{"b", "f", "n", "r", "t", "v"}, rest); i >= 0 {
			return "\b\f\n\r\t\v"[i : i+1]
		}
		return rest
	})
}

// fromHex decodes a run of escapes together, since two of them may be halves of one character.
func fromHex(escapes string) string {
	var units []uint16
	for digits := range strings.FieldsFuncSeq(escapes, func(r rune) bool { return strings.ContainsRune(`\ux{}`, r) }) {
		if code, _ := strconv.ParseInt(digits, 16, 32); code <= 0xFFFF {
			units = append(units, uint16(code))
		} else {
			units = utf16.AppendRune(units, rune(code))
		}
	}
	return string(utf16.Decode(units))
}
