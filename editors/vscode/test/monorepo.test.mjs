// A Go module and a TypeScript package in one folder.
import { scenario } from "./scenario.mjs";

const options = { packages: ["mocha", "chai", "qunit"] };

scenario("a monorepo", ["editors/vscode/test/testdata/monorepo"], options, (step) => {
  step("lists both languages in one tree, and runs one JS test", async (editor) => {
    await editor.expand("web", "src/tag.test.ts", "priceTag");
    await editor.click("shows cents", "Run Test");
    await editor.seeTree(`
      example.com/prices
      monorepo (site/tests.html)
      web (passed)
        src/tag.test.ts (passed)
          priceTag (passed)
            shows cents (passed)
    `);
  });

  step("adds generated tests when they run", async (editor) => {
    await editor.command("Test: Run All Tests");
    await editor.seeState("example.com/prices", "passed");
    await editor.seeState("writes $0.05", "passed");
    await editor.seeState("writes $19.99", "passed");
    await editor.openFile("tag.test.ts");
    await editor.seeGlyph("it(`writes", "passed");
  });

  step("has a profile for each browser, and fails a test that fails in any", async (editor) => {
    const runIn = async (browser) => {
      await editor.row("shows cents").click({ button: "right" });
      await editor.menu("Execute Using Profile...");
      await (await editor.see(".quick-input-list .label-name", `Run in ${browser}`)).click();
    };
    // Not the title's line: VS Code moves the glyph off a line that is rewritten on disk.
    const statement = "priceTag(450);";
    const refusal = ' if (!navigator.userAgent.includes("Firefox")) throw new Error("not here");';
    await editor.replace("monorepo/web/src/tag.test.ts", statement, statement + refusal);
    await runIn("All Browsers");
    await editor.seeMessage(statement, "[chromium] Error: not here");
    await editor.seeGone(".test-explorer .codicon-loading");
    await editor.seeState("shows cents", "failed");
    await runIn("Firefox");
    await editor.seeState("shows cents", "passed");
    await editor.replace("monorepo/web/src/tag.test.ts", refusal, "");
  });

  step("shows a failure on its TypeScript line, with a diff", async (editor) => {
    await editor.replace("monorepo/web/src/tag.ts", "toFixed(2)", "toFixed(1)");
    await editor.click("shows cents", "Run Test");
    await editor.seeGlyph('it("shows cents"', "failed");
    await (await editor.seeMessage('equal("$4.50")', "$4.5")).click();
    await editor.see(".test-output-peek .monaco-diff-editor .original .view-line", /^\$4\.50$/);
    await editor.see(".test-output-peek .monaco-diff-editor .modified .view-line", /^\$4\.5$/);
    await editor.screenshot("vscode-monorepo");
    await editor.page.keyboard.press("Escape");
  });

  step("follows typing in an HTML page", async (editor) => {
    await editor.openFile("tests.html");
    await editor.goTo("QUnit.test");
    await editor.type('\nQUnit.test("typed", (assert) => assert.ok(true));');
    await editor.see(".tab.active.dirty");
    await editor.seeGlyph('"typed"', "run");
  });

  step("checks footlight.json against its schema, and allows comments", async (editor) => {
    await editor.openFile("footlight.json");
    await editor.see(".statusbar-item", "JSON with Comments");
    await editor.goTo('"timeout"');
    await editor.type(', "colour": 1');
    await editor.see(".editor-instance .squiggly-warning");
    await editor.page.keyboard.press("Alt+F8");
    await editor.see(".marker-widget", "Property colour is not allowed");
  });
});
