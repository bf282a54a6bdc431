package jstests

import (
	"regexp"
	"slices"
	"strconv"
)

// Site is a place between two statements of a function, at which more can be written.
type Site struct {
	// URL is that of the nearest ui.open before the site, or else of the first in the script.
	URL string

	draft  *Draft
	offset int
	// block and body are the indices of the { around it and of its function's, and next that of the token after it.
	block, body, next int
}

// Site returns the first place at or after an offset. It reports false outside the body of a function.
func (d *Draft) Site(offset int) (*Site, bool) {
	s := &Site{draft: d, offset: offset}
	if offset > len(d.src) {
		return nil, false
	}
	// On a function's first line, the cursor counts as in it.
	limit := lineEnd(d.src, offset)
	for i, tok := range d.list {
		if int(tok.start) > limit {
			break
		}
		if d.word(i) != "{" || tok.kind != bracket || int(tok.partner) == i || int(d.list[tok.partner].start) < offset {
			continue
		}
		ahead := int(tok.start) >= offset
		switch {
		case d.functionStart(i) > 0 && (!ahead || d.list[tok.partner].newline || d.startsTest(offset)):
			s.block, s.body = i, i
		case !ahead && slices.Contains([]string{")", "else", "try", "catch", "finally", "do"}, d.word(i-1)):
			s.block = i
		}
		if ahead && s.body == i {
			break
		}
	}
	if s.body == 0 {
		return nil, false
	}
	c := cursor{d.tokens, s.block + 1}
	for first := c.at; !c.done(); c.next() {
		if int(c.list[c.at].start) >= offset && (c.at == first || c.betweenStatements()) {
			break
		}
	}
	s.next = c.at
	s.findURL()
	return s, true
}

var testCall = regexp.MustCompile(`^\s*(?:it|test|QUnit\.test)\b`)

func (d *Draft) startsTest(offset int) bool {
	return testCall.MatchString(d.src[lineStart(d.src, offset):])
}

func (c *cursor) betweenStatements() bool {
	continues := c.is("else") || c.is("catch") || c.is("finally")
	return !continues && (c.text(c.at-1) == ";" || c.startsStatement())
}

// functionStart returns the index of the first token of the function whose body opens at an index, or 0.
// It does not count async.
func (d *Draft) functionStart(body int) int {
	const longestResultType = 6
	arrow, i := d.word(body-1) == "=>", body-1
	if arrow {
		i--
	}
	for colon := i - 1; colon > 0 && colon >= i-longestResultType && d.word(colon+1) != ")"; colon-- {
		if d.spells(colon-1, ")", ":") {
			i = colon - 1
			break
		}
	}
	if i <= 0 {
		return 0
	}
	switch start := int(d.list[i].partner); {
	case arrow:
		return start
	case d.word(i) != ")":
		return 0
	case d.word(start-1) == "function":
		return start - 1
	case d.word(start-2) == "function":
		return start - 2
	}
	return 0
}

func (s *Site) findURL() {
	d := s.draft
	for i := range d.list {
		if !d.spells(i, "ui", ".", "open", "(") || i >= s.next && s.URL != "" {
			continue
		}
		if url, _, ok := d.argument(i + 4); ok && url.Whole {
			s.URL = url.Value
		}
	}
}

// visible calls visit with the index of each token in the groups around the site, but not in other groups within them.
func (s *Site) visible(visit func(i int)) {
	for i := 0; i < len(s.draft.list); i++ {
		visit(i)
		if end := int(s.draft.list[i].partner); end > i && (i >= s.next || end < s.next) {
			i = end
		}
	}
}

// FreeName returns a name for a new variable, which neither clashes with one at the site nor hides it.
func (s *Site) FreeName(wanted string) string {
	taken := map[string]bool{}
	note := func(i int) {
		if s.draft.list[i].kind == word {
			taken[s.draft.text(i)] = true
		}
	}
	s.visible(note)
	for i := s.body; i < int(s.draft.list[s.body].partner); i++ {
		note(i)
	}
	name := wanted
	for n := 2; taken[name]; n++ {
		name = wanted + strconv.Itoa(n)
	}
	return name
}
