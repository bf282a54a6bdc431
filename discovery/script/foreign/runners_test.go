package foreign_test

import (
	"testing"

	"footlight/discovery/project"
	"footlight/discovery/script/foreign"
)

func TestWebTestRunner(t *testing.T) {
	f := newFolder(t, `
-- web-test-runner.config.mjs --
export default {
  files: ['test/*.js', '!test/node*.js', 'test/node-free.js'],
  nodeResolve: { exportConditions: ['source'] },
  testFramework: { config: { ui: 'tdd', grep: /a/i } },
  testRunnerHtml: (url) => '<body><script type="module" src="' + url + '"></script><main></main></body>',
  browsers: [{ name: 'Firefox' }, { name: 'Chromium', launchOptions: { args: ['--lang=de'] } }],
  plugins: [{ name: 'esbuild', esbuildConfig: { loaders: { '.ts': 'ts' }, define: { A: '1' } } }],
  groups: [{ name: 'other page', testRunnerHtml: '<p>' }, { name: 'other files', files: 'more' }],
}
-- test/a.js --
-- test/node.js --
-- test/node-free.js --
-- more/deep/b.ts --
`)
	suites := f.suites("web-test-runner.config.mjs")
	var got [][]string
	for _, suite := range suites {
		got = append(got, append([]string{suite.Name, suite.Page.Before}, suite.Tests...))
	}
	f.equal(got, [][]string{
		{"", "<body><main></main>", "test/a.js", "test/node-free.js"},
		{"other page", "<p>", "test/a.js", "test/node-free.js"},
		{"other files", "<body><main></main>", "more/deep/b.ts"},
	})
	page := suites[0].Page
	f.equal(page.Tests, project.Module)
	f.equal(string(page.Framework.Options), `{"grep":"/a/i","ui":"tdd"}`)
	f.equal([]string{page.Bundling.Define["A"], page.Bundling.Conditions[0], suites[0].BrowserFlags[0]}, []string{"1", "source", "--lang=de"})
}

func TestWebTestRunnerTakesFilesFromThePackagesScripts(t *testing.T) {
	f := newFolder(t, `
-- web-test-runner.config.mjs --
export default {}
-- browser/a.test.jsx --
-- more/b.js --
-- types/c.test.tsx --
`)
	usual := []string{"browser/a.test.jsx", "types/c.test.tsx"}
	for scripts, want := range map[string][]string{
		`"a": "tsc types/*.tsx && wtr browser/*.test.{js,jsx} --coverage"`:                 {"browser/a.test.jsx"},
		`"a": "wtr browser/*.jsx; echo", "b": "npx web-test-runner --files \"more/*.js\""`: {"browser/a.test.jsx", "more/b.js"},
		`"a": "wtr more/*.js", "b": "wtr $FILES"`:                                          usual,
		`"a": "wtr more/*.js --config other.mjs"`:                                          usual,
		`"a": "eslint web-test-runner.config.mjs more/*.js"`:                               usual,
	} {
		f.write("package.json", "\uFEFF"+`{"scripts": {`+scripts+`}}`)
		f.equal(f.suites("web-test-runner.config.mjs")[0].Tests, want)
	}
}

func TestJasmineBrowserRunner(t *testing.T) {
	f := newFolder(t, `
-- src/a.js --
-- src/z.js --
-- src/m.mjs --
-- src/a.css --
-- spec/helper.js --
-- spec/aSpec.js --
-- spec/bSpec.mjs --
-- spec/slowSpec.js --
`)
	const config = "spec/support/jasmine-browser.json"
	f.write(config, "\uFEFF"+`{
		"srcDir": "src", "srcFiles": ["z.js", "*.?(m)js"], "cssFiles": ["*.css"],
		"specDir": "spec", "specFiles": ["!slow*", "**/*[sS]pec.?(m)js"], "helpers": ["helper.js"],
		"env": {"random": false}, "importMap": {"imports": {"m": "src/m.mjs", "</script>/": "lib/"}}
	}`)
	f.Setenv("PATH", "") // JSON needs no Node
	page := f.suites(config)[0].Page
	f.equal(f.loads(page), []string{
		"stylesheet src/a.css", "classic src/z.js", "classic src/a.js", "classic spec/helper.js", "classic spec/aSpec.js", "module spec/bSpec.mjs",
	})
	f.equal(string(page.Framework.Options), `{"random":false}`)
	f.contains(page.Before, `"m":"/__src__/m.mjs"`, `"\u003c/script\u003e/":"/__moduleRoot__/lib/"`)
}

func TestHTML(t *testing.T) {
	f := folder{t, t.TempDir()}
	const before = "<!DOCTYPE html>\r\n<!-- <script src=mocha.js></script> --><SCRIPT SRC='../lib/QUnit-2.1.min.js?v=1'></SCRIPT>"
	const after = `<script src="my%20test.js"></script><script src="//cdn.example/a.js"></script><script src="/node_modules/a/a.js"></script>` +
		`<script type="module">import "./b.js"</script>`
	suite, ok := foreign.ReadHTML(f.path("test/index.html"), f.dir, []byte("\uFEFF"+before+after))
	if !ok {
		t.Fatal("the page was not taken for a test page")
	}
	f.equal(suite.Page.Framework, project.Framework{Name: project.QUnit})
	f.equal([]string{suite.Page.Path, suite.Page.Before, suite.Page.After}, []string{"/test/index.html", before, after})
	f.equal(suite.Tests, []string{"test/my test.js", "test/b.js"})

	if _, ok := foreign.ReadHTML(f.path("index.html"), f.dir, []byte(`<a href="mocha.js"></a><script src="app.js"></script>`)); ok {
		t.Error("a page with no framework was taken for a test page")
	}
}
