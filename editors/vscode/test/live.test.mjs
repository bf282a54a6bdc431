// The loop of editing, rerunning and looking into a failure.
import { scenario } from "./scenario.mjs";

const options = {
  packages: ["mocha", "chai", "qunit"],
  settings: { "debug.openDebug": "neverOpen", "footlight.retries": 1 },
};
const test = "counts the stock";

scenario("the live loop", ["editors/vscode/test/testdata/live"], options, (step) => {
  step("shows coverage in the gutter, and its total", async (editor) => {
    await editor.expand("web", "src/badge.test.ts");
    await editor.click(test, "Run Test with Coverage");
    await editor.seeState(test, "passed");
    await editor.openFile("badge.ts");
    await editor.seeCoverage("element.textContent", "hit");
    await editor.seeCoverage("sold-out", "miss");
    await editor.see(".test-coverage-list-item", /badge\.ts.*\d%/);
    await editor.screenshot("vscode-coverage");
    await editor.command("Test: Clear Coverage");
  });

  step("stops on a breakpoint in TypeScript, and ends the session with the run", async (editor) => {
    await editor.goTo("element.textContent");
    await editor.page.keyboard.press("F9");
    await editor.click("web", "Debug Test");
    await editor.seeStop("element.textContent");
    await editor.screenshot("vscode-debug");
    await editor.page.keyboard.press("F5");
    await editor.seeState(test, "passed");
    await editor.seeGone(".debug-toolbar");
    await editor.see(".repl .monaco-list-row", "drawn");
  });

  step("stops in a classic script, and cancels the run with the session", async (editor) => {
    await editor.openFile("sum.js");
    await editor.goTo("return a + b");
    await editor.page.keyboard.press("F9");
    await editor.click("live (site/tests.html)", "Debug Test");
    await editor.seeStop("return a + b");
    await editor.page.keyboard.press("Shift+F5");
    await editor.seeGone(".debug-toolbar");
    await editor.seeState("live (site/tests.html)", "skipped");
  });

  step("says that a test which passes on a retry is flaky", async (editor) => {
    await editor.expand("example.com/moods", "moods");
    await editor.click("TestWarmsUp", "Run Test");
    const row = await editor.see(".test-explorer .monaco-list-row", /TestWarmsUp.*flaky/);
    await row.locator(".codicon-testing-passed-icon").waitFor();
  });

  step("repeats a test until it fails", async (editor) => {
    await editor.row("TestWearsOut").click({ button: "right" });
    await editor.see(".monaco-menu .action-menu-item", "Show in Browser");
    await editor.menu("Repeat Until Failure");
    await editor.seeState("TestWearsOut", "failed");
  });

  step("dims the results that a save has made stale", async (editor) => {
    await editor.openFile("badge.ts");
    await editor.goTo("return element");
    await editor.type(" // saved");
    await editor.command("File: Save");
    await editor.row(test).locator(".computed-state.retired").waitFor();
  });

  step("reruns after a save", async (editor) => {
    await editor.click("web", "Turn on Continuous Run");
    await editor.goTo("element.textContent");
    await editor.type('\nelement.append("!");');
    await editor.command("File: Save");
    await editor.seeState(test, "failed");
  });

  step("opens the failure's screenshot", async (editor) => {
    await editor.openFile("badge.test.ts");
    await (await editor.seeMessage("to.equal", "3 left!")).click();
    await (await editor.see(".test-output-peek .monaco-button, .test-output-peek .floating-click-widget", "Open Screenshot")).click();
    await editor.see(".tab.active", /\.png/);
    await editor.see(".statusbar-item", /^\s*\d+x\d+\s*$/);
    await editor.screenshot("vscode-screenshot");
  });

  step("has the last results back after a restart", async (editor) => {
    await editor.reload();
    await editor.expand("web", "src/badge.test.ts");
    await editor.seeState(test, "failed");
    await editor.row(test).locator(".computed-state.retired").waitFor();
    await editor.command("Test Results: Focus on Test Results View");
    await editor.see(".test-output-peek-tree .monaco-list-row", "Last results");
    await editor.screenshot("vscode-restored");
  });
});
