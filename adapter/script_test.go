package adapter_test

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"footlight/adapter"
	"footlight/adapter/lspclient"
	"footlight/discovery"
	"footlight/discovery/project"
	scriptfinder "footlight/discovery/script"
	"footlight/executor"
	"footlight/executor/baseline"
	"footlight/executor/objectmap/playback"
	scripttoolchain "footlight/executor/script"
	"footlight/executor/script/vitest/snapshot"
)

// openScripts opens a package that has Mocha, and does not trust it.
func openScripts(t *testing.T, contents files) (*editor, string) {
	return openScriptsAs(t, object{"experimental": object{"footlight": object{}}}, contents)
}

func openScriptsAs(t *testing.T, capabilities object, contents files, adjust ...func(*adapter.Options)) (*editor, string) {
	needBrowser(t)
	mocha, err := os.ReadFile("../node_modules/mocha/mocha.js")
	if err != nil {
		t.Fatalf("%v: run npm ci", err)
	}
	dir := t.TempDir()
	write(t, dir, files{"package.json": "{}", "node_modules/mocha/package.json": "{}", "node_modules/mocha/mocha.js": string(mocha)})
	write(t, dir, contents)
	return openScriptFolder(t, dir, capabilities, adjust...), dir
}

func openScriptFolder(t *testing.T, dir string, capabilities object, adjust ...func(*adapter.Options)) *editor {
	engine := executor.New(executor.Options{
		Toolchains: map[project.Language]executor.Toolchain{project.Script: scripttoolchain.NewToolchain()}, Resident: true,
		Services: map[string]executor.Service{baseline.Kind: baseline.Service{}, playback.Kind: playback.NewService(), snapshot.Kind: snapshot.Service{}},
	})
	t.Cleanup(func() { _ = engine.Close() })
	params := object{"workspaceFolders": lspclient.Folders(dir), "capabilities": capabilities}
	return start(t, params, append(adjust, func(o *adapter.Options) {
		o.Executor, o.NewWorkspace = engine, func(o discovery.Options) *discovery.Workspace {
			o.Finders = append(o.Finders, scriptfinder.NewFinder)
			return discovery.New(o)
		}
	})...)
}

func (e *editor) wantRun(when string, want counts, include ...string) {
	e.t.Helper()
	got, err := e.Run(e.ctx, object{"run": when, "include": include})
	if err != nil || !maps.Equal(got, want) {
		e.t.Errorf("%s: got %v, %v; want %v", when, got, err, want)
	}
}

func TestAnUnresolvedConfigRunsAllItsProjects(t *testing.T) {
	for name, top := range map[string]string{"only groups": `groups: [{name: "a", files: "a.js"}, `, "files too": `files: "a.js", groups: [`} {
		t.Run(name, func(t *testing.T) {
			e, _ := openScripts(t, files{
				"web-test-runner.config.mjs": "export default {" + top + `{name: "b", files: "b.js"}]}`,
				"a.js":                       `it("a", () => {})`, "b.js": `it("b", () => {})`,
			})
			nodes, err := e.Discover(e.ctx)
			if e.must(err); len(nodes) != 1 {
				t.Fatalf("want one unresolved node, got %+v", nodes)
			}
			e.wantRun("first", counts{"passed": 2}, nodes[0].ID)
		})
	}
}

func TestTheNodeOfABuildRunsWhatItMakes(t *testing.T) {
	e, _ := openScripts(t, files{
		"package.json":   `{"devDependencies": {"mocha": "*"}}`,
		"footlight.json": `{"build": "cp source a.test.js && touch a.stamp", "outputs": ["*.stamp"]}`,
		"source":         `it("a", () => document.body)`,
	})
	nodes, err := e.Discover(e.ctx)
	if e.must(err); len(nodes) != 1 {
		t.Fatalf("want one node for the build, got %+v", nodes)
	}
	e.wantRun("first", counts{"passed": 1}, nodes[0].ID)
}

func TestARunSeesWhatChangesAnImport(t *testing.T) {
	const good, bad = "export default () => {}", `export default () => { throw new Error("no") }`
	paths := func(target string) string {
		return `{"compilerOptions": {"paths": {"check": ["./first/check", "./` + target + `"]}}}`
	}
	e, dir := openScripts(t, files{
		"footlight.json": "{}", "tsconfig.json": paths("bad"), "bad.js": bad, "good/index.js": good,
		"a.test.ts": `import check from "check"; it("checks", check)`,
	})
	e.wantRun("at first", counts{"failed": 1})
	write(t, dir, files{"tsconfig.json": paths("good")})
	e.wantRun("with another tsconfig", counts{"passed": 1})
	write(t, dir, files{"good.js": bad})
	e.wantRun("with a file before the folder", counts{"failed": 1})
	write(t, dir, files{"good.ts": good})
	e.wantRun("with an earlier extension", counts{"passed": 1})
	e.must(os.Remove(filepath.Join(dir, "good.ts")))
	e.wantRun("without it again", counts{"failed": 1})
	write(t, dir, files{"first/check.ts": good})
	e.wantRun("with an earlier target of the tsconfig", counts{"passed": 1})
}

func TestARunSeesARebuiltOutput(t *testing.T) {
	e, dir := openScripts(t, files{"footlight.json": `{"outputs": ["dist/all.js"]}`, "dist/all.js": `it("a", () => {})`})
	e.wantRun("at first", counts{"passed": 1})
	write(t, dir, files{"dist/all.js": `it("a", () => { throw new Error("no") }); it("b", () => {})`})
	e.wantRun("rebuilt", counts{"passed": 1, "failed": 1})
}

func TestARunSeesANewFileInAContext(t *testing.T) {
	e, dir := openScripts(t, files{
		"footlight.json": "{}", "data/deep/one.json": "1",
		"a.test.js": `for (const key of require.context("./data", true, /\.json$/).keys()) it(key, () => {})`,
	})
	e.wantRun("at first", counts{"passed": 1})
	write(t, dir, files{"data/deep/two.json": "2"})
	e.wantRun("with a second", counts{"passed": 2})
}
