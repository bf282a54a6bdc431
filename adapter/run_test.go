package adapter_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"footlight/adapter/lspclient"
)

// outcomes checks that a run's events are whole and in order, and returns each test's outcome by name.
func outcomes(t *testing.T, events []lspclient.Event) map[string]string {
	t.Helper()
	if len(events) == 0 || events[len(events)-1].Event != "end" {
		t.Fatalf("the events do not finish with end: %+v", events)
	}
	nodes := map[string]lspclient.Node{"": {}}
	got := map[string]string{}
	for _, event := range events {
		named := event.ID
		if event.Event == "node" {
			nodes[event.ID], named = event.Node, event.Parent
		}
		node, announced := nodes[named]
		if !announced {
			t.Errorf("%+v names a node that has not come", event)
		}
		if event.Event == "result" && node.Kind == "test" {
			got[node.Name] += event.Outcome
		}
	}
	return got
}

func TestRunStreamsItsEventsBeforeTheReply(t *testing.T) {
	needBrowser(t)
	e, dir := open(t, files{"a_test.go": goTests(`func TestGood(t *testing.T) { t.Log("not UTF-8: \xff") }
func TestBad(t *testing.T) { t.Error("too few") }
func TestMany(t *testing.T) {
	for range 500 {
		t.Run("", func(*testing.T) {})
	}
}`)})
	equal(t, e.run(nil), counts{"passed": 502, "failed": 1})
	events := e.events("")
	got := outcomes(t, events)
	equal(t, []string{got["TestGood"], got["TestBad"]}, []string{"passed", "failed"})

	i := slices.IndexFunc(events, func(event lspclient.Event) bool { return len(event.Failures) > 0 })
	failure := events[i].Failures[0]
	equal(t, failure.Message, "too few")
	equal(t, failure.URI.FsPath(), filepath.Join(dir, "a_test.go"))
	equal(t, failure.Range.Start.Line, 7)
	equal(t, now(e, func(v *view) int { return len(v.Nodes) }), 2+503)
	equal(t, now(e, func(v *view) int { return len(v.Diagnostics) }), 0)
}

func TestRunTakesTheSelectionFromTheDisk(t *testing.T) {
	needBrowser(t)
	e, dir := open(t, files{"a_test.go": goTests("func TestA(t *testing.T) {}\nfunc TestB(t *testing.T) {}")})
	a := e.node("TestA")
	e.notify("footlight/warm", object{"include": []string{a.ID}})
	e.run(object{"run": "one", "include": []string{a.ID}})
	equal(t, outcomes(t, e.events("one")), map[string]string{"TestA": "passed"})

	write(t, dir, files{"a_test.go": goTests("func TestA(t *testing.T) {}\nfunc TestB(t *testing.T) { t.Fail() }\nfunc TestC(t *testing.T) {}")})
	e.run(object{"run": "rest", "include": []string{a.Parent}, "exclude": []string{a.ID}})
	equal(t, outcomes(t, e.events("rest")), map[string]string{"TestB": "failed", "TestC": "passed"})
}

func TestARunOfNothingIsNoSuccess(t *testing.T) {
	e, _ := open(t, nil)
	_, err := e.Run(e.ctx, object{})
	wantCode(t, err, jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed))
}

// hang starts a run, and returns once it is in a test that never ends. Its request has the id 3.
func hang(t *testing.T) (e *editor, reply func() (counts, error)) {
	t.Helper()
	needBrowser(t)
	e, _ = open(t, files{
		"a_test.go":       goTests("func TestFirst(t *testing.T) {}\nfunc TestHangs(t *testing.T) { for {} }\nfunc TestLast(t *testing.T) {}"),
		"other/b_test.go": goTests("func TestOther(t *testing.T) {}"),
	})
	hangs := e.node("TestHangs")
	var got counts
	replied := make(chan error, 1)
	go func() {
		var err error
		got, err = e.Run(e.ctx, object{"run": "stuck", "include": []string{hangs.Parent}})
		replied <- err
	}()
	e.await("the test to start", func(v *view) bool {
		return slices.ContainsFunc(v.Events["stuck"], func(e lspclient.Event) bool { return e.Event == "started" && e.ID == hangs.ID })
	})
	return e, func() (counts, error) {
		err := <-replied
		return got, err
	}
}

func TestRunsOverlapAndCancelAlone(t *testing.T) {
	e, reply := hang(t)
	other := object{"run": "other", "include": []string{e.node("TestOther").ID}}
	equal(t, e.run(other), counts{"passed": 1})
	equal(t, outcomes(t, e.events("other")), map[string]string{"TestOther": "passed"})

	e.notify("$/cancelRequest", object{"id": 3})
	got, err := reply()
	e.must(err)
	equal(t, got, counts{"passed": 1, "aborted": 2})
	equal(t, outcomes(t, e.events("stuck")), map[string]string{"TestFirst": "passed", "TestHangs": "aborted", "TestLast": "aborted"})
	equal(t, e.run(other), counts{"passed": 1})
}

func TestACancelRightBehindItsRunStillEndsIt(t *testing.T) {
	needBrowser(t)
	e, _ := open(t, files{"a_test.go": goTests("func TestHangs(t *testing.T) { for {} }")})
	e.node("TestHangs")
	e.send(frame(`{"jsonrpc":"2.0","id":"r","method":"footlight/run"}`) + frame(`{"jsonrpc":"2.0","method":"$/cancelRequest","params":{"id":"r"}}`))
	e.await("the end", func(v *view) bool {
		return slices.ContainsFunc(v.Events[""], func(e lspclient.Event) bool { return e.Event == "end" })
	})
	equal(t, outcomes(t, e.events("")), map[string]string{"TestHangs": "aborted"})
}

func TestShutdownAbortsRuns(t *testing.T) {
	e, reply := hang(t)
	e.must(e.Call(e.ctx, "shutdown", nil, nil))
	got, err := reply()
	e.must(err)
	equal(t, got, counts{"passed": 1, "aborted": 2})
}

func TestClosingTheInputEndsRuns(t *testing.T) {
	e, _ := hang(t)
	e.must(e.pipe.Close())
	e.must(e.ended())
}

// marks lists the diagnostics as "file:line message".
func marks(v *view) []string {
	var lines []string
	for _, path := range slices.Sorted(maps.Keys(v.Diagnostics)) {
		for _, d := range v.Diagnostics[path] {
			lines = append(lines, fmt.Sprintf("%s:%d %s", filepath.Base(path), d.Range.Start.Line+1, d.Message))
		}
	}
	return lines
}

func TestCompileErrorsAreDiagnosticsUntilTheNextBuild(t *testing.T) {
	needBrowser(t)
	user := strings.Replace(goTests("func TestA(t *testing.T) {}"), `"testing"`, `("testing"; _ "example.com/shop/lib")`, 1)
	dir := module(t, files{"a/a_test.go": user, "b/b_test.go": user, "lib/lib.go": "package lib\n\nvar A = first\n"})
	e := start(t, object{"rootUri": uri.File(dir)})
	equal(t, e.run(nil), counts{"errored": 2})
	equal(t, now(e, marks), []string{"lib.go:3 undefined: first"})

	write(t, dir, files{"lib/lib.go": "package lib\n\n\nvar A = second\n"})
	e.run(nil)
	equal(t, now(e, marks), []string{"lib.go:4 undefined: second"})

	write(t, dir, files{"lib/lib.go": "package lib\n"})
	equal(t, e.run(nil), counts{"passed": 2})
	equal(t, now(e, marks), nil)
}

func TestDiagnosticsGoWithTheirFileOrPackage(t *testing.T) {
	needBrowser(t)
	e, dir := open(t, files{
		"a_test.go": goTests("func TestA(t *testing.T) {}"),
		"one.go":    "package shop\n\nvar A = first\n",
		"two.go":    "package shop\n\nvar B = second\n",
	})
	e.run(nil)
	equal(t, now(e, marks), []string{"one.go:3 undefined: first", "two.go:3 undefined: second"})

	e.must(os.Remove(filepath.Join(dir, "one.go")))
	e.await("one file's to go", func(v *view) bool { return slices.Equal(marks(v), []string{"two.go:3 undefined: second"}) })
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"removed": lspclient.Folders(dir)}})
	e.await("the rest to go", func(v *view) bool { return len(marks(v)) == 0 })
}
