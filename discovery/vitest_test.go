package discovery_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"footlight/discovery"
)

const (
	vitestTest    = `import { test } from "vitest"; test("adds", () => {});`
	inBrowserMode = `import { playwright } from "@vitest/browser-playwright";
		const browser = { enabled: true, provider: playwright(), instances: [{ browser: "chromium" }] };`
)

// vitestFixture is a package that has Vitest 4, which every Node that the project supports can run.
func vitestFixture(t *testing.T, archive string) *fixture {
	installed, _ := filepath.Abs("../cmd/footlight/testdata/vitest4/node_modules")
	_, noNode := exec.LookPath("node")
	if _, err := os.Stat(installed); err != nil || noNode != nil {
		t.Skip("needs Node, and the packages that `scripts/with vitest` installs")
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	f := newFixture(t, file("package.json", `{"name": "web", "type": "module", "devDependencies": {"vitest": "*"}}`)+archive)
	f.must(os.Symlink(installed, f.path("node_modules")))
	return f
}

func TestAnEditorFollowsVitestsBrowserProjects(t *testing.T) {
	f := vitestFixture(t, file("vitest.config.js", `export default { test: { projects: ["packages/*"] } };`)+
		file("packages/ui/vitest.config.js", inBrowserMode+`export default { test: { browser } };`)+
		file("packages/ui/a.test.js", vitestTest)+
		file("packages/api/vitest.config.js", `export default {};`)+file("packages/api/b.test.js", vitestTest)).watch()
	equal(t, true, f.node("web").Unresolved)
	f.expect("web")

	f.must(f.Trust(t.Context()))
	f.expect("web ui > packages/ui/a.test.js > adds")

	f.write("packages/api/vitest.config.js", inBrowserMode+`export default { test: { browser } };`)
	f.await("web api > packages/api/b.test.js > adds", "web ui > packages/ui/a.test.js > adds")

	f.write("packages/zoo/c.test.js", vitestTest)
	f.write("packages/zoo/vitest.config.js", inBrowserMode+`export default { test: { browser } };`)
	f.await("web api > packages/api/b.test.js > adds", "web ui > packages/ui/a.test.js > adds", "web zoo > packages/zoo/c.test.js > adds")
}

func TestAConfigForViteOrNodeLeavesMochaAlone(t *testing.T) {
	for name, config := range map[string]string{
		"vite.config.js":   `throw new Error("ran");`,
		"vitest.config.js": `throw new Error("ran"); export default { resolve: { conditions: ["browser"] } };`,
	} {
		f := newFixture(t, mochaPackage+file(name, config)+file("a.test.js", domTest))
		f.command(discovery.ForList).expect("web > a.test.js > draws")
		equal(t, []string{"web > a.test.js"}, f.named("a.test.js"))
	}
}

func TestOnlyPluginsThatChangeModulesNeedVite(t *testing.T) {
	f := vitestFixture(t, file("a.test.js", vitestTest)+file("vitest.config.js", inBrowserMode+`
		import react from "@vitejs/plugin-react";
		const plugins = [
			react({ jsxImportSource: "preact" }),
			{ name: "defines", config: () => ({ define: { A: "1" } }) },
			{ name: "serves", configureServer() {} },
			{ name: "vite:mine", transform() {} },
		];
		export default { plugins, test: { browser, fileParallelism: false } };`)).command(discovery.ForList)
	p := f.node("a.test.js").Unit.Project
	bundling := p.Page.Bundling
	equal(t, []string{"vite:mine"}, p.Page.Vite.Plugins)
	equal(t, []any{"automatic", "preact", "1", true}, []any{bundling.JSX, bundling.JSXImportSource, bundling.Define["A"], p.Serial})
	equal(t, []string{"vitest.config.js: the page and its requests do not go through these plug-ins: serves"}, p.Page.Notices)
}
