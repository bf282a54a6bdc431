package recorder

import (
	"encoding/json"
	"fmt"
	"strings"

	"footlight/executor/objectmap/view"
)

// A message is what testpage/src/recorder/host.ts posts.
type message struct {
	Kind string

	// Of "act" and "point".
	Handle, Target int
	Still          *view.Still
	Method, Secret string
	Texts          []string
	Options        pointerOptions

	arrival
	toolbar
	size
}

type size struct{ Width, Height int }

// toolbar is what all documents show alike.
type toolbar struct {
	Verifying bool            `json:"verifying"`
	Place     json.RawMessage `json:"place"`
}

type pointerOptions struct {
	Position, From, To *point
	Modifiers          []string
}

type point struct{ X, Y int }

// arguments returns the options as JavaScript, unless there are none.
func (o pointerOptions) arguments() []string {
	var members []string
	add := func(name string, p *point) {
		if p != nil {
			members = append(members, fmt.Sprintf("%s: { x: %d, y: %d }", name, p.X, p.Y))
		}
	}
	add("position", o.Position)
	add("from", o.From)
	add("to", o.To)
	if len(o.Modifiers) > 0 {
		members = append(members, "modifiers: ["+strings.Join(quoteAll(o.Modifiers), ", ")+"]")
	}
	if members == nil {
		return nil
	}
	return []string{"{ " + strings.Join(members, ", ") + " }"}
}

func quoteAll(texts []string) []string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return quoted
}
