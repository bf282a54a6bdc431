package adapter_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"footlight/adapter"
	"footlight/executor"
	"footlight/executor/objectmap/recorder"
)

// window stands in for the user at the recorder's window, who does nothing until the test closes it.
type window struct {
	opened chan recorder.Options
	close  chan struct{}
}

func openRecorder(t *testing.T, capabilities object, text string) (e *editor, path string, w window) {
	w = window{make(chan recorder.Options, 1), make(chan struct{})}
	e, dir := openScriptsAs(t, capabilities, files{"footlight.json": "{}", "test/a.test.js": text}, func(o *adapter.Options) {
		o.Record = func(ctx context.Context, _ *executor.Executor, options recorder.Options) (recorder.Recording, error) {
			w.opened <- options
			select {
			case <-w.close:
			case <-ctx.Done():
			}
			return recorder.Recording{URL: options.URL}, nil
		}
	})
	path = filepath.Join(dir, "test/a.test.js")
	e.show(path, text)
	return e, path, w
}

type versionedEdit struct {
	TextDocument struct{ Version int }
	Edits        []protocol.TextEdit
}

// applyTo takes a text in ASCII.
func (v versionedEdit) applyTo(text string) string {
	lines := strings.SplitAfter(text, "\n")
	offset := func(p protocol.Position) int { return len(strings.Join(lines[:p.Line], "")) + int(p.Character) }
	for _, edit := range slices.Backward(v.Edits) {
		text = text[:offset(edit.Range.Start)] + edit.NewText + text[offset(edit.Range.End):]
	}
	return text
}

func TestRecordingsLandAtTheCursorAfterTyping(t *testing.T) {
	const before = "import { a } from 'a';\r\nit('one', async () => {\r\n\tawait ui.open('/shop');\r\n});\r\nit('two', () => {\r\n\tfirst();\r\n\tlast();\r\n});\r\n"
	e, path, w := openRecorder(t, object{"workspace": object{"workspaceEdit": object{"documentChanges": true}}}, before)
	e.Answer("window/showMessageRequest", func([]byte) any { return object{"title": "Trust"} })
	edits, applied := make(chan versionedEdit), make(chan bool)
	e.Answer("workspace/applyEdit", func(raw []byte) any {
		var params struct {
			Edit struct{ DocumentChanges []versionedEdit }
		}
		if err := json.Unmarshal(raw, &params); err != nil {
			t.Error(err)
		}
		edits <- params.Edit.DocumentChanges[0]
		return object{"applied": <-applied}
	})

	actions := about[command](e, "codeAction", path, 7, 7)
	action := actions[slices.IndexFunc(actions, func(c command) bool { return c.Command == "footlight.record" })]
	equal(t, action.Title, "Record at cursor: /shop")
	e.execute(action.Command, action.Arguments...)
	equal(t, (<-w.opened).MapPath, filepath.Join(filepath.Dir(filepath.Dir(path)), "footlight.objects.json"))
	wantCode(t, e.Call(e.ctx, "workspace/executeCommand", object{"command": action.Command, "arguments": action.Arguments}, nil), jsonrpc2.InvalidParams)

	close(w.close)
	equal(t, (<-edits).TextDocument.Version, 1)
	typed := strings.Replace(before, "it('one'", "let page;\r\n\r\nit('one'", 1) + "// the end\r\n"
	e.edit(path, typed)
	applied <- false
	edit := <-edits
	equal(t, edit.TextDocument.Version, 2)
	equal(t, edit.applyTo(typed), strings.NewReplacer(
		"'a';\r\n", "'a';\r\nimport { ui } from \"footlight\";\r\n",
		"'two', ", "'two', async ",
		"\tlast", "\tconst page2 = await ui.open(\"/shop\");\r\n\tlast",
	).Replace(typed))
	equal(t, e.told(func() { applied <- true }), "Recorded. Steps: 0. New objects: 0.")
}

func TestRecordingNeedsTrustAndCanBeCancelled(t *testing.T) {
	e, path, w := openRecorder(t, object{"experimental": object{"footlight": object{}}, "window": object{"workDoneProgress": true}}, uiTest(""))
	for _, refused := range [][]any{{uri.File(path), 0, 0, "/shop"}, {uri.File(path), 2, 0, ""}, {uri.File(path)}} {
		wantCode(t, e.Call(e.ctx, "workspace/executeCommand", object{"command": "footlight.record", "arguments": refused}, nil), jsonrpc2.InvalidParams)
	}
	arguments := []any{uri.File(path), 2, 0, "/shop"}
	equal(t, e.summary("footlight.record", arguments...), "Recording: the folder is not trusted yet, so nothing in it is changed")
	equal(t, len(w.opened), 0)

	e.notify("footlight/trust", object{})
	e.execute("footlight.record", arguments...)
	<-w.opened
	e.await("progress", func(v *view) bool { return v.Progress["footlight-2"].Kind == "report" })
	equal(t, e.told(func() { e.notify("window/workDoneProgress/cancel", object{"token": "footlight-2"}) }), "Cancelled the recording.")
	equal(t, now(e, func(v *view) int { return v.Received["workspace/applyEdit"] }), 0)
}

func TestARecordingOutlivesItsTest(t *testing.T) {
	e, path, w := openRecorder(t, object{}, uiTest("ui.open('/shop');"))
	e.notify("footlight/trust", object{})
	equal(t, at[struct{ URL string }](e, "footlight/recordingUrl", path, 2, 0).URL, "/shop")
	e.execute("footlight.record", uri.File(path), 2, 0, "")
	<-w.opened
	e.edit(path, "")
	at[any](e, "textDocument/hover", path, 0, 0) // The reply shows that the edit has arrived.

	_, kept, _ := strings.Cut(e.told(func() { close(w.close) }), "the test is gone, so the statements are in ")
	statements, err := os.ReadFile(kept)
	e.must(err)
	e.must(os.Remove(kept))
	e.must(os.Remove(filepath.Dir(kept)))
	equal(t, string(statements), "const page = await ui.open(\"/shop\");\n")
}
