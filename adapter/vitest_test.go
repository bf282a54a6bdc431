//go:build unix

package adapter_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnEditedComponentRerunsAndItsInlineSnapshotIsAccepted(t *testing.T) {
	outsideCI(t)
	packages, err := filepath.Abs("../cmd/footlight/testdata/vitest4/node_modules")
	dir := t.TempDir()
	if err != nil || os.Symlink(packages, filepath.Join(dir, "node_modules")) != nil {
		t.Fatal("cannot link", packages)
	}
	const test = `import { expect, test } from "vitest"
import { createApp } from "vue"
import Label from "./Label.vue"
test("labels", () => expect(createApp(Label).mount(document.body).$el.textContent).toMatchInlineSnapshot(` + "`\"tea\"`))\n"
	write(t, dir, files{
		"package.json": `{"type": "module"}`, "Label.vue": "<template><p>tea</p></template>", "label.test.js": test,
		"vitest.config.js": `import vue from "@vitejs/plugin-vue"
import { playwright } from "@vitest/browser-playwright"
export default { plugins: [vue()], test: { browser: { enabled: true, provider: playwright(), instances: [{ browser: "chromium" }] } } }`,
	})
	e := openScriptFolder(t, dir, object{"experimental": object{"footlight": object{}}})
	e.wantRun("at first", counts{"passed": 1})

	write(t, dir, files{"Label.vue": "<template><p>coffee</p></template>"})
	e.wantRun("edited", counts{"failed": 1})
	changes := e.changes()
	if len(changes) != 1 {
		t.Fatalf("want one change, got %+v", changes)
	}
	reply := e.review(object{"accept": []string{changes[0].ID}})
	equal(t, e.read(filepath.Join(dir, "label.test.js")), strings.Replace(test, "tea", "coffee", 1))
	e.wantRun("accepted", counts{"passed": 1}, reply.Rerun...)
}
