package adapter_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"footlight/adapter/lspclient"
)

// save replaces a file in one step, so that the watcher never sees half of it.
func save(t *testing.T, dir, name, text string) {
	t.Helper()
	aside := t.TempDir()
	write(t, aside, files{"next": text})
	if err := os.Rename(filepath.Join(aside, "next"), filepath.Join(dir, name)); err != nil {
		t.Fatal(err)
	}
}

// rounds splits a run's events at each end, and leaves out those after the last.
func rounds(events []lspclient.Event) (whole [][]lspclient.Event) {
	first := 0
	for i, event := range events {
		if event.Event == "end" {
			whole, first = append(whole, events[first:i+1]), i+1
		}
	}
	return whole
}

// rerun does something, and returns the outcomes of the watch's next round.
func (e *editor) rerun(do func()) map[string]string {
	e.t.Helper()
	before := len(rounds(e.events("watch")))
	do()
	e.await("a rerun", func(v *view) bool { return len(rounds(v.Events["watch"])) > before })
	return outcomes(e.t, rounds(e.events("watch"))[before])
}

// watch returns once the server has read the request.
func (e *editor) watch(params string) {
	e.send(frame(`{"jsonrpc":"2.0","id":"w","method":"footlight/watch","params":` + params + `}`))
	e.node("a")
}

func TestAWatchRerunsWhatASaveAffects(t *testing.T) {
	e, dir := openScripts(t, files{
		"footlight.json": "{}", "lib.js": "export default () => {}",
		"a.test.js": `import check from "./lib.js"; it("a", check)`, "b.test.js": `it("b", () => {})`,
	})
	e.wantRun("at first", counts{"passed": 2})
	e.watch(`{"run":"watch"}`)
	equal(t, e.rerun(func() { save(t, dir, "lib.js", `export default () => { throw new Error("no") }`) }), map[string]string{"a": "failed"})
	equal(t, now(e, func(v *view) []string { return slices.Clone(v.Outdated) }), []string{e.node("a.test.js").ID})
	equal(t, e.rerun(func() { save(t, dir, "lib.js", `export default (`) }), map[string]string{"a": "errored"})
	equal(t, e.rerun(func() { save(t, dir, "lib.js", `export default () => {}`) }), map[string]string{"a": "passed"})

	e.rerun(func() { save(t, dir, "b.test.js", `if (window.never) it("b", () => {})`) })
	e.await("the user to be told", func(v *view) bool { return slices.Contains(v.Shown, "Rerunning the tests: no tests found") })
	equal(t, e.rerun(func() { save(t, dir, "b.test.js", `it("c", () => {})`) }), map[string]string{"c": "passed"})
}

func TestAWatchRepliesWhenItIsCancelled(t *testing.T) {
	e, dir := openScripts(t, files{"footlight.json": "{}", "a.test.js": `it("a", () => {})`})
	e.wantRun("at first", counts{"passed": 1})
	replied := make(chan error, 1)
	go func() { replied <- e.Call(e.ctx, "footlight/watch", object{"run": "watch"}, nil) }()
	// Nothing says when a watch has begun, so each save is made after the last has been taken in.
	for text := `it("a", () => {})`; len(e.events("watch")) == 0; text += ";" {
		seen := now(e, func(v *view) int { return len(v.Outdated) })
		save(t, dir, "a.test.js", text+";")
		e.await("the save to count", func(v *view) bool { return len(v.Outdated) > seen })
	}
	e.notify("$/cancelRequest", object{"id": 3})
	e.must(<-replied)
}

func TestResultsAreBackAfterARestart(t *testing.T) {
	needBrowser(t)
	const table = "func TestTable(t *testing.T) {\n\tfor i := range 2 {\n\t\tt.Run(string(rune('a'+i)), func(t *testing.T) {\n\t\t\tif i > 0 {\n\t\t\t\tt.Error(\"too many\")\n\t\t\t}\n\t\t})\n\t}\n}\n"
	e, dir := open(t, files{"a_test.go": goTests(table + "func TestGone(t *testing.T) { t.Error(\"gone\") }")})
	e.run(nil)
	e.must(e.Quit(e.ctx))
	write(t, dir, files{"a_test.go": goTests("\n" + table)})

	e = start(t, lspclient.Explorer(dir))
	var history struct{ Events []lspclient.Event }
	e.must(e.Call(e.ctx, "footlight/history", object{}, &history))
	equal(t, outcomes(t, append(history.Events, lspclient.Event{Event: "end"})), map[string]string{"TestTable": "failed", "a": "passed", "b": "failed"})
	e.awaitTests("TestTable", "a", "b")

	e = plain(t, dir, object{})
	e.eventually(failures, "a_test.go:12 b: too many")
	equal(t, e.hints(filepath.Join(dir, "a_test.go"))[0], "8:0 ✗ 1 failed, 1 passed (outdated)")
	equal(t, e.summary("footlight.runFailed"), "2 failed")
}

func TestRetriesAndRepeats(t *testing.T) {
	e, dir := openScripts(t, files{"footlight.json": "{}", "a.test.js": `it("a", () => {})`})
	replied := make(chan counts, 1)
	go func() {
		got, _ := e.Run(e.ctx, object{"run": "again", "untilFailure": true})
		replied <- got
	}()
	e.await("three rounds", func(v *view) bool { return len(rounds(v.Events["again"])) >= 3 })
	save(t, dir, "a.test.js", `it("a", () => { throw new Error("no") })`)
	equal(t, <-replied, counts{"failed": 1})

	equal(t, e.run(object{"run": "retry", "retries": 2}), counts{"failed": 1})
	var retried []bool
	for _, event := range e.events("retry") {
		if event.Event == "result" {
			retried = append(retried, event.Retried)
		}
	}
	equal(t, retried, []bool{true, true, false})
}

func TestTheEditorAttachesBeforeADebugRun(t *testing.T) {
	e, _ := openScripts(t, files{"footlight.json": "{}", "a.test.js": `it("a", () => {})`})
	equal(t, e.run(object{"mode": "debug"}), counts{"passed": 1})
	if ports := now(e, func(v *view) []int { return slices.Clone(v.Ports) }); len(ports) != 1 || ports[0] == 0 {
		t.Errorf("the editor was asked to attach to %v, want one port", ports)
	}
}

func TestCoverageComesWithTheReply(t *testing.T) {
	needBrowser(t)
	e, _ := open(t, files{
		"a_test.go": goTests("func TestA(t *testing.T) { used() }"),
		"lib.go":    "package shop\n\nfunc used() { println() }\nfunc unused() { println() }\n",
	})
	type file struct {
		File  string
		Lines [][2]int
	}
	var reply struct{ Coverage []file }
	e.must(e.Call(e.ctx, "footlight/run", object{"mode": "coverage"}, &reply))
	equal(t, reply.Coverage, []file{{"lib.go", [][2]int{{3, 1}, {4, 0}}}})
}
