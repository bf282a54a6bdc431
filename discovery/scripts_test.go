package discovery_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/tree"
)

// Listing never runs a framework, so an empty file stands for its browser build.
const (
	mochaInstalled = "-- node_modules/mocha/mocha.js --\n"
	mochaPackage   = mochaInstalled + "-- package.json --\n{\"name\": \"web\", \"devDependencies\": {\"mocha\": \"*\"}}\n"
	domTest        = "it('draws', () => document.body);\n"
	plainTest      = "it('adds', () => {});\n"
)

func file(name, text string) string {
	return "-- " + name + " --\n" + strings.TrimSuffix(text, "\n") + "\n"
}

// command scans as the command line does.
func (f *fixture) command(purpose discovery.Purpose, names ...string) *fixture {
	f.t.Helper()
	f.must(f.open(discovery.Options{Purpose: purpose, Trusted: true, Named: names}).Scan(f.t.Context()))
	return f
}

// named returns the titles of what the names select.
func (f *fixture) named(names ...string) []string {
	f.t.Helper()
	ids, err := f.command(discovery.ForList, names...).Resolve()
	f.must(err)
	var titles []string
	for _, id := range ids {
		titles = append(titles, f.title(id))
	}
	return titles
}

func (f *fixture) refresh(names ...string) {
	f.t.Helper()
	var ids []tree.ID
	for _, name := range names {
		ids = append(ids, f.node(name).ID)
	}
	f.must(f.Refresh(f.t.Context(), ids))
}

func (f *fixture) page(unit string) *project.Page { return f.node(unit).Unit.Project.Page }

// loads returns how and what a unit's page loads.
func (f *fixture) loads(unit string) []string {
	var files []string
	for _, file := range f.page(unit).Files {
		files = append(files, string(file.Loading)+" "+discovery.Rel(f.dir, file.Path))
	}
	return files
}

func TestScriptsAreFoundByTheirNames(t *testing.T) {
	f := newFixture(t, mochaPackage+shopModule+file("cart/a_test.go", "JSTEST A")+file(".gitignore", "dist")+
		file("src/a.test.ts", domTest)+file("src/B.SPEC.MJS", "\uFEFF"+plainTest)+file("src/c.spec.tsx", "it('x', () => <p/>)")+
		file("src/a.ts", plainTest)+file("src/a.test.d.ts", "")+file("src/a.test.data.js", "export default 1")+
		file("dist/a.test.js", plainTest)+file("node_modules/x/a.test.js", plainTest)+
		file("e2e/a.spec.ts", "import {test} from '@playwright/test'; test('x', () => {})")).scan()
	f.expect("cart > TestA", "web > src/B.SPEC.MJS > adds", "web > src/a.test.ts > draws", "web > src/c.spec.tsx > x")
	page := f.page("src/a.test.ts")
	equal(t, project.Bundled, page.Tests)
	equal(t, []project.Mount{{URL: "/", Path: f.dir}}, page.Mounts)
	equal(t, f.path("node_modules/mocha/mocha.js"), page.Framework.Script)
}

func TestEachPackageOfAMonorepoIsAProject(t *testing.T) {
	f := newFixture(t, mochaPackage+file("a/package.json", `{"name": "a"}`)+file("a/test/package.json", `{"type": "module"}`)+
		file("a/test/x.test.js", domTest)+file("b/package.json", `{"devDependencies": {"qunit": "*"}}`)+
		file("b/node_modules/qunit/qunit/qunit.js", "")+file("b/y.test.js", "QUnit.test('y', () => document.body)")).scan()
	f.expect("a > test/x.test.js > draws", "b > y.test.js > y")
	equal(t, project.QUnit, f.page("y.test.js").Framework.Name)
	equal(t, []project.Mount{{URL: "/", Path: f.path("a")}, {URL: "/@1/node_modules/", Path: f.path("node_modules")}}, f.page("test/x.test.js").Mounts)

	id := f.node("draws").ID
	equal(t, []string{"a > test/x.test.js > draws"}, f.named("a/test/x.test.js:1"))
	equal(t, id, f.node("draws").ID)
	f.expect("a > test/x.test.js > draws")
}

func TestFilesDecideAmongFrameworks(t *testing.T) {
	f := newFixture(t, mochaInstalled+file("node_modules/qunit/qunit/qunit.js", "")+file("package.json", `{"mocha": {"retries": 2, "timeout": 1}}`)+
		file(".mocharc.json", `{"timeout": 500, "check-leaks": true, "bail": false, "require": "ts-node/register"} // ours`)+
		file("bdd.test.js", domTest)+file("tdd.test.js", "suite('s', () => test('t', () => {}))")+file("q.test.js", "QUnit.test('q', () => {})")).scan()
	equal(t, project.QUnit, f.page("q.test.js").Framework.Name)
	equal(t, `{"checkLeaks":true,"retries":2,"timeout":500}`, string(f.page("bdd.test.js").Framework.Options))
	equal(t, `{"checkLeaks":true,"retries":2,"timeout":500,"ui":"tdd"}`, string(f.page("tdd.test.js").Framework.Options))
	contains(t, strings.Join(f.page("bdd.test.js").Notices, ""), `"require" is not followed`)
}

func TestWhoClaimsAProject(t *testing.T) {
	declaring := func(names ...string) string {
		dependencies := map[string]string{}
		for _, name := range names {
			dependencies[name] = "*"
		}
		text, _ := json.Marshal(map[string]any{"devDependencies": dependencies})
		return file("package.json", string(text))
	}
	plain, dom := file("a.test.js", plainTest), file("a.test.js", domTest)
	node := file("a.test.js", "import fs from 'node:fs';\n"+plainTest)
	for name, c := range map[string]struct {
		files       string
		editor, cli bool
	}{
		"no sign":          {plain, false, true},
		"prose":            {file("a.test.js", "// Reads the document. Then\n"+plainTest), false, true},
		"DOM":              {dom, true, true},
		"DOM in an import": {file("a.test.js", "import './view.js';\n"+plainTest) + file("view.ts", "window.name"), true, true},
		"DOM types":        {plain + file("tsconfig.json", `{"compilerOptions": {"lib": ["DOM",]}}`), true, true},
		"browser runner":   {plain + declaring("mocha", "karma"), true, true},
		"Node's modules":   {node, false, false},
		"jsdom":            {dom + declaring("mocha", "jsdom"), false, false},
		"Jest":             {dom + declaring("jest"), false, false},
		"opted in":         {node + file("footlight.json", "{}"), true, true},
		"a config for Go":  {node + file("footlight.json", `{"tags": ["a"]}`), false, false},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, mochaPackage+c.files)
			equal(t, c.editor, len(f.scan().leaves()) > 0)
			equal(t, c.cli, len(f.command(discovery.ForList).leaves()) > 0)
			equal(t, 1, len(f.named("a.test.js")))
			equal(t, 1, len(f.named(".")))
		})
	}
}

func TestAMissingFrameworkIsAnErrorUntilItIsInstalled(t *testing.T) {
	f := newFixture(t, strings.TrimPrefix(mochaPackage, mochaInstalled)+file("a.test.js", domTest)).scan()
	contains(t, f.node("web").Error, "npm install --save-dev mocha")
	f.write("node_modules/mocha/mocha.js", "")
	f.refresh("a.test.js")
	equal(t, "", f.node("web").Error)
}

func TestScriptsFollowEditsAndKeepTheirProject(t *testing.T) {
	f := newFixture(t, mochaPackage+file("a.test.js", domTest)+file("broken.test.js", "it('x', (")).watch()
	f.expect("web > a.test.js > draws", "web > broken.test.js")
	before := f.node("a.test.js").Unit

	f.edit("a.test.js", domTest+plainTest)
	f.edit("a.test.js", domTest+"it('ad")
	f.expect("web > a.test.js > adds", "web > a.test.js > draws", "web > broken.test.js")
	f.CloseBuffer(f.path("a.test.js"))
	f.remove("broken.test.js")
	f.write("new/b.test.js", plainTest)
	f.await("web > a.test.js > draws", "web > new/b.test.js > adds")
	equal(t, true, before == f.node("a.test.js").Unit && before.Project == f.node("new/b.test.js").Unit.Project)

	f.write(".mocharc.json", `{"retries": 1}`)
	f.refresh("a.test.js")
	equal(t, `{"retries":1}`, string(f.page("a.test.js").Framework.Options))
}

func TestRefreshSeesAScriptChangeWithoutAWatcher(t *testing.T) {
	f := newFixture(t, mochaPackage+file("a.test.js", domTest)).scan()
	f.write("a.test.js", domTest+plainTest)
	f.refresh("draws")
	f.expect("web > a.test.js > adds", "web > a.test.js > draws")
}

func TestALineOfABrokenScriptNamesItsFile(t *testing.T) {
	equal(t, []string{"web > a.test.js"}, newFixture(t, mochaPackage+file("a.test.js", "it('x', (")).named("a.test.js:1"))
}

func TestStatedScriptProjects(t *testing.T) {
	f := newFixture(t, mochaPackage+shopModule+file("cart/a_test.go", "JSTEST A")+file(".gitignore", "test")+file("footlight.json", `{"projects": [
		{"name": "classic", "tests": ["test/*.js", "!test/skip.js"], "bundle": false, "isolate": false, "page": "page.html",
		 "scripts": ["node_modules/z/*.js", "a.css"], "timeout": "2s", "browserFlags": ["--lang=de"]},
		{"name": "modern", "tests": ["src"], "exclude": ["src/util.ts"], "setup": ["setup.ts"], "frameworkOptions": {"ui": "tdd"},
		 "bundle": {"alias": {"@": "./src", "react": "preact"}}, "serve": {"/assets": "public"}, "proxies": {"/a": "/b"}, "ignoreUncaught": true},
	]}`)+file("test/a.js", plainTest)+file("test/b.js", "export {};"+domTest)+file("test/skip.js", plainTest)+file("node_modules/z/z.js", "")+
		file("a.css", "")+file("page.html", "<body><p></p></BODY>")+file("src/c.ts", plainTest)+file("src/util.ts", "")+file("setup.ts", "")+
		file("other.test.js", domTest)+file("karma.conf.js", "")).scan()
	f.expect("cart > TestA", "classic > test/a.js > adds", "classic > test/b.js > draws", "modern > src/c.ts > adds")

	equal(t, []string{"classic node_modules/z/z.js", "stylesheet a.css", "classic test/a.js", "module test/b.js"}, f.loads("test/a.js"))
	classic := f.node("test/a.js").Unit.Project
	equal(t, []any{true, "<body><p></p>", "2s", []string{"--lang=de"}}, []any{classic.Page.Shared, classic.Page.Before, classic.Timeout.String(), classic.BrowserFlags})

	modern := f.page("src/c.ts")
	equal(t, []string{"bundled setup.ts"}, f.loads("src/c.ts"))
	equal(t, map[string]string{"@": f.path("src"), "react": "preact"}, modern.Bundling.Alias)
	equal(t, project.Mount{URL: "/assets/", Path: f.path("public")}, modern.Mounts[0])
	equal(t, []any{true, `{"ui":"tdd"}`, []project.Proxy{{From: "/a", To: "/b"}}}, []any{modern.IgnoreUncaught, string(modern.Framework.Options), modern.Proxies})

	f.write("test/c.js", plainTest)
	f.remove("setup.ts")
	f.refresh("test/a.js")
	equal(t, true, slices.Contains(f.loads("test/a.js"), "classic test/c.js"))
	contains(t, f.node("modern").Error, `matches "setup.ts" in "setup"`)
}

func TestANamedFileRunsThoughTheConfigLeavesItOut(t *testing.T) {
	f := newFixture(t, mochaPackage+file("footlight.json", `{"tests": ["a.js"], "scripts": ["lib.js"]}`)+
		file("a.js", plainTest)+file("b.js", plainTest)+file("lib.js", ""))
	equal(t, []string{"web > a.js", "web (other files) > b.js"}, f.named("a.js", "b.js"))
	equal(t, []string{"classic lib.js"}, f.loads("b.js"))
}

func TestOnePageHasAllFilesWhicheverIsNamed(t *testing.T) {
	f := newFixture(t, mochaPackage+file("footlight.json", `{"isolate": false}`)+file("a.test.js", plainTest)+file("b/b.test.js", plainTest))
	equal(t, []string{"web > b/b.test.js"}, f.named("b/b.test.js"))
	equal(t, []string{"bundled a.test.js", "bundled b/b.test.js"}, f.loads("b/b.test.js"))
}

func TestPagesAreFoundAloneAndBesideTestFiles(t *testing.T) {
	f := newFixture(t, mochaPackage+file("lib.js", "var lib;")+file("tests/cases.js", plainTest)+file("tests/demo.html", "<p>")+
		file("tests/index.html", `<script src="../node_modules/mocha/mocha.js"></script><script>mocha.setup("bdd")</script>
<script src="../lib.js"></script><script src="cases.js"></script><script>it("inline", () => {}); mocha.run()</script>`)).scan()
	const page = "web (tests/index.html)"
	f.expect(page+" > tests/cases.js > adds", page+" > tests/index.html > inline")
	equal(t, []string{page + " > tests/cases.js"}, f.named("tests/cases.js"))

	f.write("a.test.js", domTest)
	f.scan().expect(page+" > tests/cases.js > adds", page+" > tests/index.html > inline", "web > a.test.js > draws")
	equal(t, []string{page}, f.named("tests/index.html"))
}
