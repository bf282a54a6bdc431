package rusttests

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxDepth is far above how deep real code nests its brackets, and bounds the parser's recursion.
const maxDepth = 512

type tokenKind uint8

const (
	// mark is any character that is no part of another token.
	mark tokenKind = iota
	// word is an identifier, a keyword or a number.
	word
	// literal is a string, a character or a lifetime.
	literal
	// group is an opening bracket, and stands for all up to the closing one.
	group
)

// token is a range of bytes. The tokens inside a group follow it.
type token struct {
	kind       tokenKind
	start, end int32
	// next is the index of the token after this one and all that is inside it.
	next int32
}

// lexer follows https://doc.rust-lang.org/reference/tokens.html as far as is needed to tell code from what is not.
type lexer struct {
	src    string
	at     int
	tokens []token
	// open are the groups that have yet to be closed.
	open []int
	// broken is set by a string, a comment or a bracket that lacks its other end.
	broken bool
}

func lex(src string) (tokens []token, broken bool) {
	l := lexer{src: src}
	if strings.HasPrefix(src, "#!/") {
		l.skipLine()
	}
	for l.at < len(src) && len(l.open) <= maxDepth {
		l.step()
	}
	for len(l.open) > 0 {
		l.broken = true
		l.closeGroup()
	}
	return l.tokens, l.broken
}

func (l *lexer) step() {
	start, rest := l.at, l.src[l.at:]
	switch r, size := utf8.DecodeRuneInString(rest); {
	case unicode.Is(unicode.Pattern_White_Space, r):
		l.at += size
	case strings.HasPrefix(rest, "//"):
		l.skipLine()
	case strings.HasPrefix(rest, "/*"):
		l.skipComment()
	case r == '"':
		l.skipString()
		l.add(literal, start)
	case r == '\'':
		l.skipCharOrLifetime()
		l.add(literal, start)
	case isWordRune(r):
		l.add(l.skipWord(), start)
	case strings.ContainsRune("([{", r):
		l.at++
		l.open = append(l.open, len(l.tokens))
		l.add(group, start)
	case strings.ContainsRune(")]}", r):
		l.at++
		l.closeTo("([{"[strings.IndexRune(")]}", r)])
	default:
		l.at += size
		l.add(mark, start)
	}
}

func (l *lexer) add(kind tokenKind, start int) {
	l.tokens = append(l.tokens, token{kind, int32(start), int32(l.at), int32(len(l.tokens) + 1)})
}

// closeTo ends the innermost group. A brace also ends the other brackets that were left open inside its block.
func (l *lexer) closeTo(opener byte) {
	for len(l.open) > 0 {
		innermost := l.src[l.tokens[l.open[len(l.open)-1]].start]
		if innermost == opener {
			l.closeGroup()
			return
		}
		if opener != '{' {
			break
		}
		l.broken = true
		l.closeGroup()
	}
	l.broken = true
}

func (l *lexer) closeGroup() {
	last := len(l.open) - 1
	opening := &l.tokens[l.open[last]]
	opening.end, opening.next = int32(l.at), int32(len(l.tokens))
	l.open = l.open[:last]
}

func isWordRune(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}

func (l *lexer) skipWhile(wanted func(rune) bool) string {
	rest := l.src[l.at:]
	skipped := rest[:len(rest)-len(strings.TrimLeftFunc(rest, wanted))]
	l.at += len(skipped)
	return skipped
}

func (l *lexer) skipLine() { l.skipWhile(func(r rune) bool { return r != '\n' }) }

func (l *lexer) skipPrefix(prefix string) bool {
	found := strings.HasPrefix(l.src[l.at:], prefix)
	if found {
		l.at += len(prefix)
	}
	return found
}

// skipWord also takes the raw strings and raw identifiers, which begin as words do.
func (l *lexer) skipWord() tokenKind {
	if prefix := l.skipWhile(isWordRune); prefix != "r" && prefix != "br" && prefix != "cr" {
		return word
	}
	hashes := l.skipWhile(func(r rune) bool { return r == '#' })
	if !l.skipPrefix(`"`) {
		l.skipWhile(isWordRune)
		return word
	}
	_, after, closed := strings.Cut(l.src[l.at:], `"`+hashes)
	l.at, l.broken = len(l.src)-len(after), l.broken || !closed
	return literal
}

func (l *lexer) skipString() {
	for l.at++; l.at < len(l.src); l.at++ {
		if l.skipPrefix(`"`) {
			return
		}
		l.skipPrefix(`\`)
	}
	l.at, l.broken = len(l.src), true
}

func (l *lexer) skipCharOrLifetime() {
	l.at++
	escaped := l.skipPrefix(`\`)
	_, size := utf8.DecodeRuneInString(l.src[l.at:])
	if !escaped && !strings.HasPrefix(l.src[l.at+size:], "'") {
		l.skipWhile(isWordRune)
		return
	}
	l.at += size
	// The rest of an escape such as \u{1F600}.
	l.skipWhile(func(r rune) bool { return isWordRune(r) || r == '{' || r == '}' })
	l.skipPrefix("'")
}

// skipComment takes a block comment, and those that are nested in it.
func (l *lexer) skipComment() {
	for depth := 0; l.at < len(l.src); {
		switch {
		case l.skipPrefix("/*"):
			depth++
		case l.skipPrefix("*/"):
			if depth--; depth == 0 {
				return
			}
		default:
			l.at++
		}
	}
	l.broken = true
}

// cursor reads the tokens of one level: those of a file, or those directly inside a group.
type cursor struct {
	src     string
	tokens  []token
	at, end int32
}

func (c *cursor) more() bool { return c.at < c.end }

// peek returns the next token, or at the end an empty mark.
func (c *cursor) peek() token {
	if !c.more() {
		return token{next: c.at}
	}
	return c.tokens[c.at]
}

// text is that of the next token. Of a group, it is the opening bracket.
func (c *cursor) text() string {
	t := c.peek()
	if t.kind == group {
		t.end = t.start + 1
	}
	return c.src[t.start:t.end]
}

func (c *cursor) skip() string {
	text := c.text()
	c.at = c.peek().next
	return text
}

func (c *cursor) accept(text string) bool {
	found := c.text() == text
	if found {
		c.skip()
	}
	return found
}

// enter skips the next token, and returns a cursor over what is inside it.
func (c *cursor) enter() cursor {
	inside := cursor{c.src, c.tokens, c.at + 1, c.peek().next}
	c.skip()
	return inside
}

// has reports whether a word is among the tokens that are left, at any depth.
func (c *cursor) has(text string) bool {
	for at := c.at; at < c.end; at++ {
		if t := c.tokens[at]; c.src[t.start:t.end] == text {
			return true
		}
	}
	return false
}
