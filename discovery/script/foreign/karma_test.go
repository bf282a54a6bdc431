package foreign_test

import (
	"strings"
	"testing"

	"footlight/discovery/project"
)

func TestKarmaFiles(t *testing.T) {
	f := newFolder(t, karma(`
  files: [
    'node_modules/mocha/mocha.js', 'src/z.js', { pattern: 'src/lazy.js', included: false }, 'src/*.{js,css}',
    'https://cdn.example/lib.css?v=1', { pattern: 'src/esm.mjs', type: 'module' }, { pattern: 'page.html', type: 'dom' },
    'test/**/!(*.node).+(js|jsx)', { pattern: 'test/b.js', included: false }, '*.js', 'gone/*.js',
  ],
  exclude: ['**/skip.js'],`)+`
-- src/a.js --
-- src/a.css --
-- src/z.js --
-- src/.hidden.js --
-- src/lazy.js --
-- src/esm.mjs --
-- page.html --
-- test/b.js --
-- test/a/c.jsx --
-- test/d.node.js --
-- test/skip.js --
`)
	suite := f.suites("karma.conf.js")[0]
	f.equal(f.loads(suite.Page), []string{
		"classic src/z.js", "stylesheet src/a.css", "classic src/a.js", "stylesheet https://cdn.example/lib.css?v=1",
		"module src/esm.mjs", "markup page.html", "classic test/a/c.jsx", "classic test/b.js",
	})
	f.equal(suite.Tests, []string{"src/z.js", "src/a.js", "src/esm.mjs", "test/a/c.jsx", "test/b.js"})
	f.contains(f.short(strings.Join(suite.Page.Served, " ")), "src/lazy.js")
	f.equal(suite.Page.Notices, []string{"karma.conf.js: gone/*.js matches no file"})
}

func TestKarmaServerAndBrowser(t *testing.T) {
	f := newFolder(t, karma(`
  basePath: 'web', urlRoot: 'k', middleware: ['api'], customContextFile: 'context.html',
  proxies: { '/img/': 'http://localhost:9876/k/base/img', '/api': { target: 'http://localhost:3000/v1' } },
  customHeaders: [{ match: '.*', name: 'A', value: 'b' }, { match: /\.wasm$/, name: 'C', value: 'd' }],
  client: { args: ['--grep', 'cart'], mocha: { ui: 'tdd', reporter: 'html' } },
  browsers: ['Firefox', 'CI'],
  customLaunchers: { Other: { base: 'Chrome', flags: ['--x'] }, CI: { base: 'ChromeHeadless', flags: ['--no-sandbox', '--lang=de'] } },`)+`
-- web/context.html --
<script src="context.js"></script><script>%CLIENT_CONFIG%window.__karma__.setupContext(window);</script><p>%SCRIPTS%</p>
`)
	suite := f.suites("karma.conf.js")[0]
	page := suite.Page
	f.equal([]string{page.Path, page.Before, page.After}, []string{"/k/context.html", "<script>;</script><p>", "</p>\n"})
	f.equal(page.Mounts[0], project.Mount{URL: "/k/base/", Path: "web"})
	f.equal(page.Proxies, []project.Proxy{{From: "/api", To: "http://localhost:3000/v1"}, {From: "/img/", To: "/k/base/img/"}})
	f.equal(page.Headers, map[string]string{"A": "b"})
	f.equal(string(page.Framework.Options), `{"grep":"cart","ui":"tdd"}`)
	f.equal(suite.BrowserFlags, []string{"--lang=de"})
	f.contains(strings.Join(page.Notices, "\n"), "middleware is not supported", "header C")
}

func TestKarmaPlugins(t *testing.T) {
	f := newFolder(t, karma(`frameworks: ['jasmine', 'first', 'second'], files: ['a.js']`)+`
-- a.js --
-- node_modules/karma-jasmine/index.js --
process.exit(1)
-- node_modules/karma-jasmine/node_modules/jasmine-core/lib/jasmine-core/jasmine.js --
-- node_modules/karma-a-reporter/index.js --
process.exit(1)
-- node_modules/karma-first/index.js --
const add = (files) => files.unshift({ pattern: __filename })
add.$inject = ['config.files']
module.exports = { 'framework:first': ['factory', add] }
-- node_modules/karma-second-adapter/index.js --
module.exports = { 'framework:second': ['factory', function (/* config.files */ files, logger) {
  logger.create('second').info('hello')
  files.splice(files.findIndex((file) => file.pattern.includes('karma-jasmine')) + 1, 0, { pattern: __filename })
}] }
`)
	page := f.suites("karma.conf.js")[0].Page
	f.equal(page.Framework.Script, "node_modules/karma-jasmine/node_modules/jasmine-core/lib/jasmine-core/jasmine.js")
	f.equal(f.loads(page), []string{"classic node_modules/karma-first/index.js", "classic node_modules/karma-second-adapter/index.js", "classic a.js"})
}

func TestConfigsAsPeopleSaveThem(t *testing.T) {
	const set = "console.log('{\"settings\":');\r\nconfig.set({ frameworks: ['mocha'] });\r\nconfig.set({ files: [file] })"
	for name, text := range map[string]string{
		"karma.conf.cjs": "const file = __dirname + '/a.js';\r\nmodule.exports = (config) => { setInterval(() => {}, 1000); " + set + " }",
		"karma.conf.mjs": "const file = await 'a.js';\r\nexport default async (config) => { await null; " + set + " }",
		"karma.conf.ts":  "import type { Config } from 'karma';\r\nimport { file } from './shared/files';\r\nexport default (config: Config) => { " + set + " }",
		"Karma.Conf.js":  "const file = 'a.js';\r\nexports.default = (config) => { " + set + " }",
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, "-- a.js --\n-- shared/files.ts --\nexport const file: string = __dirname + '/../a.js'")
			f.write(name, "\uFEFF"+text)
			f.equal(f.suites(name)[0].Tests, []string{"a.js"})
		})
	}
}

func TestWebpack(t *testing.T) {
	f := newFolder(t, karma(`
  files: ['a.js'], preprocessors: { '*.js': ['webpack', 'sourcemap', 'coverage'] },
  webpack: {
    resolve: { alias: { '@': __dirname + '/src' }, fallback: { fs: false }, extensions: ['.ts', '...'], modules: ['lib', 'node_modules'] },
    externals: [{ jquery: 'var jQuery', react: { root: 'React', commonjs: 'react' } }],
    module: { rules: [
      { test: /\.jsx?$/, use: { loader: 'babel-loader', options: { presets: [['@babel/preset-react', { runtime: 'automatic' }]] } } },
      { oneOf: [{ test: /\.(html|tpl)$/, loader: 'raw-loader' }, { test: /\.svg$/, type: 'asset/inline' }] },
    ] },
    plugins: [
      new (class DefinePlugin { definitions = { DEBUG: true, app: { name: "'shop'" } } })(),
      new (class ProvidePlugin { definitions = { map: ['lodash', 'map'] } })(),
      false,
    ],
  },`)+`
-- a.js --
-- .babelrc --
{ presets: ['@babel/env'], /* JSON5 */ env: { other: { plugins: ['macros'] } } }
`)
	page := f.suites("karma.conf.js")[0].Page
	f.equal(f.loads(page), []string{"bundled a.js"})
	f.equal(page.Bundling, project.Bundling{
		Alias:      map[string]string{"@": "src", "fs": ""},
		Define:     map[string]string{"DEBUG": "true", "app": `{"name":"shop"}`, "app.name": `"shop"`, "global": "globalThis", "process.env.NODE_ENV": `"development"`},
		Externals:  map[string]string{"jquery": "jQuery", "react": "React"},
		Provide:    map[string]project.Export{"map": {Module: "lodash", Name: "map"}},
		Loaders:    map[string]string{".html": "text", ".tpl": "text", ".svg": "dataurl"},
		Extensions: []string{".ts", ".js", ".json", ".wasm"}, Modules: []string{"lib"}, JSX: "automatic",
	})
}

func TestRollupOptionsThroughImports(t *testing.T) {
	f := newFolder(t, `
-- karma.conf.mjs --
import alias from '@rollup/plugin-alias'
import replace from '@rollup/plugin-replace'
export default (config) => config.set({
  frameworks: ['mocha'], files: ['a.js'], preprocessors: { 'a.js': 'rollup' },
  rollupPreprocessor: {
    output: { globals: { vue: 'Vue' } },
    plugins: [alias({ entries: [{ find: 'a', replacement: 'b' }] }), replace({ preventAssignment: true, VERSION: '"1"' })],
  },
})
-- a.js --
-- node_modules/@rollup/plugin-alias/package.json --
{ "exports": { "import": "./index.mjs" } }
-- node_modules/@rollup/plugin-alias/index.mjs --
export default () => ({ name: 'alias' })
-- node_modules/@rollup/plugin-replace/package.json --
{ "main": "dist/cjs/index.js" }
-- node_modules/@rollup/plugin-replace/dist/cjs/index.js --
module.exports = () => ({ name: 'replace' })
`)
	f.equal(f.suites("karma.conf.mjs")[0].Page.Bundling, project.Bundling{
		Alias: map[string]string{"a": "b"}, Define: map[string]string{"VERSION": `"1"`}, Externals: map[string]string{"vue": "Vue"},
		MissingAreGlobals: true,
	})
}

func TestWhatCannotBeHonouredIsNamed(t *testing.T) {
	const wayOut = "`outputs`"
	bundled := func(with, settings string) string {
		return karma(`files: ['a.js'], preprocessors: { 'a.js': ['` + with + `'] }, ` + settings)
	}
	for name, c := range map[string]struct {
		archive string
		want    []string
	}{
		"preprocessor": {bundled("coffee", ""), []string{`"coffee"`, wayOut}},
		"loader":       {bundled("webpack", `webpack: { module: { rules: [{ test: /\.vue$/, loader: 'vue-loader' }] } }`), []string{"vue-loader", wayOut}},
		"rollup":       {bundled("rollup", `rollupPreprocessor: { plugins: [{ name: 'svelte' }] }`), []string{`"svelte"`, wayOut}},
		"esbuild":      {bundled("esbuild", `esbuild: { plugins: [{ name: 'elm' }] }`), []string{`"elm"`, wayOut}},
		"browserify":   {bundled("browserify", `browserify: { transform: [['brfs', {}]] }`), []string{"brfs", wayOut}},
		"Angular":      {karma(`frameworks: ['jasmine', '@angular-devkit/build-angular']`), []string{"Angular's builder", wayOut}},
		"Babel": {
			bundled("babel", "") + "-- babel.config.js --\nmodule.exports = (api) => (api.cache(true), { plugins: ['rewire'] })\n",
			[]string{"Babel plug-in rewire", wayOut},
		},
		"plug-in": {
			karma(`frameworks: ['mocha', 'x'], plugins: [{ 'framework:x': ['factory', (webServer) => {}] }]`), []string{`plug-in "x"`},
		},
		"missing plug-in": {karma(`frameworks: ['mocha', 'chai']`), []string{"install karma-chai"}},
		"no framework":    {karma(`frameworks: []`), []string{"one of mocha, jasmine and qunit"}},
		"not installed":   {karma(`frameworks: ['qunit']`), []string{"qunit is not installed"}},
		"wrong type":      {karma(`urlRoot: 5`), []string{"cannot be this number"}},
		"throw":           {karma(`port: nothing`), []string{"nothing is not defined", "karma.conf.js:1"}},
		"exit":            {karma(`port: (console.error('set the token'), process.exit(3))`), []string{"exit status 3", "set the token"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, c.archive+"-- a.js --\n")
			_, err := f.read("karma.conf.js")
			if err == nil {
				t.Fatal("no error")
			}
			f.contains(err.Error(), c.want...)
		})
	}
}
