import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openTerminal } from "../../terminal.mjs";

const plugin = { "nvim/pack/local/start/footlight": new URL("..", import.meta.url) };
const openNeovim = (t, file) => openTerminal(t, ["nvim", "--cmd", "set number", file], plugin);

test("Neovim runs a TypeScript test, shows its failure on its line, and reruns it once it is fixed", async (t) => {
  const { command, keys, sees, workspace } = openNeovim(t, "badge.test.ts");
  await sees(/^○ +4 +it\("starts empty"/m, /^○ +8 +it\("counts"/m);

  keys("9G");
  command("Footlight nearest");
  await sees(/^✗ +8 +it\("counts".* ✗ failed/m, /^E +10 +expect\(count\)/m, /^○ +4 /m, /Footlight: 1 failed/);
  keys("]d", "C-w", "d");
  await sees(/counts: AssertionError: expected 3 to equal 4/);

  keys("8G");
  command("10s/4/3/");
  keys(":Footlight fa", "Tab", "Enter");
  await sees(/^✓ +8 +it\("counts".* ✓ passed/m, /^ +10 +expect\(count\)/m, /^○ +4 /m);
  assert.match(readFileSync(join(workspace, "badge.test.ts"), "utf8"), /equal\(3\)/);

  command("Footlight watch");
  await sees(/Watching/);
  command("10s/3/5/ | write");
  await sees(/^✗ +8 +it\("counts".* ✗ failed/m, /^E +10 +expect\(count\)/m);
});

test("Neovim runs Go and TypeScript on one server, and shows a test's output", async (t) => {
  const { command, keys, sees } = openNeovim(t, "cart_test.go");
  await sees(/^○ +16 func TestTotal/m);
  command("Footlight everything");
  await sees(/"everything" is not one of all, cancel, failed/);
  command("Footlight output");
  await sees(/no test at or above the cursor/);

  command("edit badge.test.ts");
  await sees(/^○ +8 /m);
  command("Footlight all");
  await sees(/2 failed, 2 passed/);
  command("buffer cart_test.go");
  await sees(/^✓ +10 func TestDocument.* ✓ passed/m, /^✗ +16 func TestTotal.* ✗ failed/m, /^E +19 +t\.Errorf/m);

  keys("18G");
  command("Footlight output");
  await sees(/cart_test\.go:17: adding up/);
});

test("Neovim saves before it runs a lens", async (t) => {
  const { command, keys, sees } = openNeovim(t, "badge.test.ts");
  await sees(/Run test/, /^○ +8 /m);
  command("10s/4/3/");
  keys("8G");
  command("lua vim.lsp.codelens.run()");
  await sees(/^✓ +8 /m, /^○ +4 /m);
});

test("Neovim accepts an Example's new output by a code action, and shows the rewritten file", async (t) => {
  const { command, keys, sees, workspace } = openNeovim(t, "cart_test.go");
  const head = readFileSync(join(workspace, "cart_test.go"), "utf8").match(/^package .*/m)[0];
  const example = 'import "fmt"\n\nfunc Example() {\n\tfmt.Println(3)\n\t// Output: 2\n}\n';
  writeFileSync(join(workspace, "example_test.go"), `//go:build js\n\n${head}\n\n${example}`);
  await sees(/^○ +16 func TestTotal/m);
  command("edit example_test.go");
  await sees(/^○ +7 func Example/m);
  command("Footlight file");
  await sees(/^✗ +7 func Example/m, /Footlight: 1 failed/);

  keys("]d", "gra");
  await sees(/1: Accept change: Example/);
  keys("1", "Enter");
  await sees(/^✓ +7 func Example/m, /Output: 3/);
});
