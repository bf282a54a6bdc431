package script

import (
	"os"
	"path/filepath"
	"testing"

	"footlight/discovery/project"
	"footlight/discovery/stamp"
)

func TestABundleIsStaleOnceALinkPointsElsewhere(t *testing.T) {
	dir := t.TempDir()
	path := func(name string) string { return filepath.Join(dir, name) }
	for name, text := range map[string]string{"one.js": `import "./price";`, "two.js": "export {};", "three.js": "export default 3;"} {
		if err := os.WriteFile(path(name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	point := func(link, target string) {
		_ = os.Remove(path(link)) // at first there is none
		if err := os.Symlink(target, path(link)); err != nil {
			t.Skip(err)
		}
	}
	for _, link := range []string{"a.test.js", "price.js"} {
		point("a.test.js", "one.js")
		point("price.js", "two.js")
		bundles, failures := NewToolchain().newSite(project.Project{Dir: dir, Page: &project.Page{}}, false).bundle(t.Context(), [][]string{{path("a.test.js")}}, true)
		if failures != nil {
			t.Fatal(failures)
		}
		inputs := stamp.New()
		inputs.Add(bundles[0].inputs...)
		if point(link, "three.js"); inputs.Fresh() {
			t.Errorf("%s has changed, and the bundle is still fresh", link)
		}
	}
}
