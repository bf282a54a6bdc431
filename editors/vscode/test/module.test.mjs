// What tests get from the `footlight` module: baselines to review, and testers.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { scenario } from "./scenario.mjs";

const written = "selects a tab";
const generated = "takes messages in any order";
const baseline = (editor) => readFile(editor.path("contracts/src/tabs.test.js.baseline"), "utf8");

scenario("contracts and testers", ["examples/contracts", "examples/testers"], { packages: ["mocha", "chai"] }, (step) => {
  step("fails the contracts of a class that has changed", async (editor) => {
    await editor.expand("tab-strip", "src/tabs.test.js", written);
    await editor.click("tab-strip", "Run Test");
    await editor.seeState("tab-strip", "passed");

    await editor.openFile("tabs.js");
    await editor.replace("contracts/src/tabs.js", "There is no tab", "No such tab:");
    await editor.see(".editor-instance .view-line", /No\ssuch\stab/);
    await editor.click("tab-strip", "Run Test");
    for (const name of ["Tabs", "ScrollTabs", generated]) await editor.seeState(name, "failed");
  });

  step("shows the diff beside the failure, and is green once it is accepted", async (editor) => {
    await editor.openFile("tabs.test.js");
    await editor.see(".codelens-decoration", /Accept\sChange.*Reject\sChange/);
    await (await editor.seeMessage("to.throw(RangeError)", "Class.parse")).click();
    await editor.see(".test-output-peek .editor.original .view-line", /There\sis\sno\stab\s5/);
    await editor.see(".test-output-peek .editor.modified .view-line", /No\ssuch\stab:\s5/);
    const accept = await editor.see(".test-output-peek .monaco-button, .test-output-peek .floating-click-widget", "Accept Change");
    await editor.screenshot("vscode-review");
    await accept.click();
    for (const name of ["Tabs", "ScrollTabs", written]) await editor.seeState(name, "passed");
    assert.match(await baseline(editor), /No such tab: 5/);
    await editor.screenshot("vscode-accepted");
  });

  step("rejects a change on its test, and leaves the baseline as it is", async (editor) => {
    const before = await baseline(editor);
    await editor.click(generated, "Reject Change");
    await editor.row(generated).locator('[aria-label="Reject Change"]').waitFor({ state: "detached" });
    await editor.command("Footlight: Review Changes");
    await editor.see(".notification-list-item", "No change waits for review.");
    assert.equal(await baseline(editor), before);
  });

  step("lists the pending changes, and accepts them all", async (editor) => {
    await editor.click(generated, "Run Test");
    await editor.row(generated).getByText("to review").waitFor();
    await editor.command("Footlight: Review Changes");
    await (await editor.see(".quick-input-list .label-name", generated)).click();
    await editor.see(".editor-instance .editor.modified .view-line", /No\ssuch\stab/);
    await editor.see('.editor-actions [aria-label="Reject Change"]');
    await editor.screenshot("vscode-pending");
    await editor.command("Footlight: Accept All Changes");
    await editor.seeState("tab-strip", "passed");
    await editor.seeGone('.test-explorer .label:has-text("to review")');
    await editor.see(".tab.active", "tabs.test.js");
    assert.doesNotMatch(await baseline(editor), /There is no tab/);
  });

  step("runs a test that calls a tester", async (editor) => {
    await editor.expand("shop-with-testers", "test/shop.test.ts", "the shop");
    await editor.click("sells the last one once", "Run Test");
    await editor.seeState("sells the last one once", "passed");
  });

  step("shows the testers' documentation", async (editor) => {
    await editor.command("Footlight: Tester Documentation");
    for (const name of ["Demo", "Mailbox", "Shop"]) await editor.seePreview("h2", name);
    await editor.seePreview("h3", "AddProduct");
    await editor.screenshot("vscode-testers");
  });
});
