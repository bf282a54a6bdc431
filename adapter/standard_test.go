package adapter_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"footlight/adapter/lspclient"
)

type command struct {
	Title, Command string
	Arguments      []any
}

// plain starts an editor that has no explorer, and has not said that it trusts the folder.
func plain(t *testing.T, dir string, capabilities object) *editor {
	t.Helper()
	return start(t, object{"workspaceFolders": lspclient.Folders(dir), "capabilities": capabilities})
}

// rich is all that an editor without an explorer can declare.
func rich() object {
	return object{
		"window":       object{"workDoneProgress": true},
		"workspace":    object{"inlayHint": object{"refreshSupport": true}, "codeLens": object{"refreshSupport": true}},
		"experimental": object{"footlightSigns": true},
	}
}

func (e *editor) show(path, text string) {
	e.notify("textDocument/didOpen", object{"textDocument": document(path, object{"text": text, "languageId": "go", "version": 1})})
}

func (e *editor) edit(path, text string) {
	e.notify("textDocument/didChange", object{"textDocument": document(path, object{"version": 2}), "contentChanges": []object{{"text": text}}})
}

func (e *editor) execute(name string, arguments ...any) {
	e.t.Helper()
	e.must(e.Call(e.ctx, "workspace/executeCommand", object{"command": name, "arguments": arguments}, nil))
}

// told does something, and returns the next message for the user.
func (e *editor) told(do func()) (message string) {
	e.t.Helper()
	before := now(e, func(v *view) int { return len(v.Shown) })
	do()
	e.await("a message", func(v *view) bool { return len(v.Shown) > before })
	return now(e, func(v *view) string { return v.Shown[before] })
}

func (e *editor) summary(name string, arguments ...any) string {
	e.t.Helper()
	return e.told(func() { e.execute(name, arguments...) })
}

// about asks about some lines of a file.
func about[T any](e *editor, method, path string, first, last int) (answer []T) {
	e.t.Helper()
	e.must(e.Call(e.ctx, "textDocument/"+method, object{
		"textDocument": document(path, object{}),
		"range":        object{"start": object{"line": first - 1, "character": 0}, "end": object{"line": last - 1, "character": 0}},
		"context":      object{"diagnostics": []object{}},
	}, &answer))
	return answer
}

var durations = regexp.MustCompile(` in [0-9.]+m?s`)

type lens struct {
	Range   protocol.Range
	Command command
}

// hints lists a file's as "line:column label", without durations.
func (e *editor) hints(path string) (lines []string) {
	e.t.Helper()
	for _, hint := range about[struct {
		Position protocol.Position
		Label    string
	}](e, "inlayHint", path, 1, 100) {
		label := durations.ReplaceAllString(hint.Label, "")
		lines = append(lines, fmt.Sprintf("%d:%d %s", hint.Position.Line+1, hint.Position.Character, label))
	}
	return lines
}

// eventually waits until the view reads as wanted.
func (e *editor) eventually(read func(*view) []string, want ...string) {
	e.t.Helper()
	var got []string
	if err := e.Await(e.ctx, func(v *view) bool { got = read(v); return slices.Equal(got, want) }); err != nil {
		e.t.Fatalf("got %q, want %q: %v", got, want, err)
	}
}

// failures lists the first line of each diagnostic.
func failures(v *view) []string {
	lines := marks(v)
	for i, line := range lines {
		lines[i], _, _ = strings.Cut(line, "\n")
	}
	return lines
}

func signs(v *view) (lines []string) {
	for _, marks := range v.Marks {
		for _, m := range marks {
			lines = append(lines, fmt.Sprintf("%d %s %s %v", m.Line+1, m.Name, m.State, m.Outdated))
		}
	}
	return lines
}

const goodAndBad = "func TestGood(t *testing.T) { t.Log(\"🎭\") }\nfunc TestBad(t *testing.T) {\n\tt.Error(\"too few\")\n}"

func TestALensRunsItsTestAndTheResultsFollowEdits(t *testing.T) {
	needBrowser(t)
	text := strings.ReplaceAll(goTests(goodAndBad), "\n", "\r\n")
	dir := module(t, files{"a_test.go": text})
	e, path := plain(t, dir, rich()), filepath.Join(dir, "a_test.go")
	e.show(path, text)
	lenses := about[lens](e, "codeLens", path, 1, 1)
	var titles []string
	for _, l := range lenses {
		titles = append(titles, fmt.Sprint(l.Range.Start.Line+1, " ", l.Command.Title))
	}
	equal(t, titles, []string{"1 Run file", "7 Run test", "8 Run test"})
	equal(t, e.summary(lenses[1].Command.Command, lenses[1].Command.Arguments...), "1 passed")
	e.eventually(signs, "7 TestGood passed false", "8 TestBad none false")
	equal(t, now(e, func(v *view) bool { return strings.Contains(v.Marks[path][0].Output, "🎭") }), true)

	equal(t, e.summary(lenses[0].Command.Command, lenses[0].Command.Arguments...), "1 failed, 1 passed")
	equal(t, now(e, func(v *view) lspclient.Progress { return v.Progress["footlight-2"] }), lspclient.Progress{Kind: "end", Message: "1 failed, 1 passed"})
	equal(t, e.hints(path), []string{"7:43 ✓ passed", "8:28 ✗ failed"})
	e.eventually(failures, "a_test.go:9 TestBad: too few")
	e.await("the refreshes", func(v *view) bool {
		return v.Received["workspace/inlayHint/refresh"] > 0 && v.Received["workspace/codeLens/refresh"] > 0
	})

	e.edit(path, goTests("\n\n"+goodAndBad))
	e.eventually(failures, "a_test.go:11 TestBad: too few")
	e.edit(path, goTests("func TestGood(t *testing.T) {}"))
	e.eventually(failures)
	e.edit(path, text)
	e.eventually(failures, "a_test.go:9 TestBad: too few")

	write(t, dir, files{"a_test.go": strings.Replace(text, "t.Error", "t.Log", 1)})
	e.eventually(signs, "7 TestGood passed true", "8 TestBad failed true")
	equal(t, e.summary("footlight.runFailed"), "1 passed")
	equal(t, e.hints(path), []string{"7:43 ✓ passed (outdated)", "8:28 ✓ passed"})
	e.eventually(failures)
	equal(t, e.summary("footlight.runLast"), "1 passed")
	equal(t, e.summary("footlight.runFailed"), "Could not run the tests: no test has failed")
}

func TestCodeActionsAndDiagnosticsAreEnough(t *testing.T) {
	const text = "describe('cart', () => {\n  it('adds', () => {\n    throw Object.assign(new Error('wrong total'), {expected: 2, actual: 3})\n  })\n  it('empties', () => {})\n})\n"
	e, dir := openScriptsAs(t, object{}, files{"footlight.json": "{}", "a.test.js": text})
	path := filepath.Join(dir, "a.test.js")
	e.show(path, text)
	actions := about[command](e, "codeAction", path, 3, 3)
	var titles []string
	for _, action := range actions {
		titles = append(titles, action.Title)
	}
	equal(t, titles, []string{"Run test: adds", "Run suite: cart", "Run the tests in this file", "Show in browser: adds", "Record at cursor"})
	equal(t, e.summary(actions[0].Command, actions[0].Arguments...), "1 failed")
	e.await("the failure", func(v *view) bool { return len(marks(v)) > 0 })
	message := now(e, marks)[0]
	for _, want := range []string{"a.test.js:3 adds: ", "wrong total", "\nexpected: 2\nactual:   3"} {
		if !strings.Contains(message, want) {
			t.Errorf("%q lacks %q", message, want)
		}
	}
	screenshot := now(e, func(v *view) string { return v.Diagnostics[path][0].RelatedInformation[0].Location.URI.FsPath() })
	equal(t, strings.HasPrefix(e.read(screenshot), "\x89PNG"), true)
	equal(t, strings.Contains(message, screenshot), false)
	equal(t, e.summary("footlight.runAt", uri.File(path), 4), "1 passed")
	equal(t, e.hints(path)[0], "1:24 ✗ 1 failed, 1 passed")
	for method := range now(e, func(v *view) map[string]int { return maps.Clone(v.Received) }) {
		if method != "window/showMessage" && method != "textDocument/publishDiagnostics" {
			t.Errorf("the editor was sent %s, which it did not declare", method)
		}
	}
}

func TestAnExplorerGetsNothingThatWouldDoubleIt(t *testing.T) {
	needBrowser(t)
	e, dir := open(t, files{"a_test.go": goTests(goodAndBad)})
	e.run(nil)
	for _, method := range []string{"codeLens", "codeAction", "inlayHint"} {
		equal(t, about[any](e, method, filepath.Join(dir, "a_test.go"), 7, 9), []any{})
	}
	e.run(nil)
	equal(t, now(e, marks), nil)
}

func TestCommandsAreCancelled(t *testing.T) {
	needBrowser(t)
	text := goTests("func TestHangs(t *testing.T) { for {} }")
	dir := module(t, files{"a_test.go": text})
	e := plain(t, dir, rich())
	e.show(filepath.Join(dir, "a_test.go"), text)
	for token, cancel := range []func(){
		func() { e.notify("window/workDoneProgress/cancel", object{"token": "footlight-1"}) },
		func() { e.execute("footlight.cancel") },
	} {
		e.execute("footlight.run")
		e.eventually(signs, "7 TestHangs running false")
		e.await("progress", func(v *view) bool { return v.Progress[fmt.Sprint("footlight-", token+1)].Cancellable })
		equal(t, e.told(cancel), "Cancelled: 1 aborted")
		e.eventually(signs, "7 TestHangs aborted false")
	}
}

func TestBadCommandsAreExplained(t *testing.T) {
	dir := module(t, files{"a_test.go": goTests(goodAndBad)})
	e, file := plain(t, dir, object{}), uri.File(filepath.Join(dir, "a_test.go"))
	for _, call := range [][]any{
		{"footlight.dance"}, {"footlight.accept"}, {"footlight.reject", 1}, {"footlight.run", 1}, {"footlight.show"}, {"footlight.runFile"},
		{"footlight.runFile", "untitled:1"}, {"footlight.runAt", file}, {"footlight.runAt", file, -1},
	} {
		wantCode(t, e.Call(e.ctx, "workspace/executeCommand", object{"command": call[0], "arguments": call[1:]}, nil), jsonrpc2.InvalidParams)
	}
	equal(t, e.summary("footlight.runLast"), "No tests have been run yet.")
	equal(t, e.summary("footlight.runAt", file, 0), "Could not run the tests: no test is at line 1 of a_test.go")
	equal(t, e.summary("footlight.runFile", file+".txt"), "Could not run the tests: a_test.go.txt has no tests for a browser")
	equal(t, e.summary("footlight.run", "x"), `Could not run the tests: no test has the id "x": it may have been renamed or deleted`)
}

func TestTheWatchCommandToggles(t *testing.T) {
	e, dir := openScriptsAs(t, object{}, files{"footlight.json": "{}", "a.test.js": `it("a", () => {})`, "b.test.js": `it("b", () => {})`})
	equal(t, e.summary("footlight.run"), "2 passed")
	equal(t, e.summary("footlight.watch"), "Watching: each save reruns the tests that it affects.")
	equal(t, e.told(func() { save(t, dir, "a.test.js", `it("a", () => { throw new Error("no") })`) }), "1 failed")
	equal(t, e.summary("footlight.watch"), "Stopped watching.")
}
