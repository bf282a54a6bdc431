package adapter_test

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"footlight/adapter/lspclient"
)

type change struct {
	ID, Title, Test, Old, New string
	lspclient.Place
}

type reviewed struct {
	Rerun   []string
	Problem string
}

func (e *editor) changes() []change {
	e.t.Helper()
	var reply struct{ Changes []change }
	e.must(e.Call(e.ctx, "footlight/changes", object{}, &reply))
	return reply.Changes
}

func (e *editor) review(params object) (reply reviewed) {
	e.t.Helper()
	e.must(e.Call(e.ctx, "footlight/review", params, &reply))
	return reply
}

func (e *editor) read(path string) string {
	e.t.Helper()
	text, err := os.ReadFile(path)
	e.must(err)
	return string(text)
}

// reviewActions returns the code actions on a line that decide changes, by title.
func (e *editor) reviewActions(path string, line int) map[string]command {
	actions := map[string]command{}
	for _, action := range about[command](e, "codeAction", path, line, line) {
		if action.Command == "footlight.accept" || action.Command == "footlight.reject" {
			actions[action.Title] = action
		}
	}
	return actions
}

// outsideCI lets runs keep changes.
func outsideCI(t *testing.T) {
	needBrowser(t)
	t.Setenv("CI", "")
}

const wrongExamples = `//go:build js

package shop

import "fmt"

func Example_total() {
	fmt.Println(3)
	// Output: 2
}

func Example_name() {
	fmt.Println("cart")
	// Output: basket
}
`

func TestAnExplorerReviewsExamples(t *testing.T) {
	outsideCI(t)
	e, dir := open(t, files{"a_test.go": wrongExamples})
	equal(t, e.run(nil), counts{"failed": 2})
	changes := e.changes()
	if len(changes) != 2 {
		t.Fatalf("want two changes, got %+v", changes)
	}
	total, name, path := changes[0], changes[1], filepath.Join(dir, "a_test.go")
	equal(t, []string{total.Title, total.Test, total.File, total.Old, total.New}, []string{"Example_total", e.node("Example_total").ID, "a_test.go", "2", "3"})

	untrusted := plain(t, dir, object{})
	equal(t, len(untrusted.changes()), 2)
	err := untrusted.Call(e.ctx, "footlight/review", object{"accept": []string{total.ID}}, nil)
	wantCode(t, err, jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed))
	equal(t, untrusted.summary("footlight.accept", total.ID), "Reviewing: the folder is not trusted yet, so nothing in it is changed")
	elsewhere, _ := open(t, files{})
	elsewhere.notify("footlight/trust", object{})
	const gone = "the change no longer waits; run its test again"
	equal(t, elsewhere.review(object{"accept": []string{total.ID}}), reviewed{Rerun: []string{}, Problem: gone})
	equal(t, e.read(path), wrongExamples)

	reply := e.review(object{"accept": []string{total.ID, "unknown"}, "reject": []string{name.ID}})
	equal(t, reply, reviewed{Rerun: []string{total.Test}, Problem: gone})
	equal(t, e.read(path), strings.Replace(wrongExamples, "Output: 2", "Output: 3", 1))
	equal(t, e.changes(), []change{})
	equal(t, e.run(object{"include": reply.Rerun}), counts{"passed": 1})
}

func TestCodeActionsReviewSnapshots(t *testing.T) {
	outsideCI(t)
	const text = "import {snapshot} from 'footlight'\nimport n from './n.js'\nit('a', () => {\n  return snapshot(n)\n})\nit('b', () => snapshot(-n))\n"
	e, dir := openScriptsAs(t, object{}, files{"footlight.json": "{}", "a.test.js": text, "n.js": "export default 1"})
	path := filepath.Join(dir, "a.test.js")
	summary := func(want string, c command) {
		t.Helper()
		before := now(e, func(v *view) int { return len(v.Shown) })
		e.execute(c.Command, c.Arguments...)
		e.await(want, func(v *view) bool { return slices.Contains(v.Shown[before:], want) })
	}
	action := func(line int, prefix string) command {
		t.Helper()
		actions := e.reviewActions(path, line)
		for title, c := range actions {
			if strings.HasPrefix(title, prefix) {
				return c
			}
		}
		t.Fatalf("line %d has no %q in %q", line, prefix, slices.Sorted(maps.Keys(actions)))
		return command{}
	}
	runAll := command{Command: "footlight.run"}
	summary("2 passed", runAll)
	stored := e.read(path + ".baseline")
	write(t, dir, files{"n.js": "export default 22"})
	summary("2 failed", runAll)

	e.show(path, "\n"+text)
	equal(t, len(e.reviewActions(path, 4)), 0)
	summary("Rejected: the baseline stays as it is.", action(5, "Reject change: a"))
	equal(t, len(e.reviewActions(path, 5)), 0)
	equal(t, e.read(path+".baseline"), stored)

	e.edit(path, text)
	summary("2 failed", runAll)
	summary("2 passed", action(4, "Accept all 2 changes"))
	e.eventually(failures)
	equal(t, strings.Contains(e.read(path+".baseline"), "-22"), true)

	write(t, dir, files{"n.js": "export default 333"})
	summary("2 failed", runAll)
	summary("1 passed", action(6, "Accept change: b"))
	equal(t, len(e.changes()), 1)
}

func TestAcceptingAnObjectRerunsAllTestsThatUseIt(t *testing.T) {
	outsideCI(t)
	text := uiTest(`document.body.innerHTML = '<button id="add">Add to basket</button>'; await ui.object("Add").click({ timeout: 1000 });`)
	e, _ := openScripts(t, files{
		"footlight.json": "{}", "a.test.js": text, "b.test.js": text, "other.test.js": `it("fails", () => { throw 1 })`,
		"footlight.objects.json": `{"version": 1, "objects": {"Add": {"tag": "button", "role": "button", "name": "Add to cart", "id": "add"}}}`,
	})
	equal(t, e.run(nil), counts{"failed": 3})
	changes := e.changes()
	if len(changes) != 1 {
		t.Fatalf("want one change, got %+v", changes)
	}
	reply := e.review(object{"accept": []string{changes[0].ID}})
	equal(t, e.run(object{"include": reply.Rerun}), counts{"passed": 2})
}

func TestShowingWithoutADisplayKeepsTheVerdict(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems always have a display")
	}
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	const text = `it("a", () => {})`
	e, dir := openScriptsAs(t, object{}, files{"footlight.json": "{}", "a.test.js": text})
	path := filepath.Join(dir, "a.test.js")
	e.show(path, text)
	equal(t, e.summary("footlight.run"), "1 passed")
	equal(t, e.summary("footlight.show", e.node("a").ID), "Could not run the tests: a browser window needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set")
	equal(t, e.hints(path), []string{"1:17 ✓ passed"})
}
