package snapshot

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"footlight/discovery/script/jstests"
	"footlight/discovery/tree"
	"footlight/results"
	"footlight/results/regressor"
	"footlight/results/userfile"
)

// place names a call in a way that storing other snapshots does not disturb.
type place struct {
	Matcher string
	// Index counts the earlier calls of inline matchers.
	Index int
	// Code is the digest of all in the file but those calls' snapshots.
	Code string
	// Literal is the value of the call's own.
	Literal *string
}

// outline is a source, as the calls of inline matchers and a digest of the rest.
type outline struct {
	calls []jstests.SnapshotCall
	code  string
}

// outlineOf takes a source without its byte order mark. The matcher may be one of the user's, by any name.
func outlineOf(path, source, matcher string) (outline, error) {
	calls, err := jstests.SnapshotCalls(userfile.Shorten(path), source, func(name string) bool {
		return name == matcher || strings.Contains(name, "InlineSnapshot")
	})
	sum, from := sha256.New(), 0
	for _, call := range calls {
		if call.Start >= from {
			_, _ = io.WriteString(sum, source[from:call.Start])
			from = call.End
		}
	}
	_, _ = io.WriteString(sum, source[from:])
	return outline{calls, hex.EncodeToString(sum.Sum(nil))}, err
}

// at returns the index of the call at a position, or -1. A plug-in's source map may have no more than the line right.
func (o outline) at(matcher string, position tree.Location) int {
	var onLine []int
	for i, call := range o.calls {
		if call.Matcher == matcher && call.Line == position.Line {
			// A byte order mark may have been counted as a column.
			if shift := position.Column - call.Column; shift == 0 || shift == 1 {
				return i
			}
			onLine = append(onLine, i)
		}
	}
	if len(onLine) == 1 {
		return onLine[0]
	}
	return -1
}

// inline finds the call of the message's matcher in a stack, and returns the file, entry and location of its edit.
func (m message) inline(stack []results.Frame) (e regressor.Edit, p *place, err error) {
	for _, frame := range stack {
		if m.confine(frame.Path) != nil {
			continue
		}
		source, err := m.call.Attempt.Baselines.Source(frame.Path)
		if err != nil {
			return e, nil, err
		}
		if !strings.Contains(source, m.Matcher) {
			continue
		}
		o, err := outlineOf(frame.Path, strings.TrimPrefix(source, byteOrderMark), m.Matcher)
		if err != nil {
			return e, nil, err
		}
		if i := o.at(m.Matcher, frame.Location); i >= 0 {
			e.File, e.Location, e.Entry = frame.Path, frame.Location, fmt.Sprint(m.Matcher, " ", i)
			return e, &place{Matcher: m.Matcher, Index: i, Code: o.code, Literal: o.calls[i].Value}, nil
		}
	}
	return e, nil, fmt.Errorf("the project's files have no call of %s here whose snapshot is a plain string, or left out", m.Matcher)
}

// sameWords compares a literal with the snapshot that Vitest has made of it by taking out its indentation.
func sameWords(literal, snapshot *string) bool {
	words := func(text *string) []string {
		if text == nil {
			return nil
		}
		return strings.Fields(*text)
	}
	return (literal != nil || snapshot == nil) && slices.Equal(words(literal), words(snapshot))
}

func rewriteSource(path string, content *string, edits []detail) (*string, []bool, error) {
	made := make([]bool, len(edits))
	if content == nil {
		return nil, made, nil
	}
	source := strings.TrimPrefix(*content, byteOrderMark)
	type splice struct {
		end  int
		text string
	}
	splices, outlines := map[int]splice{}, map[string]outline{}
	for i, e := range edits {
		o, known := outlines[e.Call.Matcher]
		if !known {
			o, _ = outlineOf(path, source, e.Call.Matcher) // a file that can no longer be read has changed
			outlines[e.Call.Matcher] = o
		}
		if o.code != e.Call.Code || e.Call.Index >= len(o.calls) {
			continue
		}
		call := o.calls[e.Call.Index]
		text := call.Prefix + withLineEndsOf(source, inlineLiteral(*e.Text, call.Indentation))
		if made[i] = same(call.Value, e.Call.Literal) || source[call.Start:call.End] == text; made[i] {
			splices[call.Start] = splice{call.End, text}
		}
	}
	var out strings.Builder
	out.WriteString(strings.TrimSuffix(*content, source))
	from := 0
	for _, start := range slices.Sorted(maps.Keys(splices)) {
		out.WriteString(source[from:start] + splices[start].text)
		from = splices[start].end
	}
	return new(out.String() + source[from:]), made, nil
}

// inlineLiteral puts a text of several lines one level further in than the line of its call.
func inlineLiteral(text, indentation string) string {
	if !strings.Contains(text, "\n") {
		return template(text)
	}
	level := "  "
	if strings.Contains(indentation, "\t") {
		level = "\t"
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = indentation + level + line
		}
	}
	return template("\n" + strings.Join(lines, "\n") + "\n" + indentation)
}
