package results

import (
	"footlight/discovery/tree"
)

// Wire gives nodes and events the JSON shapes that `--json` and the language server share.
type Wire struct {
	// Folders are the workspace folders that files are relative to.
	Folders []string
	// URI, if set, adds a uri and a range to each place.
	URI func(path string) string
}

// WireNode is a node as JSON.
type WireNode struct {
	ID     tree.ID   `json:"id"`
	Parent tree.ID   `json:"parent,omitempty"`
	Kind   tree.Kind `json:"kind"`
	Name   string    `json:"name"`
	wirePlace
	Error      string `json:"error,omitempty"`
	Unresolved bool   `json:"unresolved,omitempty"`
}

type wirePlace struct {
	File  string     `json:"file,omitempty"`
	Line  int        `json:"line,omitempty"`
	URI   string     `json:"uri,omitempty"`
	Range *wireRange `json:"range,omitempty"`
}

type wireRange struct {
	Start wirePosition `json:"start"`
	End   wirePosition `json:"end"`
}

type wirePosition struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type wireFrame struct {
	Name string `json:"name"`
	wirePlace
}

type wireFailure struct {
	Message string `json:"message"`
	wirePlace
	Expected *string     `json:"expected,omitempty"`
	Actual   *string     `json:"actual,omitempty"`
	Stack    []wireFrame `json:"stack,omitempty"`
	Change   string      `json:"change,omitempty"`
}

type wireEvent struct {
	Event      EventKind     `json:"event"`
	ID         tree.ID       `json:"id,omitempty"`
	Browser    string        `json:"browser,omitempty"`
	Text       string        `json:"text,omitempty"`
	Outcome    Outcome       `json:"outcome,omitempty"`
	MS         *float64      `json:"ms,omitempty"`
	Failures   []wireFailure `json:"failures,omitempty"`
	Screenshot string        `json:"screenshot,omitempty"`
	Attempt    int           `json:"attempt,omitempty"`
	Retried    bool          `json:"retried,omitempty"`
	Flaky      bool          `json:"flaky,omitempty"`
	Counts     Counts        `json:"counts,omitzero"`
	Shard      *Shard        `json:"shard,omitempty"`
	Picture    []byte        `json:"picture,omitempty"`
}

// Node returns a node, ready for encoding/json.
func (w Wire) Node(n tree.Node) WireNode {
	return WireNode{
		ID: n.ID, Parent: n.Parent, Kind: n.Kind, Name: n.Name,
		wirePlace: w.place(n.Location), Error: n.Error, Unresolved: n.Unresolved,
	}
}

// Event returns an event, ready for encoding/json.
func (w Wire) Event(e Event) any {
	if e.Kind == NodeEvent {
		return struct {
			Event EventKind `json:"event"`
			WireNode
		}{e.Kind, w.Node(e.Node)}
	}
	event := wireEvent{Event: e.Kind, ID: e.ID, Browser: e.Browser, Text: e.Text, Outcome: e.Result.Outcome, Counts: e.Counts}
	event.Shard, event.Picture = e.Shard, e.Picture
	if e.Kind == ResultEvent {
		event.MS = new(float64(e.Result.Duration.Microseconds()) / 1000)
		event.Screenshot, event.Retried, event.Flaky = e.Result.Screenshot, e.Result.Retried, e.Result.Flaky()
		if e.Result.Retried || e.Result.Attempt > 0 {
			event.Attempt = e.Result.Attempt + 1
		}
	}
	for _, failure := range e.Result.Failures {
		event.Failures = append(event.Failures, w.failure(failure))
	}
	return event
}

func (w Wire) failure(f Failure) wireFailure {
	failure := wireFailure{Message: f.Message, wirePlace: w.place(f.Location), Change: f.Change}
	if f.Diff != nil {
		failure.Expected, failure.Actual = &f.Diff.Expected, &f.Diff.Actual
	}
	for _, frame := range f.Stack {
		failure.Stack = append(failure.Stack, wireFrame{frame.Name, w.place(frame.Location)})
	}
	return failure
}

func (w Wire) place(l tree.Location) wirePlace {
	if l.Path == "" {
		return wirePlace{}
	}
	place := wirePlace{File: tree.Relative(w.Folders, l.Path), Line: l.Line}
	if w.URI == nil {
		return place
	}
	place.URI = w.URI(l.Path)
	if l.Line > 0 {
		start := wirePosition{l.Line - 1, l.Column}
		place.Range = &wireRange{start, start}
		if l.EndLine > 0 {
			place.Range.End = wirePosition{l.EndLine - 1, l.EndColumn}
		}
	}
	return place
}
