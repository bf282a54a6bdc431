package adapter_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"footlight/adapter"
	"footlight/adapter/lspclient"
	"footlight/discovery"
	"footlight/discovery/project"
	scriptfinder "footlight/discovery/script"
	"footlight/executor"
	scripttoolchain "footlight/executor/script"
	"footlight/executor/tester"
)

const (
	typesFile = "node_modules/@types/footlight/footlight.d.ts"
	// plug notes in a file when it starts and ends. Its one action has the outcome that verdict.mjs exports.
	plug = `import { appendFileSync } from "node:fs";
		import { createInterface } from "node:readline";
		import { outcome } from "./verdict.mjs";
		appendFileSync("life", "start ");
		const testers = [{ name: "Plug", doc: "<b>[a](b)\n# c", actions: [{ name: "Judge", doc: "Is " + outcome }] }];
		for await (const line of createInterface({ input: process.stdin })) {
			const { id, method } = JSON.parse(line);
			if (id) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: method === "run" ? { outcome } : { protocol: 1, testers } }));
		}
		appendFileSync("life", "end ");`
)

func plugProject(t *testing.T) string {
	mocha, err := os.ReadFile("../node_modules/mocha/mocha.js")
	if err != nil {
		t.Fatalf("%v: run npm ci", err)
	}
	dir := t.TempDir()
	write(t, dir, files{
		"package.json": "{}", "node_modules/mocha/package.json": "{}", "node_modules/mocha/mocha.js": string(mocha),
		"footlight.json": `{"testers": [{"command": ["node", "plug.mjs"]}], "frameworkOptions": {"timeout": 0}}`,
		"plug.mjs":       plug, "verdict.mjs": `export const outcome = "passed"`,
		"a.test.js": `import { tester } from "footlight"; it("judges", async () => (await tester("Plug")).Judge())`,
	})
	return dir
}

// openWithTesters opens a folder, and does not trust it.
func openWithTesters(t *testing.T, dir string, idleLimit time.Duration) *editor {
	needBrowser(t)
	engine := executor.New(executor.Options{
		Toolchains: map[project.Language]executor.Toolchain{project.Script: scripttoolchain.NewToolchain()},
		Services:   map[string]executor.Service{tester.Kind: tester.NewService()}, Resident: true, IdleLimit: idleLimit,
	})
	t.Cleanup(func() { _ = engine.Close() })
	params := lspclient.Explorer(dir)
	delete(params, "initializationOptions")
	return start(t, params, func(o *adapter.Options) {
		o.Executor, o.NewWorkspace = engine, func(o discovery.Options) *discovery.Workspace {
			o.Finders = append(o.Finders, scriptfinder.NewFinder)
			return discovery.New(o)
		}
	})
}

func (e *editor) testerManual() string {
	var reply struct {
		Markdown string `json:"markdown"`
	}
	e.must(e.Call(e.ctx, "footlight/testers", object{}, &reply))
	return reply.Markdown
}

// awaitText returns a file once it has some text. No message announces these files.
func (e *editor) awaitText(path, want string) string {
	e.t.Helper()
	for poll := time.Tick(10 * time.Millisecond); ; {
		text, _ := os.ReadFile(path)
		if strings.Contains(string(text), want) {
			return string(text)
		}
		select {
		case <-poll:
		case <-e.ctx.Done():
			e.t.Fatalf("%s has %q, without %q: %v", path, text, want, context.Cause(e.ctx))
		}
	}
}

func TestATesterWaitsForTrustStaysWarmAndFollowsItsFiles(t *testing.T) {
	dir := plugProject(t)
	life, types := filepath.Join(dir, "life"), filepath.Join(dir, typesFile)
	e := openWithTesters(t, dir, 0)
	if manual := e.testerManual(); !strings.Contains(manual, "## Demo") || !strings.Contains(manual, "trusted") {
		t.Errorf("before trust, the manual is:\n%s", manual)
	}
	for _, path := range []string{life, types} {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			t.Fatalf("%s is there before trust", path)
		}
	}

	e.notify("footlight/trust", object{})
	e.awaitText(types, "/** Is passed */")
	equal(t, e.awaitText(life, "end"), "start end ")
	if manual, want := e.testerManual(), "## Plug\n\n"+`\<b\>\[a\]\(b\) \# c`+"\n"; !strings.Contains(manual, want) {
		t.Errorf("the manual lacks %q:\n%s", want, manual)
	}

	e.wantRun("first", counts{"passed": 1})
	write(t, dir, files{"a.test.js": `import { tester } from "footlight"; it("is edited", async () => (await tester("Plug")).Judge())`})
	e.wantRun("second", counts{"passed": 1})
	equal(t, e.awaitText(life, ""), "start end start ")

	write(t, dir, files{"verdict.mjs": `export const outcome = "notImplemented"`})
	e.wantRun("with a changed import", counts{"notImplemented": 1})
	e.awaitText(types, "/** Is notImplemented */")
}

func TestATesterEndsWhenTheServerIsIdle(t *testing.T) {
	dir := plugProject(t)
	e := openWithTesters(t, dir, time.Millisecond)
	e.notify("footlight/trust", object{})
	e.awaitText(filepath.Join(dir, "life"), "start end ")
	e.wantRun("first", counts{"passed": 1})
	e.awaitText(filepath.Join(dir, "life"), "start end start end ")
	e.wantRun("after the rest", counts{"passed": 1})
}

func TestTypesComeWithTheFirstImport(t *testing.T) {
	dir := plugProject(t)
	write(t, dir, files{"footlight.json": "{}", "a.test.js": `it("a", () => {})`})
	e := openWithTesters(t, dir, 0)
	e.wantRun("first", counts{"passed": 1})
	write(t, dir, files{"a.test.js": `import "footlight"; it("a", () => {})`})
	e.awaitText(filepath.Join(dir, typesFile), `"Demo": {`)
}

func TestTheTestersExampleRunsInTheExplorer(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../examples/testers")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"mocha", "chai"} {
		if err := os.CopyFS(filepath.Join(dir, "node_modules", name), os.DirFS("../node_modules/"+name)); err != nil {
			t.Fatal(err)
		}
	}
	openWithTesters(t, dir, 0).wantRun("all", counts{"passed": 3})
}
