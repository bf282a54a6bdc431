package view

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"footlight/executor/browser"
	"footlight/executor/objectmap/recognition"
)

// A sheet is the sketches of one frame, and of those that were inserted into it.
type sheet struct {
	sketches []recognition.Properties
	places   []place
}

// insert puts a frame's sheet after its owner. A frame whose owner is hidden shows nothing.
func (s *sheet) insert(inner sheet, owner browser.Element) {
	at := indexOf(s.places, owner)
	if at < 0 {
		return
	}
	for i := range inner.places {
		inner.places[i].depth += s.places[at].depth + 1
	}
	s.sketches = slices.Insert(s.sketches, at+1, inner.sketches...)
	s.places = slices.Insert(s.places, at+1, inner.places...)
}

// A packedSheet is what testpage/src/agent/survey.ts sends: lines of fields between tabs, less the empty ones at
// the end. That is several times quicker to send and to read than an object for each element.
type packedSheet struct {
	// Kinds has a line for each set of tag, role, type and classes, which many elements share.
	Kinds string `json:"kinds"`
	// Elements has a line for each: handle, depth, kind, text, link, id, hint, testId, field and custom.
	Elements string `json:"elements"`
}

// fields gives the fields of a line in turn, and then empty ones.
type fields string

func (f *fields) next() string {
	field, rest, _ := strings.Cut(string(*f), "\t")
	*f = fields(rest)
	return field
}

func (p packedSheet) unpack(frame *browser.Frame) (sheet, error) {
	var kinds []recognition.Properties
	for line := range strings.Lines(p.Kinds) {
		f := fields(strings.TrimSuffix(line, "\n"))
		kind := recognition.Properties{Tag: f.next(), Role: f.next(), Type: f.next()}
		if classes := f.next(); classes != "" {
			kind.Classes = slices.Clip(strings.Split(classes, " "))
		}
		kinds = append(kinds, kind)
	}
	count := strings.Count(p.Elements, "\n")
	s := sheet{sketches: make([]recognition.Properties, 0, count), places: make([]place, 0, count)}
	for line := range strings.Lines(p.Elements) {
		if err := s.add(frame, fields(strings.TrimSuffix(line, "\n")), kinds); err != nil {
			return sheet{}, fmt.Errorf("the page sent the faulty sketch %q: %w", line, err)
		}
	}
	return s, nil
}

func (s *sheet) add(frame *browser.Frame, f fields, kinds []recognition.Properties) error {
	handle, badHandle := strconv.Atoi(f.next())
	depth, badDepth := strconv.Atoi(f.next())
	kind, badKind := strconv.Atoi(f.next())
	if err := errors.Join(badHandle, badDepth, badKind); err != nil {
		return err
	}
	if kind < 0 || kind >= len(kinds) {
		return errors.New("its kind is unknown")
	}
	s.places = append(s.places, place{browser.Element{Frame: frame, Handle: handle}, depth})
	s.sketches = append(s.sketches, kinds[kind])
	sketch := &s.sketches[len(s.sketches)-1]
	sketch.Text, sketch.Link, sketch.ID, sketch.Hint = f.next(), f.next(), f.next(), f.next()
	sketch.TestID, sketch.Field = f.next(), f.next()
	if custom := f.next(); custom != "" {
		return json.Unmarshal([]byte(custom), &sketch.Custom)
	}
	return nil
}
