package jstests_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"footlight/discovery/project"
	"footlight/discovery/script/jstests"
	"footlight/discovery/sourcemap"
	"footlight/discovery/tree"
)

const unit tree.ID = "unit"

func parse(t testing.TB, path, src string) *jstests.File {
	t.Helper()
	f, err := jstests.Parse(path, []byte(src))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// frameworkNamed takes a name, or the likes of vitest@4.
func frameworkNamed(name string) project.Framework {
	name, version, _ := strings.Cut(name, "@")
	major, _ := strconv.Atoi(version)
	return project.Framework{Name: project.FrameworkName(name), Major: major}
}

// picture draws a line for each node: a suite ends in a slash, and an open one in an ellipsis too.
func picture(nodes []tree.Node, parent tree.ID, indent string) string {
	var out strings.Builder
	for _, n := range nodes {
		if n.Parent != parent {
			continue
		}
		out.WriteString(indent + n.Name)
		if n.Kind == tree.Suite {
			out.WriteString("/")
		}
		if n.Open {
			out.WriteString("…")
		}
		out.WriteString("\n" + picture(nodes, n.ID, indent+"  "))
	}
	return out.String()
}

// examples returns the files of the archives. Each source is followed by its tree, under the name of a framework.
func examples(t testing.TB) []txtar.File {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.txtar")
	var files []txtar.File
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, archive.Files...)
	}
	if len(files) == 0 {
		t.Fatal("no examples")
	}
	return files
}

func TestExamples(t *testing.T) {
	var source txtar.File
	for _, file := range examples(t) {
		if filepath.Ext(file.Name) != "" {
			source = file
			continue
		}
		t.Run(source.Name+"/"+file.Name, func(t *testing.T) {
			clean := string(source.Data)
			for _, src := range []string{clean, "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n")} {
				got := picture(parse(t, source.Name, src).Nodes(unit, frameworkNamed(file.Name), nil), unit, "")
				if diff := cmp.Diff(string(file.Data), got); diff != "" {
					t.Fatalf("tree (-want +got):\n%s", diff)
				}
			}
		})
	}
}

func TestRowsFollowTheProjectsLimit(t *testing.T) {
	file := parse(t, "a.js", `it.each([{ a: "short" }, { a: "longer than ten" }])("$a", f)`)
	for major, options := range map[int]string{4: `{"chaiConfig":{"truncateThreshold":10}}`, 5: `{"taskTitleValueFormatTruncate":10}`} {
		nodes := file.Nodes(unit, project.Framework{Name: project.Vitest, Major: major, Options: []byte(options)}, nil)
		if len(nodes) != 1 || !strings.Contains(nodes[0].Name, "short") {
			t.Errorf("Vitest %d lists %v", major, nodes)
		}
	}
}

func TestNestedTablesAreBounded(t *testing.T) {
	const depth = 30
	src := strings.Repeat(`describe.each([1, 2, 3])("%i", () => {`, depth) + strings.Repeat("})", depth)
	if !parse(t, "a.js", src).HasTests() {
		t.Error("no tests")
	}
}

func TestHasTests(t *testing.T) {
	for src, want := range map[string]bool{
		`for (const n of names) it(n, f)`:                         true,
		`export function shared() { it("a", f) }`:                 true,
		`class A { add() { QUnit.test("a", f) } }`:                true,
		`QUnit[ok ? "test" : "skip"]("a", f)`:                     true,
		`import { test } from "./harness.js"; test("a", f)`:       true,
		`import { pattern } from "./a.js"; pattern.test("a")`:     false,
		`import { test } from "node:test"; test("a", f)`:          false,
		`/a/.test("a"); pattern.test("a"); pattern?.test("a")`:    false,
		`function a(it) { it("a", f) }`:                           false,
		`function a() { test("a") } var b, test = c`:              false,
		`class A { test(a) {} it = 1; static describe(a, b) {} }`: false,
		`x = { test(a) {}, async it(a) {} }`:                      false,
		"// it('a', f)\n'it(\"a\", f)'; `it('a', f)`":             false,
		`beforeEach(f); QUnit.config.autostart = false`:           false,
	} {
		if got := parse(t, "a.js", src).HasTests(); got != want {
			t.Errorf("HasTests of %s = %v", src, got)
		}
	}
}

func TestImportsAndHints(t *testing.T) {
	for src, want := range map[string]jstests.Hints{
		`describe("a", () => it("b", f))`:       {},
		`describe("a", () => before(f))`:        {Framework: project.Mocha},
		`suite("a", f); export {}`:              {Framework: project.Mocha, TDD: true, Module: true},
		`import "vitest"; it("a", f)`:           {Framework: project.Vitest, Module: true},
		`fit("a", f); import("b")`:              {Framework: project.Jasmine},
		`it("a", () => { jasmine.clock() })`:    {Framework: project.Jasmine},
		`import q from "qunit"; q.test("a", f)`: {Framework: project.QUnit, Module: true},
	} {
		if got := parse(t, "a.js", src).Hints; got != want {
			t.Errorf("hints of %s = %+v, want %+v", src, got, want)
		}
	}
	f := parse(t, "a.ts", `import a, * as b from "a"; import "./b"; import type { C } from "c"; export * from "d"
		export const e = "e"; import f = require("f"); it("x", () => import("g"), require("a"), require("h" + i))`)
	if diff := cmp.Diff([]string{"a", "./b", "d", "f", "g"}, f.Imports); diff != "" {
		t.Errorf("imports (-want +got):\n%s", diff)
	}
}

func TestEqualNamesHaveTheIDsOfTheRun(t *testing.T) {
	nodes := parse(t, "a.js", `it("a"); describe("a", () => { it("a") }); it("a")`).Nodes(unit, frameworkNamed("mocha"), nil)
	suite := jstests.ID(unit, tree.Suite, "a", 0)
	want := []tree.ID{jstests.ID(unit, tree.Test, "a", 0), suite, jstests.ID(suite, tree.Test, "a", 0), jstests.ID(unit, tree.Test, "a", 1)}
	var got []tree.ID
	for _, n := range nodes {
		got = append(got, n.ID)
	}
	if !cmp.Equal(got, want) || want[0] == want[1] {
		t.Errorf("ids = %v, want %v, all different", got, want)
	}
}

func extent(l tree.Location) string {
	return fmt.Sprintf("%s %d:%d-%d:%d", filepath.Base(l.Path), l.Line, l.Column, l.EndLine, l.EndColumn)
}

func TestLocations(t *testing.T) {
	for _, c := range []struct{ path, src, want string }{
		{"a.js", "\uFEFFit('a')", "a.js 1:0-1:7"},
		{"a.js", "\r\n\r  it.only('a', () => {\r\n});", "a.js 3:2-4:2"},
		{"a.js", "\u00a0it('a')", "a.js 1:1-1:8"},
		{"a.js", "'😀é'; it('😀')", "a.js 1:7-1:15"},
		{"a.js", "'\u2028'; it('a')", "a.js 1:5-1:12"},
		{"a.js", "var import_mocha;\n(0, import_mocha.it)('a')", "a.js 2:0-2:25"},
		{"a.tsx", "@d class A<T> {} let a: A<1> = <b>'</b>; it('a')", "a.tsx 1:41-1:48"},
		{"a.html", "<p>é\n<script>it('a')</script>", "a.html 2:8-2:15"},
	} {
		nodes := parse(t, c.path, c.src).Nodes(unit, frameworkNamed("mocha"), nil)
		if len(nodes) != 1 || extent(nodes[0].Location) != c.want {
			t.Errorf("%q has %+v, want one test at %s", c.src, nodes, c.want)
		}
	}
}

func TestBundlesLeadToTheirSources(t *testing.T) {
	dir := t.TempDir()
	for name, src := range map[string]string{
		"all.js": `import "./a.ts"; require("./b.js")`,
		"a.ts":   "import { describe, it } from 'mocha'\ntype A = 1\ndescribe('a', () => {\n  it('one', () => {\n    f()\n  })\n})\n",
		"b.js":   "exports.b = 1\n\nit('two', function () {\n  f()\n})\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(src), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// The map counts the banner's line separator as a line.
	built := api.Build(api.BuildOptions{
		AbsWorkingDir: dir, EntryPoints: []string{"all.js"}, Outfile: "out.js", Bundle: true,
		External: []string{"mocha"}, Sourcemap: api.SourceMapInline, Banner: map[string]string{"js": "/*\u2028*/"},
	})
	if len(built.Errors) > 0 {
		t.Fatal(built.Errors)
	}
	out := built.OutputFiles[0]
	m, err := sourcemap.ForFile(out.Path, out.Contents, os.ReadFile)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, n := range parse(t, out.Path, string(out.Contents)).Nodes(unit, frameworkNamed("mocha"), m) {
		got[n.Name] = extent(n.Location)
	}
	if diff := cmp.Diff(map[string]string{"a": "a.ts 3:0-7:2", "one": "a.ts 4:2-6:4", "two": "b.js 3:0-5:2"}, got); diff != "" {
		t.Errorf("locations (-want +got):\n%s", diff)
	}
}

func TestRefusals(t *testing.T) {
	const deep, tooDeep = 100_000, "more than 1000 levels deep"
	for _, c := range []struct{ src, want string }{
		{"describe('a', () => {\n it('b')", "a.js:1:21: { is never closed"},
		{"it('a\n')", "a.js:1:4: this string is never closed"},
		{"it(`a)", "a.js:1:4: ` is never closed"},
		{"it('a') /* b", "a.js:1:9: this comment is never closed"},
		{"it('a'))", "a.js:1:8: unexpected )"},
		{"it" + strings.Repeat("(", deep), tooDeep},
		{"it;" + strings.Repeat("`${", deep), tooDeep},
		{"it;" + strings.Repeat("<a>", deep), tooDeep},
		{"it;" + strings.Repeat("if (a) ", deep), tooDeep},
		{"it;" + strings.Repeat("a = ", deep), tooDeep},
		{"it;" + strings.Repeat("a => ", 3000), tooDeep},
		{strings.Repeat(" ", jstests.MaxSize+1), "larger than 64 MiB"},
	} {
		if _, err := jstests.Parse("a.js", []byte(c.src)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30q gives %v, want %q", c.src, err, c.want)
		}
	}
}

func TestLongChainsAreNoNesting(t *testing.T) {
	for _, link := range []string{"a + ", "a ? b : ", "a().", "!", "if (a) b; else "} {
		if nodes := parse(t, "a.js", strings.Repeat(link, 50_000)+"z; it('a')").Nodes(unit, frameworkNamed("mocha"), nil); len(nodes) != 1 {
			t.Errorf("after a chain of %q there are %d nodes, want 1", link, len(nodes))
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, file := range examples(f) {
		f.Add(filepath.Ext(file.Name), file.Data)
	}
	f.Fuzz(func(t *testing.T, extension string, src []byte) {
		file, err := jstests.Parse("a"+extension, src)
		if err != nil {
			return
		}
		seen := map[tree.ID]bool{unit: true}
		for _, n := range file.Nodes(unit, project.Framework{}, nil) {
			if seen[n.ID] || !seen[n.Parent] || n.Line < 1 || n.EndLine < n.Line || !file.HasTests() {
				t.Fatalf("bad node %+v", n)
			}
			seen[n.ID] = true
		}
	})
}

func BenchmarkParse(b *testing.B) {
	test := "  it('adds', () => {\n    const list: HTMLElement = render<Item>([1, 2]);\n    expect(list.children).to.have.length(2);\n  });\n"
	src := []byte("import { expect } from 'chai';\ndescribe('cart', () => {\n" + strings.Repeat(test, 10) + "});\n")
	b.SetBytes(int64(len(src)))
	for b.Loop() {
		f, err := jstests.Parse("a.ts", src)
		if err != nil {
			b.Fatal(err)
		}
		f.Nodes(unit, frameworkNamed("mocha"), nil)
	}
}
