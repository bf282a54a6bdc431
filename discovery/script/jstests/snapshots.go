package jstests

import (
	"fmt"
)

// SnapshotCall is a call of a matcher whose snapshot is one of its arguments.
type SnapshotCall struct {
	Matcher string
	// Line and Column are those of the matcher's name, as a source map counts. Indentation is that line's.
	Line, Column int
	Indentation  string
	// Start and End are the offsets of the snapshot, or of the place for one. Prefix goes before a new literal there.
	Start, End int
	Prefix     string
	// Value is nil unless there is a literal.
	Value *string
}

func scan(path, src string) (*Draft, error) {
	if len(src) > MaxSize {
		return nil, fmt.Errorf("%s is larger than %d MiB, which is the limit", path, MaxSize>>20)
	}
	s := newScanner(path, src)
	if p := s.script(0, len(src)); p != nil {
		return nil, p.in(path, src)
	}
	return &Draft{s.tokens, path}, nil
}

// SnapshotCalls returns the calls of the chosen matchers, but for those whose snapshot is computed.
func SnapshotCalls(path, src string, chosen func(matcher string) bool) ([]SnapshotCall, error) {
	d, err := scan(path, src)
	if err != nil {
		return nil, err
	}
	var calls []SnapshotCall
	var offsets []int32
	for i, tok := range d.list {
		if tok.kind != property || !chosen(d.text(i)) {
			continue
		}
		c := cursor{d.tokens, i + 1}
		if c.skipAngles(); !c.is("(") {
			continue
		}
		if call, ok := d.snapshotIn(c.at); ok {
			call.Matcher, call.Indentation = d.text(i), indentAt(src, int(tok.start))
			calls, offsets = append(calls, call), append(offsets, tok.start)
		}
	}
	for i, p := range locate(src, offsets) {
		calls[i].Line, calls[i].Column = int(p.mapped.line), int(p.mapped.column)
	}
	return calls, nil
}

// snapshotIn reads the arguments (properties?, snapshot?, hint?) that open at an index.
func (d *Draft) snapshotIn(open int) (call SnapshotCall, ok bool) {
	closing := int(d.list[d.list[open].partner].start)
	c := cursor{d.tokens, open + 1}
	if c.done() {
		return SnapshotCall{Start: closing, End: closing}, true
	}
	if call, ok = d.snapshotLiteral(c.at); ok {
		return call, true
	}
	for !c.done() && !c.is(",") {
		c.next()
	}
	afterProperties := int(d.list[c.at-1].end)
	if c.eat(","); !c.done() {
		if call, ok = d.snapshotLiteral(c.at); !ok {
			return call, false
		}
		c.skipItem()
	}
	if call.Start, call.Prefix = afterProperties, ", "; c.done() {
		call.End = closing
	}
	return call, true
}

// snapshotLiteral takes a string that is a whole argument. It may have a tag.
func (d *Draft) snapshotLiteral(i int) (SnapshotCall, bool) {
	if d.list[i].kind == word && d.list[i+1].kind == template {
		i++
	}
	l, next, ok := d.argument(i)
	return SnapshotCall{Start: l.Start - 1, End: l.End + 1, Value: &l.Value}, ok && (d.word(next) == "," || d.word(next) == ")")
}

// Exports reads a script that only assigns strings to members of exports, as a snapshot file does.
func Exports(path, src string) (map[string]string, error) {
	d, err := scan(path, src)
	if err != nil {
		return nil, err
	}
	exports := map[string]string{}
	for c := (cursor{d.tokens, 1}); !c.done(); c.eat(";") {
		key, afterKey, hasKey := d.argument(c.at + 2)
		value, next, hasValue := d.argument(afterKey + 2)
		if !hasKey || !hasValue || !d.spells(c.at, "exports", "[") || !d.spells(afterKey, "]", "=") {
			p := problem{offset: int(d.list[c.at].start), message: "this is not of the form exports[`name`] = `text`"}
			return nil, p.in(path, src)
		}
		exports[key.Value], c.at = value.Value, next
	}
	return exports, nil
}
