package report_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"footlight/discovery/tree"
	"footlight/results"
)

// run builds the events of a run in a folder of its own. A node's id is its name.
type run struct {
	folder string
	events []results.Event
}

func newRun(t *testing.T) *run {
	r := &run{folder: t.TempDir()}
	r.node(tree.Project, "", "shop")
	r.node(tree.Package, "shop", "cart")
	return r
}

func (r *run) node(kind tree.Kind, parent tree.ID, name string) {
	node := tree.Node{ID: tree.ID(name), Parent: parent, Kind: kind, Name: name}
	r.events = append(r.events, results.Event{Kind: results.NodeEvent, ID: node.ID, Node: node})
}

func (r *run) start(parent tree.ID, name string) {
	r.node(tree.Test, parent, name)
	r.events = append(r.events, results.Event{Kind: results.StartedEvent, ID: tree.ID(name)})
}

func (r *run) output(id tree.ID, text string) {
	r.events = append(r.events, results.Event{Kind: results.OutputEvent, ID: id, Text: text})
}

func (r *run) result(id tree.ID, outcome results.Outcome, failures ...results.Failure) {
	r.events = append(r.events, results.Event{Kind: results.ResultEvent, ID: id, Result: results.Result{Outcome: outcome, Failures: failures}})
}

func (r *run) notice(text string) {
	r.events = append(r.events, results.Event{Kind: results.NoticeEvent, Text: text})
}

func (r *run) at(file string, line int) tree.Location {
	return tree.Location{Path: filepath.Join(r.folder, file), Line: line}
}

type gatherer interface {
	Report(results.Event)
	Write(io.Writer) error
}

func (r *run) write(t *testing.T, g gatherer) string {
	for _, event := range r.events {
		g.Report(event)
	}
	var out strings.Builder
	if err := g.Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// mixedRun has each outcome, a failure with all its parts, and a package that did not build.
func mixedRun(t *testing.T) *run {
	r := newRun(t)
	source := "\ufeffone\r\n\ttwo\r\nthree\r\nfour\r\nfive\r\n"
	if err := os.WriteFile(filepath.Join(r.folder, "a_test.go"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	r.notice("HUGE was left out of the environment")
	r.start("cart", "TestPasses")
	r.output("TestPasses", "chatter\n")
	r.result("TestPasses", results.Passed)
	r.start("cart", "TestTotal")
	r.start("TestTotal", "with tax")
	r.output("with tax", "rate is \x1b[1m7\x1b[0m\r\n")
	r.result("with tax", results.Failed, results.Failure{
		Message:  "not equal",
		Location: r.at("a_test.go", 2),
		Diff:     &results.Diff{Expected: "tea\n107", Actual: "tea\n100"},
		Stack:    []results.Frame{{Name: "total", Location: r.at("a.go", 9)}, {Location: r.at("a_test.go", 2)}},
	})
	r.result("TestTotal", results.Failed)
	r.start("cart", "TestSilent")
	r.result("TestSilent", results.Failed)
	for _, outcome := range []results.Outcome{results.Skipped, results.NotImplemented, results.Aborted} {
		r.node(tree.Test, "cart", "Test"+string(outcome))
		r.result("Test"+tree.ID(outcome), outcome)
	}
	r.node(tree.Package, "shop", "broken")
	r.node(tree.Test, "broken", "TestNeverRan")
	r.result("TestNeverRan", results.Errored)
	r.result("broken", results.Errored, results.Failure{Message: "undefined: x", Location: r.at("gone.go", 3)})
	return r
}

// controlRun has control characters in each kind of text that a test supplies.
func controlRun(t *testing.T) *run {
	const text = "a\x1b]0;title\a\x1b[2J\r\b\x00\u009b\x9b\u202e\uffff]]><b>&z"
	r := newRun(t)
	r.notice(text)
	r.node(tree.Package, "shop", "p"+text)
	r.start("p"+text, text+"\n")
	r.output(text+"\n", text+"!")
	r.result(text+"\n", results.Failed, results.Failure{
		Message: text, Location: r.at(text, 1),
		Diff:  &results.Diff{Expected: text, Actual: text + text},
		Stack: []results.Frame{{Name: text, Location: r.at(text, 2)}},
	})
	return r
}
