// Recording into a test, and the names of objects in it.
import { scenario } from "./scenario.mjs";

const line = ".editor-instance .view-line";

scenario("objects", ["editors/vscode/test/testdata/objects"], { packages: ["mocha"], screen: true }, (step) => {
  step("records at the cursor, although the user types meanwhile", async (editor) => {
    await editor.expand("shop", "shop.test.mjs");
    await editor.openFile("shop.test.mjs");
    await editor.goTo("the steps");
    await editor.page.keyboard.press("Shift+F10");
    await editor.menu("Record at Cursor");
    await editor.see(".quick-input-title", "Record at Cursor");
    await editor.page.locator(".quick-input-box input").fill("shop.html");
    await editor.page.keyboard.press("Enter");
    await editor.see(".statusbar-item", /Recording.*close the browser's window/);

    await editor.screen.click("Pointed");
    await editor.see(".statusbar-item", /Recording.*step 1/);
    await editor.page.keyboard.press("Control+Home");
    await editor.type("const price = 5;\n");
    await (await editor.see(".statusbar-item", "Recording")).click();
    await (await editor.see(".notification-list-item .monaco-button", "Cancel")).click();

    await editor.see(line, /import\s\{\sui\s\}\sfrom\s"footlight"/);
    await editor.see(line, /"buys",\sasync\s\(\)/);
    await editor.see(line, /^\s\sawait\spage\.object\("Add\sto\scart[^"]*"\)\.click\(\);$/);
    await editor.screenshot("vscode-recorded");
    await editor.click("buys", "Run Test");
    await editor.seeState("buys", "passed");
  });

  step("completes a name, and shows its properties", async (editor) => {
    await editor.goTo("click()");
    await editor.page.keyboard.type('\npage.object("');
    await editor.see(".suggest-widget .monaco-list-row", "Add to cart");
    await editor.page.keyboard.press("Tab");
    await editor.page.keyboard.press("ArrowLeft");
    await editor.command("Show or Focus Hover");
    await editor.see(".monaco-hover", /"role":\s"button"/);
    await editor.screenshot("vscode-object");
    await editor.page.keyboard.press("Escape");
  });

  step("corrects an unknown name, and goes to its entry", async (editor) => {
    await editor.type("x");
    await editor.see(".editor-instance .squiggly-error");
    await editor.command("Quick Fix...");
    await editor.see(".action-widget .monaco-list-row", 'Change to "Add to cart');
    await editor.page.keyboard.press("Enter");
    await editor.seeGone(".editor-instance .squiggly-error");
    await editor.page.keyboard.press("ArrowLeft");
    await editor.page.keyboard.press("F12");
    await editor.see(".tab.active", "footlight.objects.json");
  });

  step("checks the map as it is typed, and against its schema", async (editor) => {
    await editor.goTo("version");
    await editor.type(' "wieghts": {},');
    await editor.command("Problems: Focus on Problems View");
    await editor.see(".markers-panel .monaco-list-row", 'did you mean "weights"?');
    await editor.see(".markers-panel .monaco-list-row", "Property wieghts is not allowed");
  });
});
