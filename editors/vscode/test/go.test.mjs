// A Go developer's first minutes, on the example module.
import { scenario } from "./scenario.mjs";

scenario("a Go module", ["examples/go"], {}, (step) => {
  step("fills the explorer, and runs one test from it", async (editor) => {
    await editor.expand("example.com/shop", "cart");
    await editor.click("TestShowsTotal", "Run Test");
    await editor.seeTree(`
      example.com/shop (passed)
        cart (passed)
          TestCents
          ExampleCart_Add
          TestShowsTotal (passed)
          TestRemoveButton
          TestNamesStayText
          TestMarkup
        storage
    `);
  });

  step("shows green and red glyphs, and the message on the failing line", async (editor) => {
    await editor.replace("go/cart/cart.go", "i.Price * Cents(i.Quantity)", "i.Price");
    await editor.openFile("view_test.go");
    await editor.command("Test: Run All Tests");
    await editor.seeState("storage", "passed");
    await editor.seeState("cart", "failed");
    await editor.seeGlyph("func TestShowsTotal", "failed");
    await editor.seeGlyph("func TestRemoveButton", "passed");
    await editor.seeMessage('"$12.25"', '"$7.75" != "$12.25"');
  });

  step("peeks at the diff", async (editor) => {
    await (await editor.seeMessage('"$12.25"', '"$7.75" != "$12.25"')).click();
    await editor.see(".test-output-peek .monaco-diff-editor .original .view-line", "$12.25");
    await editor.see(".test-output-peek .monaco-diff-editor .modified .view-line", "$7.75");
    await editor.screenshot("vscode");
    await editor.page.keyboard.press("Escape");
  });

  step("follows typing, and saves and runs the test at the cursor", async (editor) => {
    await editor.goTo("func TestRemoveButton");
    await editor.page.keyboard.press("ArrowUp");
    await editor.type("func TestTyped(t *testing.T) {}");
    await editor.seeState("TestTyped", "unset");
    await editor.see(".tab.active.dirty");
    await editor.command("Test: Run Test at Cursor");
    await editor.seeState("TestTyped", "passed");
  });

  step("shows a compile error on its line, and recovers when it is fixed", async (editor) => {
    await editor.replace("go/cart/cart.go", "return i.Price", "return i.Price * quantity");
    await editor.click("cart", "Run Test");
    await editor.seeState("cart", "error");
    await editor.openFile("cart.go");
    await editor.see(".editor-instance .squiggly-error");

    await editor.replace("go/cart/cart.go", "* quantity", "* Cents(i.Quantity)");
    await editor.click("cart", "Run Test");
    await editor.seeState("example.com/shop", "passed");
    await editor.page.locator(".editor-instance .squiggly-error").waitFor({ state: "detached" });
  });
});
