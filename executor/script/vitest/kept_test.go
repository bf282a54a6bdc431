package vitest_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"footlight/discovery/cached"
	"footlight/discovery/project"
	"footlight/discovery/stamp"
	"footlight/executor/script/vitest"
)

func TestAKeptRuntimeFollowsItsSources(t *testing.T) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	dir := t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(dir, "node_modules", filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	write("vitest/index.js", `export { word } from "helper"`)
	write("vitest/internal/browser.js", "")
	write("@vitest/mocker/index.js", "")
	write("helper/package.json", "{}")
	write("helper/index.js", `export const word = "first"`)
	found := project.Framework{Name: project.Vitest, Package: filepath.Join(dir, "node_modules", "vitest"), Major: 5}
	want := func(word string) {
		t.Helper()
		script, err := vitest.New(project.Project{Dir: dir, Page: &project.Page{Framework: found}}).Runtime(t.Context(), stamp.New())
		if err != nil || !bytes.Contains(script, []byte(word)) {
			t.Fatalf("want a runtime with %q, got %s, %v", word, script, err)
		}
	}

	// A runtime that is built in the instant of a write is not kept.
	keep := func(word string) {
		t.Helper()
		path, _ := cached.Path("vitest", found.Package)
		for range 1000 {
			want(word)
			if kept, _ := os.ReadFile(path); bytes.Contains(kept, []byte(word)) {
				return
			}
		}
		t.Fatalf("no runtime with %q was kept", word)
	}

	keep("first")
	write("helper/index.js", `export const word = "other"`)
	keep("other")
	write("vitest/node_modules/helper/package.json", "{}")
	write("vitest/node_modules/helper/index.js", `export const word = "nearer"`)
	want("nearer")
}
