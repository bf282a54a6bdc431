package adapter_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

const shopMap = `{
  "version": 1,
  "objects": {
    "Add to cart": { "role": "button", "name": "` + "```" + `\n[a](b)" },
    "Zoë's \"cart\"": { "role": "list" }
  }
}
`

func uiTest(body string) string {
	return "import { ui } from \"footlight\";\nit(\"buys\", async () => {\n" + body + "\n});\n"
}

func position(line, character int) protocol.Position {
	return protocol.Position{Line: uint32(line), Character: uint32(character)}
}

func within(line, start, end int) protocol.Range {
	return protocol.Range{Start: position(line, start), End: position(line, end)}
}

// at asks about a place, counted from 0.
func at[T any](e *editor, method, path string, line, character int) (answer T) {
	e.t.Helper()
	params := object{"textDocument": document(path, object{}), "position": object{"line": line, "character": character}}
	e.must(e.Call(e.ctx, method, params, &answer))
	return answer
}

func (e *editor) awaitProblems(path string, want ...string) {
	e.t.Helper()
	var got []string
	if err := e.Await(e.ctx, func(v *view) bool {
		got = nil
		for _, d := range v.Diagnostics[path] {
			got = append(got, d.Message)
		}
		return slices.Equal(got, want)
	}); err != nil {
		e.t.Fatalf("%s has %q, want %q: %v", path, got, want, err)
	}
}

func TestNamesOfObjectsCompleteAndLeadToTheMap(t *testing.T) {
	text := uiTest("  /*😀*/ ui.object(\"Add to cart\");\n  ui.object('Zo).click();")
	e, dir := openScripts(t, files{"footlight.json": "{}", "test/a.test.js": text, "footlight.objects.json": "\ufeff" + strings.ReplaceAll(shopMap, "\n", "\r\n")})
	path := filepath.Join(dir, "test/a.test.js")
	e.show(path, text)

	type item struct{ TextEdit protocol.TextEdit }
	equal(t, at[[]item](e, "textDocument/completion", path, 2, 22), []item{
		{protocol.TextEdit{Range: within(2, 20, 31), NewText: "Add to cart"}},
		{protocol.TextEdit{Range: within(2, 20, 31), NewText: `Zoë's \"cart\"`}},
	})
	equal(t, at[[]item](e, "textDocument/completion", path, 3, 15)[1].TextEdit, protocol.TextEdit{Range: within(3, 13, 15), NewText: `Zoë\'s "cart"'`})
	equal(t, at[[]item](e, "textDocument/completion", path, 1, 5), []item{})

	hover := at[struct{ Contents struct{ Value string } }](e, "textDocument/hover", path, 2, 22)
	equal(t, hover.Contents.Value, "```json\n{\n  \"role\": \"button\",\n  \"name\": \"```\\n[a](b)\"\n}\n```")
	equal(t, at[any](e, "textDocument/hover", path, 2, 3), nil)
	entry := at[protocol.Location](e, "textDocument/definition", path, 2, 22)
	equal(t, entry, protocol.Location{URI: uri.File(filepath.Join(dir, "footlight.objects.json")), Range: within(3, 4, 17)})
}

func TestUnknownObjectsFollowBothFiles(t *testing.T) {
	const unknown = `unknown object "Add to kart": did you mean "Add to cart"?`
	for name, capabilities := range map[string]object{"an explorer": {"experimental": object{"footlight": object{}}}, "any editor": {}} {
		t.Run(name, func(t *testing.T) {
			other := "import { z } from \"zod\";\nit(\"parses\", () => z.object(\"footlight\"));\n"
			e, dir := openScriptsAs(t, capabilities, files{"footlight.json": "{}", "a.test.js": uiTest(""), "b.test.js": other, "footlight.objects.json": shopMap})
			path, mapPath := filepath.Join(dir, "a.test.js"), filepath.Join(dir, "footlight.objects.json")
			e.show(filepath.Join(dir, "b.test.js"), other)
			e.show(path, uiTest(`ui.object("Add to kart"); ui.object("Row " + 1);`))
			e.awaitProblems(path, unknown)
			equal(t, now(e, func(v *view) int { return len(v.Diagnostics) }), 1)

			type fix struct {
				Edit struct {
					Changes map[uri.URI][]protocol.TextEdit
				}
			}
			equal(t, about[fix](e, "codeAction", path, 3, 3)[0].Edit.Changes[uri.File(path)], []protocol.TextEdit{{Range: within(2, 11, 22), NewText: "Add to cart"}})

			renamed := strings.Replace(shopMap, "Add to cart", "Add to kart", 1)
			e.show(mapPath, renamed)
			e.awaitProblems(path)
			e.edit(mapPath, strings.Replace(shopMap, "role", "rol", 1))
			e.awaitProblems(mapPath, `unknown key "rol": did you mean "role"?`)
			e.notify("textDocument/didClose", object{"textDocument": document(mapPath, object{})})
			e.awaitProblems(mapPath)
			e.awaitProblems(path, unknown)
			write(t, dir, files{"footlight.objects.json": renamed})
			e.awaitProblems(path)
		})
	}
}
