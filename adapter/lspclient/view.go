package lspclient

import (
	"encoding/json"
	"fmt"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// Place is where a node or a failure is.
type Place struct {
	File  string
	Line  int
	URI   uri.URI
	Range protocol.Range
}

// Node is an entry of the tree.
type Node struct {
	ID, Parent, Kind, Name string
	Place
}

// Failure is one thing that went wrong in a test.
type Failure struct {
	Message string
	Place
}

// Event is one step of a run.
type Event struct {
	Event string
	Node
	Text     string
	Outcome  string
	Failures []Failure
	Counts   map[string]int
}

// Diagnostic is a mark on a line.
type Diagnostic struct {
	Range   protocol.Range
	Message string
}

// View is what an editor would be showing.
type View struct {
	// Nodes is the tree by id, as footlight/tree alone has built it.
	Nodes map[string]Node
	// Events holds each run's events.
	Events map[string][]Event
	// Diagnostics holds each file's, by path.
	Diagnostics map[string][]Diagnostic
	// Shown and Logged are the messages for the user and for the log.
	Shown, Logged []string
}

func newView() View {
	return View{Nodes: map[string]Node{}, Events: map[string][]Event{}, Diagnostics: map[string][]Diagnostic{}}
}

// receive takes in a notification. Its error, for one that breaks the protocol, ends the connection.
func (v *View) receive(method string, raw []byte) error {
	var params struct {
		Upsert      []Node
		Remove      []string
		Run         string
		Events      []Event
		URI         uri.URI
		Diagnostics []Diagnostic
		Message     string
	}
	if err := json.Unmarshal(raw, &params); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	switch method {
	case "footlight/tree":
		return v.apply(params.Remove, params.Upsert)
	case "footlight/events":
		v.Events[params.Run] = append(v.Events[params.Run], params.Events...)
	case protocol.MethodTextDocumentPublishDiagnostics:
		v.Diagnostics[params.URI.FsPath()] = params.Diagnostics
	case protocol.MethodWindowShowMessage:
		v.Shown = append(v.Shown, params.Message)
	case protocol.MethodWindowLogMessage:
		v.Logged = append(v.Logged, params.Message)
	}
	return nil
}

func (v *View) apply(remove []string, upsert []Node) error {
	for _, id := range remove {
		v.remove(id)
	}
	for _, node := range upsert {
		if _, ok := v.Nodes[node.Parent]; !ok && node.Parent != "" {
			return fmt.Errorf("the node %q came before its parent", node.Name)
		}
		v.Nodes[node.ID] = node
	}
	return nil
}

func (v *View) remove(id string) {
	delete(v.Nodes, id)
	for _, node := range v.Nodes {
		if node.Parent == id {
			v.remove(node.ID)
		}
	}
}
