import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openTerminal, until } from "../../terminal.mjs";

const languages = new URL("../languages.toml", import.meta.url);

test("the manual shows the config that is tested", () => {
  const manual = readFileSync(new URL("../../../docs/editors.md", import.meta.url), "utf8");
  assert.ok(manual.includes("```toml\n" + readFileSync(languages, "utf8") + "```"));
});

for (const { file, line, name, failure, message } of [
  { file: "cart_test.go", line: 17, name: "TestTotal", failure: /^● +19 +t\.Errorf/m, message: /TestTotal: the total is 3/ },
  { file: "badge.test.ts", line: 9, name: "counts", failure: /^● +10 +expect\(count\)/m, message: /expected 3 to equal 4/ },
]) {
  test(`Helix runs a test of ${file} by a code action, and shows its failure on its line`, async (t) => {
    const helix = ["hx", "-v", "--log", "../helix.log", `${file}:${line}`];
    const { keys, sees, workspace } = openTerminal(t, helix, { "helix/languages.toml": languages });
    // Helix refuses a code action until its server has started, which only its log tells.
    const log = join(workspace, "../helix.log");
    await until(
      () => existsSync(log) && readFileSync(log, "utf8").includes("textDocument/didOpen"),
      () => "Helix never sent the file to a language server",
    );

    keys("Space", "a");
    await sees(new RegExp(`Run test: ${name}`));
    keys("Enter");
    await sees(failure, /1 failed/);
    keys("]d");
    await sees(failure, message);
  });
}
