package foreign_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"footlight/discovery/script/foreign"
)

// answering is a project whose config passes an expression's value to the page, after the id of the process that evaluated it.
func answering(t *testing.T, expression, archive string) folder {
	return newFolder(t, `
-- karma.conf.mjs --
import fs from 'node:fs'
import { createRequire } from 'node:module'
const require = createRequire(import.meta.url)
const optional = (name) => { try { return require(name) } catch { return 'none' } }
export default async (config) => config.set({ frameworks: ['mocha'], client: { args: [process.pid, `+expression+`] } })
`+archive)
}

// settled loads the config once its files are older than an evaluation, so that its answer can be trusted.
func (f folder) settled() (c *foreign.Config, client string) {
	f.Helper()
	for range 20 {
		c, err := foreign.Load(f.Context(), f.path("karma.conf.mjs"))
		if err != nil {
			f.Fatal(err)
		}
		suites, err := c.Suites(glob)
		if err != nil {
			f.Fatal(err)
		}
		if c.Fresh() {
			return c, string(suites[0].Page.Karma)
		}
	}
	f.Fatal("the config is never fresh")
	return nil, ""
}

func TestAnAnswerHoldsUntilWhatItUsedChanges(t *testing.T) {
	for name, c := range map[string]struct{ expression, archive, file, text string }{
		"required":  {`require('./a.cjs')`, "-- a.cjs --\n", "a.cjs", "module.exports = 'new'"},
		"imported":  {`(await import('./a.mjs')).a`, "-- a.mjs --\n", "a.mjs", "export const a = 'new'"},
		"read":      {`await fs.promises.readFile('a.txt', 'utf8')`, "-- a.txt --\n", "a.txt", "new"},
		"listed":    {`fs.readdirSync('list')`, "-- list/a --\n", "list/new", ""},
		"probed":    {`fs.existsSync('a') && 'new'`, "", "a", ""},
		"optional":  {`optional('./local')`, "", "local.json", `"new"`},
		"installed": {`optional('a')`, "", "node_modules/a/index.js", "module.exports = 'new'"},
		"updated": {
			`require('a')`, "-- node_modules/a/index.js --\nMath.random(), Date.now()\n-- node_modules/a/b.json --\n\"new\"\n-- node_modules/a/package.json --\n{}",
			"node_modules/a/package.json", `{"main": "b.json"}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := answering(t, c.expression, c.archive)
			_, first := f.settled()
			f.write("unrelated.js", "")
			config, again := f.settled()
			f.equal(again, first)

			f.write(c.file, c.text)
			if config.Fresh() {
				t.Error("it is fresh after the change")
			}
			_, changed := f.settled()
			f.contains(changed, `"new"`)
		})
	}
}

func TestAnAnswerFollowsTheVariablesThatItRead(t *testing.T) {
	f := answering(t, `process.env.FLAG`, "")
	f.Setenv("FLAG", "true")
	_, first := f.settled()
	f.Setenv("UNRELATED", "1")
	_, again := f.settled()
	f.equal(again, first)
	f.Setenv("FLAG", "false")
	_, changed := f.settled()
	f.contains(changed, `"false"`)
}

func TestNothingIsStoredInDoubt(t *testing.T) {
	for _, expression := range []string{
		`Math.random()`, `new Date().getDay()`, `require('clock')()`, `crypto.randomUUID()`, `btoa(process.env.TOKEN)`, `Object.keys(process.env).length`,
		`require('child_process').execFileSync(process.execPath, ['-v']).length`, `fs.writeFileSync('made.js', '')`,
	} {
		t.Run(expression, func(t *testing.T) {
			f := answering(t, expression, "-- node_modules/clock/index.js --\nmodule.exports = () => Date.now()")
			f.Setenv("TOKEN", "s3cret")
			f.settled()
			cache, err := os.UserCacheDir()
			if err != nil {
				t.Fatal(err)
			}
			if stored, err := filepath.Glob(filepath.Join(cache, "footlight", "*", "*")); err != nil || len(stored) > 0 {
				t.Errorf("the answer was stored in %q (%v)", stored, err)
			}
		})
	}
}

func TestAnEndlessConfigEndsWithTheContext(t *testing.T) {
	f := answering(t, `(() => { fs.writeFileSync('started', ''); for (;;); })()`, "")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for ctx.Err() == nil {
			if _, err := os.Stat(f.path("started")); err == nil {
				return
			}
		}
	}()
	if _, err := foreign.Load(ctx, f.path("karma.conf.mjs")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
