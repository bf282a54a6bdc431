package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"footlight/executor/browser"
)

// TestExamples runs each folder of examples where it is, as its reader would, in Chromium and in Firefox.
func TestExamples(t *testing.T) {
	chromium, err := browser.Find("", false)
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("no browser")
	}
	browsers := []string{"--browser", chromium}
	if _, err := browser.Find("firefox", false); err == nil || os.Getenv("CI") == "true" {
		browsers = append(browsers, "--browser", "firefox")
	}
	const examples = "../../examples"
	entries, err := os.ReadDir(examples)
	if err != nil {
		t.Fatal(err)
	}
	allPassed := regexp.MustCompile(`"counts":\{"passed":\d+\}`)
	for _, example := range entries {
		if !example.IsDir() {
			continue
		}
		t.Run(example.Name(), func(t *testing.T) {
			t.Parallel()
			run := exec.CommandContext(t.Context(), "footlight", "run", "--offline", "--json")
			run.Args = append(run.Args, browsers...)
			run.Dir = filepath.Join(examples, example.Name())
			if example.Name() == "rust" {
				forgetCrate(t, run.Dir)
			}
			if example.Name() == "vitest" {
				run.Dir = withPackages(t, run.Dir, "testdata/vitest5/node_modules")
			}
			if output, err := run.CombinedOutput(); err != nil || !allPassed.Match(output) {
				t.Errorf("not every test passed (%v):\n%s", err, output)
			}
		})
	}
}

// forgetCrate removes what was built of the Rust example itself. Other tests build edited copies of it into the same
// folder, and Cargo takes those for its own if they are newer than its sources.
func forgetCrate(t *testing.T, example string) {
	if _, err := exec.LookPath("wasm-bindgen"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("no wasm-bindgen")
	}
	clean := exec.CommandContext(t.Context(), "cargo", "clean", "--package=counter", "--target=wasm32-unknown-unknown")
	clean.Dir = example
	if output, err := clean.CombinedOutput(); err != nil {
		t.Fatalf("cargo clean: %v\n%s", err, output)
	}
}

// withPackages returns a copy of an example whose packages are not among the checkout's own.
func withPackages(t *testing.T, example, packages string) string {
	dir := t.TempDir()
	installed, err := filepath.Abs(packages)
	if err := errors.Join(err, os.CopyFS(dir, os.DirFS(example)), os.Symlink(installed, filepath.Join(dir, "node_modules"))); err != nil {
		t.Fatal(err)
	}
	return dir
}
