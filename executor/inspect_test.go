//go:build unix

package executor_test

import (
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/results"
)

// Each failing test paints the page red, and a hook paints it blue again.
const paint = `
const paint = (colour) => { document.documentElement.style.background = colour; };
const later = () => new Promise((resolve) => setTimeout(resolve, 50));
`

const mochaSuite = paint + `
describe("s", () => {
  afterEach(() => paint("blue"));
  it("passes", () => paint("red"));
  it("throws", () => { paint("red"); throw new Error("no"); });
  it("rejects", async () => { await later(); paint("red"); throw new Error("no"); });
  it("is slow", function () { this.timeout(1); paint("red"); return later(); });
});`

const jasmineSuite = paint + `
describe("s", () => {
  afterEach(() => paint("blue"));
  it("passes", () => { paint("red"); expect(1).not.toBe(2); });
  it("asserts", () => { paint("red"); expect(1).not.toBe(1); });
  it("throws", () => { paint("red"); throw new Error("no"); });
  it("rejects", () => later().then(() => { paint("red"); throw new Error("no"); }));
  it("is slow", () => { paint("red"); return later(); }, 1);
});`

const qunitSuite = paint + `
QUnit.module("s", { afterEach: () => paint("blue") });
QUnit.test("passes", (assert) => { paint("red"); assert.ok(true); });
QUnit.test("asserts", (assert) => { paint("red"); assert.ok(false); });
QUnit.test("throws", () => { paint("red"); throw new Error("no"); });
QUnit.test("rejects", async () => { await later(); paint("red"); throw new Error("no"); });
QUnit.test("is slow", (assert) => { assert.timeout(1); assert.ok(true); paint("red"); return later(); });`

const vitestSuite = paint + `
import { afterEach, expect, it } from "vitest";
afterEach(() => paint("blue"));
it("passes", () => paint("red"));
it("asserts", () => { paint("red"); expect.soft(1).toBe(2); });
it("throws", () => { paint("red"); throw new Error("no"); });
it("is slow", () => { paint("red"); return later(); }, 1);
-- vitest.config.mjs --
import { playwright } from "@vitest/browser-playwright";
export default { test: { browser: { enabled: true, provider: playwright(), instances: [{ browser: "chromium" }] } } };`

// vitestPackages leads from the checkout's packages to those of a version of Vitest.
const vitestPackages = "../cmd/footlight/testdata/vitest"

// onEachFramework runs a test on a suite of each framework.
func onEachFramework(t *testing.T, test func(r rig)) {
	for _, framework := range []struct{ name, installed, suite string }{
		{"mocha", "mocha", mochaSuite}, {"mocha", "mocha-5", mochaSuite},
		{"jasmine-core", "jasmine-core", jasmineSuite}, {"jasmine-core", "jasmine-core-2", jasmineSuite},
		{"qunit", "qunit", qunitSuite},
		{"vitest", vitestPackages + "4/node_modules/vitest", vitestSuite}, {"vitest", vitestPackages + "5/node_modules/vitest", vitestSuite},
	} {
		t.Run(strings.TrimPrefix(framework.installed, vitestPackages), func(t *testing.T) {
			r := newRig(t, executor.Limits{}, "-- a.test.js --\n"+framework.suite)
			installed, err := filepath.Abs("../node_modules/" + framework.installed)
			r.must(err)
			r.must(os.Remove(filepath.Join(r.dir, "node_modules/mocha")))
			r.must(os.Symlink(installed, filepath.Join(r.dir, "node_modules", framework.name)))
			if framework.name == "vitest" {
				r.must(os.Symlink(filepath.Join(filepath.Dir(installed), "@vitest"), filepath.Join(r.dir, "node_modules/@vitest")))
			}
			r.write("package.json", fmt.Sprintf(`{"devDependencies": {%q: "*"}}`, framework.name))
			r.must(r.workspace.Scan(t.Context()))
			test(r)
		})
	}
}

// resultsByName has the last result of each test.
func (b *bench) resultsByName(request executor.Request) map[string]results.Result {
	names, got := map[tree.ID]string{}, map[string]results.Result{}
	_, err := b.executor.Run(b.Context(), b.workspace.Tree(), request, func(event results.Event) {
		switch event.Kind {
		case results.NodeEvent:
			names[event.ID] = event.Node.Name
		case results.ResultEvent:
			got[names[event.ID]] = event.Result
		}
	})
	b.must(err)
	return got
}

// looks gives a result's outcome and the colour of its screenshot.
func (b *bench) looks(result results.Result) string {
	if result.Screenshot == "" {
		return string(result.Outcome)
	}
	file, err := os.Open(result.Screenshot)
	b.must(err)
	defer func() { b.must(file.Close()) }()
	picture, err := png.Decode(file)
	b.must(err)
	red, green, blue, _ := picture.At(1, 1).RGBA()
	return fmt.Sprintf("%s #%02x%02x%02x", result.Outcome, red>>8, green>>8, blue>>8)
}

func TestAScreenshotShowsThePageBeforeHooksTidyIt(t *testing.T) {
	onEachFramework(t, func(r rig) {
		got, want := map[string]string{}, map[string]string{"passes": "passed", "throws": "failed #ff0000"}
		for name, result := range r.resultsByName(executor.Request{Screenshots: r.TempDir()}) {
			got[name] = r.looks(result)
			if name != "passes" {
				want[name] = "failed #ff0000"
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			r.Error(diff)
		}
	})
}

func TestAGoTestHasItsScreenshotBeforeTheNextBegins(t *testing.T) {
	b := newBench(t, executor.Options{})
	b.write("cart/cart_test.go", `//go:build js

package cart

import (
	"syscall/js"
	"testing"
)

func paint(colour string) {
	js.Global().Get("document").Get("documentElement").Get("style").Set("background", colour)
}

func TestPrice(t *testing.T) { paint("red"); t.Fail() }
func TestNext(t *testing.T)  { paint("blue") }
`)
	b.must(b.workspace.Scan(t.Context()))
	got := b.resultsByName(executor.Request{Screenshots: t.TempDir()})
	if first, next := b.looks(got["TestPrice"]), b.looks(got["TestNext"]); first != "failed #ff0000" || next != "passed" {
		t.Errorf("got %s, then %s", first, next)
	}
}

func TestAnInspectionLiftsTheTimeoutsThatTestsSet(t *testing.T) {
	onEachFramework(t, func(r rig) {
		if got := r.resultsByName(executor.Request{Inspection: &executor.Inspection{}})["is slow"]; got.Outcome != results.Passed {
			r.Errorf("got %+v", got)
		}
	})
}
