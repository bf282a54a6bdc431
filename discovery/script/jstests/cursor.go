package jstests

// cursor moves through the tokens of one group, and never past its closer.
type cursor struct {
	tokens
	at int
}

func (c *cursor) kind() tokenKind     { return c.list[c.at].kind }
func (c *cursor) peek() string        { return c.text(c.at) }
func (c *cursor) is(text string) bool { return c.peek() == text }
func (c *cursor) done() bool          { return c.kind() == closer }

// following returns the index of the token after the current token or group.
func (c *cursor) following() int {
	if c.done() {
		return c.at
	}
	return int(c.list[c.at].partner) + 1
}

// next passes over a token or a group, and returns the text of its first token.
func (c *cursor) next() string {
	text := c.peek()
	c.at = c.following()
	return text
}

func (c *cursor) eat(text string) bool {
	found := c.is(text)
	if found {
		c.next()
	}
	return found
}

// beforeWord reports whether a word follows on the same line, which makes a keyword of the likes of type and async.
func (c *cursor) beforeWord() bool {
	after := c.list[c.following()]
	return after.kind == word && !after.newline
}

// startsStatement reports whether a line break before the token stands for a semicolon.
func (c *cursor) startsStatement() bool {
	return c.list[c.at].newline && c.kind() == word && !c.is("in") && !c.is("instanceof") && c.endsOperand(c.at-1)
}

// skipExpression passes over an expression without looking into it.
func (c *cursor) skipExpression() {
	for first := c.at; !c.done() && !c.is(",") && !c.is(";") && (c.at == first || !c.startsStatement()); {
		c.next()
	}
}

// maxTypeTokens bounds the look ahead for the end of a type, which may turn out to be none.
// A bracketed part counts as one token.
const maxTypeTokens = 200

// skipAngles passes over type parameters or arguments, if that is what comes next.
func (c *cursor) skipAngles() bool {
	start, depth := c.at, 0
	for i := 0; i < maxTypeTokens && !c.done() && (depth > 0 || c.is("<")); i++ {
		switch c.next() {
		case "<":
			depth++
		case ">":
			if depth--; depth == 0 {
				return true
			}
		case ";", "&&", "||":
			depth = 0
		}
	}
	c.at = start
	return false
}

// skipType passes over a type.
func (c *cursor) skipType() {
	for range maxTypeTokens {
		c.skipAngles()
		parenthesized := c.is("(")
		switch c.next() {
		case "|", "&", "-", "typeof", "keyof", "readonly", "unique", "infer", "asserts", "new", "abstract", "import":
			continue
		}
		c.skipAngles()
		for c.is("[") && !c.list[c.at].newline {
			c.next()
		}
		switch c.peek() {
		case "|", "&", ".", "is", "extends", "?", ":":
		case "=>":
			if !parenthesized {
				return
			}
		default:
			return
		}
		c.next()
	}
}

// skipAnnotation passes over the type of a variable or a result, if it has one.
func (c *cursor) skipAnnotation() {
	if c.eat(":") {
		c.skipType()
	}
}
