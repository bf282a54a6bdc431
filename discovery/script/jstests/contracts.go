package jstests

// addContract lists a contract as a suite, with a test for each class that is written as a name.
// The cursor is at the call's arguments, and the callee began at the token first.
func (r *reader) addContract(callee api, title value, c cursor, first int) {
	r.hasTests = true
	name, named := title.(text)
	suite := r.add(entry{
		name: string(name), of: callee.of, suite: true, span: span{r.list[first].start, r.list[r.at-1].end},
	}, r.enclosing, named && len(name) <= maxName)
	if suite == inUnknown {
		return
	}
	c.at++
	c.skipItem()
	if !c.is("[") || c.text(c.following()) != "," {
		r.entries[suite].open = true
		return
	}
	for c.at++; !c.done(); c.skipItem() {
		start := c.at
		for (c.kind() == word || c.kind() == property) && c.text(c.at+1) == "." {
			c.at += 2
		}
		isName := c.kind() == word || c.kind() == property
		if after := c.text(c.at + 1); isName && (after == "," || after == "]") {
			r.add(entry{name: c.peek(), of: callee.of, span: span{c.list[start].start, c.list[c.at].end}}, suite, true)
		} else {
			r.entries[suite].open = true
		}
	}
}

// skipItem moves past the next comma of a list, or to its end.
func (c *cursor) skipItem() {
	for !c.done() && !c.eat(",") {
		c.next()
	}
}
