package framework_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"footlight/discovery/project"
	"footlight/discovery/script/framework"
)

func TestLocate(t *testing.T) {
	const jasmine = "jasmine-core/lib/jasmine-core/jasmine.js"
	for name, c := range map[string]struct {
		framework project.FrameworkName
		// The first file is the one to find, unless an error is wanted.
		files   []string
		links   map[string]string
		wantErr string
	}{
		"nearest":  {framework: project.Mocha, files: []string{"app/node_modules/mocha/mocha.js", "node_modules/mocha/mocha.js"}},
		"hoisted":  {framework: project.Mocha, files: []string{"node_modules/mocha/mocha.js"}},
		"old name": {framework: project.QUnit, files: []string{"node_modules/qunitjs/qunit/qunit.js"}},
		"nested":   {framework: project.Jasmine, files: []string{"node_modules/karma-jasmine/node_modules/" + jasmine}},
		"pnpm": {
			framework: project.Jasmine,
			files:     []string{"store/node_modules/" + jasmine, "store/node_modules/karma-jasmine/index.js", "node_modules/.keep"},
			links:     map[string]string{"node_modules/karma-jasmine": "store/node_modules/karma-jasmine"},
		},
		"missing": {framework: project.Jasmine, wantErr: "npm install --save-dev jasmine-core"},
		"damaged": {framework: project.Mocha, files: []string{"node_modules/mocha/index.js"}, wantErr: "no browser build"},
		"unknown": {framework: "tape", wantErr: `unknown test framework "tape"`},
	} {
		t.Run(name, func(t *testing.T) {
			root, err := filepath.EvalSymlinks(t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			for _, file := range c.files {
				path := filepath.Join(root, file)
				if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(path, nil, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			for link, target := range c.links {
				if err := os.Symlink(filepath.Join(root, target), filepath.Join(root, link)); err != nil {
					t.Skip("links cannot be made here:", err)
				}
			}
			got, err := framework.Locate(c.framework, filepath.Join(root, "app"))
			if c.wantErr != "" {
				if err == nil || !strings.Contains(err.Error(), c.wantErr) {
					t.Fatalf("got error %v, want %q", err, c.wantErr)
				}
			} else if want := filepath.Join(root, c.files[0]); err != nil || got != want {
				t.Fatalf("got %q, %v; want %q", got, err, want)
			}
		})
	}
}
