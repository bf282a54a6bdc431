package jstests

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

const importsUI = "import { ui } from \"footlight\";\n"

func TestObjectNames(t *testing.T) {
	// A name that is not a whole argument is followed by an ellipsis.
	for src, want := range map[string][]string{
		importsUI + "ui.object('It\\'s'); page?.object(`Cart`); p\n.object(\n\"A\",\n)":    {"It's", "Cart", "A"},
		importsUI + "it('a', () => {\n ui.object(\"Ad\n});\nit('b', () => ui.object('B'))": {"Ad…", "B"},
		importsUI + `ui.object("`: {"…"},
		importsUI + "ui.object('Row ' + i); ui.object(`Row ${i}`); ui.object(name)":         {"Row …"},
		importsUI + "// ui.object('A')\n'ui.object(\"B\")'; /.object('C')/; object('D')":    nil,
		importsUI + "const a = <p onClick={() => ui.object('A')}>it's ui.object('B')</p>":   {"A"},
		importsUI + "import { z } from 'zod'; z.object('A'); z.coerce.object('B')":          nil,
		importsUI + "const yup = require('yup'); yup.object('A'); knobs.object('B', {})":    nil,
		importsUI + "import { page } from './setup'; page.object('A')":                      {"A"},
		"it('a', async () => { (await import('footlight')).ui.object('A') })":               {"A"},
		"import type { Page } from 'footlight'; const f = (p) => p.object('A')":             {"A"},
		"// import { ui } from 'footlight'\nconst tool = 'footlight'; thing.object('Cart')": nil,
	} {
		var got []string
		for _, name := range ObjectNames("a.test.js", src) {
			if !name.Whole {
				name.Value += "…"
			}
			got = append(got, name.Value)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s\ngot %q, want %q", src, got, want)
		}
	}
}

func apply(src string, edits []Edit) string {
	for _, e := range slices.Backward(edits) {
		src = src[:e.Start] + e.Text + src[e.End:]
	}
	return src
}

func TestInsert(t *testing.T) {
	// The bar is the cursor.
	for name, c := range map[string]struct{ path, before, after string }{
		"a blank line": {"a.js",
			importsUI + "it('a', async () => {\n    one();\n  |\n    two();\n});",
			importsUI + "it('a', async () => {\n    one();\n    await ui;\n    two();\n});"},
		"within a statement": {"a.js",
			importsUI + "it('a', async () => {\n\tone({\n\t\ta: |1,\n\t})\n\t.then() // why\n\ttwo()\n})",
			importsUI + "it('a', async () => {\n\tone({\n\t\ta: 1,\n\t})\n\t.then() // why\n\tawait ui;\n\ttwo()\n})"},
		"before a statement": {"a.js",
			importsUI + "it('a', async () => {\n  one();\n|  two();\n});",
			importsUI + "it('a', async () => {\n  one();\n  await ui;\n  two();\n});"},
		"a block comment": {"a.js",
			importsUI + "it('a', async () => {\n  /* one|\n  two */\n});",
			importsUI + "it('a', async () => {\n  /* one\n  two */\n  await ui;\n});"},
		"a branch": {"a.js",
			importsUI + "it('a', function () {\n  if (a) {\n    one();|\n  } else {}\n});",
			importsUI + "it('a', async function () {\n  if (a) {\n    one();\n    await ui;\n  } else {}\n});"},
		"the title of an empty test": {"a.ts",
			"import a from 'a' // why\n\ndescribe('s', () => {\n\tit('|a', async (): Promise<void> => {});\n});",
			"import a from 'a' // why\n" + importsUI + "\ndescribe('s', () => {\n\tit('a', async (): Promise<void> => {\n\t\tawait ui;\n\t});\n});"},
		"no import yet": {"a.ts",
			"// @ts-nocheck\n\n// about a\nit('a', t => {|});",
			"// @ts-nocheck\n\n" + importsUI + "\n// about a\nit('a', async t => {\n  await ui;\n});"},
		"other names": {"a.ts",
			"import type { Page } from 'footlight';\nimport { ui as u } from 'footlight';\nit('a', async () => { one();| two(); });",
			"import type { Page } from 'footlight';\nimport { ui as u, ui } from 'footlight';\nit('a', async () => { one();\n  await ui;\n  two(); });"},
		"a classic script": {"a.js",
			"it('a', async () => { const { ui } = await import('footlight'); });\nit('b', async () => {\n|\n});",
			"it('a', async () => { const { ui } = await import('footlight'); });\nit('b', async () => {\n  const { ui } = await import(\"footlight\");\n  await ui;\n});"},
		"a classic script that has the name": {"a.js",
			"it('a', async () => {\n  const { ui } = await import('footlight');|\n});",
			"it('a', async () => {\n  const { ui } = await import('footlight');\n  await ui;\n});"},
	} {
		for _, eol := range []string{"\n", "\r\n"} {
			head, tail, _ := strings.Cut(strings.ReplaceAll(c.before, "\n", eol), "|")
			site, ok := ReadDraft(c.path, head+tail).Site(len(head))
			if !ok {
				t.Errorf("%s: no site", name)
			} else if diff := cmp.Diff(strings.ReplaceAll(c.after, "\n", eol), apply(head+tail, site.Insert("await ui;\n", []string{"ui"}))); diff != "" {
				t.Errorf("%s, with %q:\n%s", name, eol, diff)
			}
		}
	}
}

func TestASiteKnowsItsSurroundings(t *testing.T) {
	src := "let page;\nit('a', () => { ui.open('/a'); const page2 = 1; });\nit('b', () => { ui.open('/b'); here(); const page2 = ui.open('/c'); });"
	draft := ReadDraft("a.js", src)
	if _, ok := draft.Site(0); ok {
		t.Error("the top level is a site")
	}
	for at, want := range map[string]string{"ui.open('/a')": "/a", "here": "/b"} {
		site, _ := draft.Site(strings.Index(src, at))
		if name := site.FreeName("page"); site.URL != want || name != "page3" {
			t.Errorf("at %s: got %s and %s, want %s and page3", at, site.URL, name, want)
		}
	}
}

func TestAnyDraftCanBeRead(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		importsUI, "it('a', () => {", "function", "})", "{", "}", "(", ")", "=>", ":", ";", ",", "\n", "\r\n", " ", `"`, "'", "`", "${", `\`,
		"/*", "*/", "//", "/", "<a>", "ui.object(", "ui.open(", "import", "from", "with", `"footlight"`, "= await import(", "é",
	})
	rapid.Check(t, func(t *rapid.T) {
		src := strings.Join(rapid.SliceOfN(pieces, 0, 30).Draw(t, "pieces"), "")
		ObjectNames("a.tsx", importsUI+src)
		draft := ReadDraft("a.tsx", src)
		for offset := range len(src) + 1 {
			if site, ok := draft.Site(offset); ok {
				after := apply(src, site.Insert("await ui;\n", []string{"ui"}))
				if !strings.Contains(after, "await ui;") || !keeps(after, src) {
					t.Fatalf("at %d of %q: got %q", offset, src, after)
				}
			}
		}
	})
}

// keeps reports whether all but the white space of a text is still there, in order.
func keeps(after, before string) (found bool) {
	for _, r := range strings.Join(strings.Fields(before), "") {
		if _, after, found = strings.Cut(after, string(r)); !found {
			return false
		}
	}
	return true
}
