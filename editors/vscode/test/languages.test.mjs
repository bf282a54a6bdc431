// The examples of all four languages in one window.
import { scenario } from "./scenario.mjs";

const folders = ["examples/go", "examples/mocha", "examples/rust", "examples/cpp"];

async function peek(editor, line, expected, actual) {
  await (await editor.seeMessage(line, actual)).click();
  await editor.see(".test-output-peek .monaco-diff-editor .original .view-line", expected);
  await editor.see(".test-output-peek .monaco-diff-editor .modified .view-line", actual);
}

scenario("Rust and C++ beside Go and JS", folders, { packages: ["mocha", "chai"] }, (step) => {
  step("lists them in one tree, and runs them", async (editor) => {
    const projects = ["example.com/shop", "quantity-stepper", "counter", "cpp"];
    for (const name of projects) await editor.seeState(name, "unset");
    await editor.command("Test: Run All Tests");
    for (const name of projects) await editor.seeState(name, "passed");
  });

  step("shows a Rust failure with its diff", async (editor) => {
    await editor.replace("rust/src/lib.rs", "{clicks} clicks", "{clicks} taps");
    await editor.openFile("page.rs");
    await editor.goTo("let button = counter::mount()");
    await editor.command("Test: Run Test at Cursor");
    await editor.seeGlyph("#[wasm_bindgen_test]", "failed");
    await peek(editor, "assert_eq!(button.inner_text()", "2 clicks", "2 taps");
    await editor.screenshot("rust");
    await editor.page.keyboard.press("Escape");
  });

  step("builds again, and shows a C++ failure with its diff", async (editor) => {
    await editor.replace("cpp/src/cart.cc", "price * quantity", "price");
    await editor.openFile("cart_test.cc");
    await editor.click("cpp", "Run Test");
    await editor.seeGlyph("AddsUpItsArticles", "failed");
    await editor.seeGlyph("ListsEachArticleOnce", "passed");
    await peek(editor, "AddsUpItsArticles", "2100", "1650");
    await editor.screenshot("cpp");
    await editor.page.keyboard.press("Escape");
  });

  step("shows the error of a C++ build on its line, until it is fixed", async (editor) => {
    await editor.replace("cpp/src/cart.cc", "+= price;", "+= price * count;");
    await editor.click("cpp", "Run Test");
    await editor.openFile("cart.cc");
    await editor.see(".editor-instance .squiggly-error");

    await editor.replace("cpp/src/cart.cc", "* count", "* quantity");
    await editor.click("cpp", "Run Test");
    await editor.seeState("cpp", "passed");
    await editor.seeGone(".editor-instance .squiggly-error");
  });
});
