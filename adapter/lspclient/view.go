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
	Text       string
	Outcome    string
	Failures   []Failure
	Counts     map[string]int
	Screenshot string
	Retried    bool
}

// Diagnostic is a mark on a line.
type Diagnostic struct {
	Range              protocol.Range
	Message            string
	RelatedInformation []protocol.DiagnosticRelatedInformation
}

// Mark is a test's sign.
type Mark struct {
	Line                int
	Name, State, Output string
	Outdated            bool
}

// Progress is a value of $/progress.
type Progress struct {
	Kind, Message string
	Cancellable   bool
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
	// Outdated has the ids of every footlight/outdated, and Ports the port of every footlight/attach.
	Outdated []string
	Ports    []int
	// Marks holds each file's, by path.
	Marks map[string][]Mark
	// Progress holds the last value of each token.
	Progress map[string]Progress
	// Received counts the server's messages by method.
	Received map[string]int
}

func newView() View {
	return View{
		Nodes: map[string]Node{}, Events: map[string][]Event{}, Diagnostics: map[string][]Diagnostic{},
		Marks: map[string][]Mark{}, Progress: map[string]Progress{}, Received: map[string]int{},
	}
}

// receive takes in a message. Its error, for one that breaks the protocol, ends the connection.
func (v *View) receive(method string, raw []byte) error {
	var params struct {
		Upsert      []Node
		Remove      []string
		Run         string
		Events      []Event
		URI         uri.URI
		Diagnostics []Diagnostic
		Message     string
		IDs         []string
		Marks       []Mark
		Token       string
		Value       Progress
		Port        int
	}
	if err := json.Unmarshal(raw, &params); err != nil && len(raw) > 0 {
		return fmt.Errorf("%s: %w", method, err)
	}
	v.Received[method]++
	switch method {
	case "footlight/outdated":
		v.Outdated = append(v.Outdated, params.IDs...)
	case "footlight/marks":
		v.Marks[params.URI.FsPath()] = params.Marks
	case "footlight/attach":
		v.Ports = append(v.Ports, params.Port)
	case protocol.MethodProgress:
		v.Progress[params.Token] = params.Value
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
