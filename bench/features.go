package main

import (
	"fmt"
	"strconv"
	"strings"
)

// growthRows have a workload for each feature. In their texts, SIZE is the row's size and NUMBER that of a file.
func growthRows() []row {
	const goTest = "//go:build js\n\npackage shop\n\nimport (\n\t\"fmt\"\n\t\"testing\"\n)\n\nfunc TestMany(t *testing.T) {\n\tfor i := range SIZE {\n\t\t%s\n\t}\n}\n"
	goFile := func(statement string) workload {
		return workload{once: map[string]string{"many_test.go": fmt.Sprintf(goTest, statement)}}
	}
	passed := func(n int) counts { return counts{"passed": n} }
	one := func(int) counts { return counts{"passed": 1} }
	lines := func(n int) counts { return counts{"passed": 1, "lines": n} }
	patient := []string{"--timeout", "10m"}
	modules := mochaFile(`const folder = require.context("./src"); it("loads", () => folder.keys().map((key) => folder(key).twice(1)));`)
	modules.each = map[string]string{"src/NUMBER.ts": "export function twice(n: number) { return n > NUMBER ? n * 2 : 0; }\n"}
	mocking := vitestFile("")
	mocking.each = map[string]string{
		"src/priceNUMBER.ts": "export const price = () => NUMBER;\n",
		"test/priceNUMBER.test.ts": `import { expect, it, vi } from "vitest"; import { price } from "../src/priceNUMBER";
vi.mock("../src/priceNUMBER", () => ({ price: () => -1 })); it("is mocked", () => expect(price()).toBe(-1));`,
	}
	packages := workload{each: map[string]string{"pNUMBER/a_test.go": "//go:build js\n\npackage p\n\nimport \"testing\"\n\nfunc TestNUMBER(*testing.T) {}\n"}}

	var rows []row
	add := func(name, what string, small int, w workload, want func(int) counts, args ...string) {
		rows = append(rows, row{name, growth{what, small, w.files, want, args}.measure})
	}
	add("go-subtests", "Go subtests", 2_000, goFile("t.Run(fmt.Sprint(i), func(*testing.T) {})"), func(n int) counts { return passed(n + 1) }, patient...)
	add("go-output", "lines from a Go test", 20_000, goFile(`fmt.Println("printed", i)`), lines, patient...)
	add("go-packages", "Go packages", 2, packages, passed)
	add("js-tests", "JS tests made in a loop", 2_000, mochaFile("for (let i = 0; i < SIZE; i++) it(`case ${i}`, () => {});"), passed)
	add("js-output", "lines from a JS test", 20_000, mochaFile(`it("logs", () => { for (let i = 0; i < SIZE; i++) console.log("printed", i); }).timeout(0);`), lines, patient...)
	add("js-modules", "modules in one test", 300, modules, one)
	add("js-coverage", "modules, with coverage", 300, modules, one, "--coverage", "coverage")
	add("js-reports", "failures, with JUnit and HTML reports", 200, mochaFile(`import { expect } from "chai";
for (let i = 0; i < SIZE; i++) it("case " + i, () => expect({ i }).to.eql({ i: -1 }));`),
		func(n int) counts { return counts{"failed": n} }, "--junit", "junit.xml", "--html", "report.html")
	add("contracts", "contracts", 100, mochaFile(`import { contract } from "footlight";
class Counter { n = 0; add(k: number) { return (this.n += k); } }
for (let i = 0; i < SIZE; i++) contract("adds " + i, [Counter], (Class) => { const counter = new Class(); counter.add(i); counter.add(1); });`), passed)
	add("ui-clicks", "finds and clicks", 10, mochaFile(`import { ui } from "footlight";
it("clicks", async () => {
  document.body.innerHTML = Array.from({ length: SIZE }, (_, i) => "<button>Seat " + i + "</button>").join("");
  for (let i = 0; i < SIZE; i++) await ui.find({ role: "button", name: "Seat " + i }).click();
});`), one)
	add("vitest-rows", "rows of a Vitest `each`, with a snapshot each", 300, vitestFile(`import { expect, it } from "vitest";
it.each(Array.from({ length: SIZE }, (_, i) => i))("row %i", (i) => expect({ i }).toMatchSnapshot());`), passed)
	add("vitest-mocks", "Vitest files that mock", 10, mocking, passed)
	add("vitest-typing", "keys through `userEvent`", 50, vitestFile(`import { it } from "vitest"; import { userEvent } from "vitest/browser";
it("types", () => userEvent.type(document.body.appendChild(document.createElement("input")), "a".repeat(SIZE)));`), one)
	return rows
}

// workload is the files of a project: some once, and some as often as its size says.
type workload struct{ once, each map[string]string }

func (w workload) files(size int) map[string]string {
	files := map[string]string{}
	for name, text := range w.once {
		files[name] = strings.ReplaceAll(text, "SIZE", strconv.Itoa(size))
	}
	for i := range size {
		numbered := strings.NewReplacer("NUMBER", strconv.Itoa(i))
		for name, text := range w.each {
			files[numbered.Replace(name)] = numbered.Replace(text)
		}
	}
	return files
}

func mochaFile(text string) workload {
	return workload{once: map[string]string{"footlight.json": mochaConfig, "many.test.ts": text}}
}

func vitestFile(text string) workload {
	files := map[string]string{"package.json": `{"type": "module", "devDependencies": {"vitest": "*"}}`, "vitest.config.mjs": vitestConfig}
	if text != "" {
		files["test/many.test.ts"] = text
	}
	return workload{once: files}
}
