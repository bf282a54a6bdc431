import { after, before, describe, it } from "node:test";
import { openEditor } from "./editor.mjs";

/**
 * Declares steps that share one editor, since starting it takes longer than most of them. A step builds on those
 * before it, so the first to fail ends the scenario, and leaves a screenshot in dist/screenshots.
 */
export function scenario(title, folders, options, declare) {
  describe(title, () => {
    let editor;
    let broken = false;
    before(async () => (editor = await openEditor(folders, options)));
    after(() => editor?.close());

    declare((name, body) =>
      it(name, async (t) => {
        if (broken) return t.skip("an earlier step failed");
        try {
          await body(editor);
        } catch (error) {
          broken = true;
          await editor.screenshot(`failed ${name}`);
          throw error;
        }
      }),
    );
  });
}
