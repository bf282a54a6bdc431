package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"footlight/executor/browser"
)

func TestCoverageOfExamples(t *testing.T) {
	if _, err := browser.Find("", false); err != nil && os.Getenv("CI") != "true" {
		t.Skip("no browser")
	}
	run := func(t *testing.T, example, name string, args ...string) {
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Dir = filepath.Join("../../examples", example)
		cmd.Env = append(cmd.Environ(), "GOOS=js", "GOARCH=wasm")
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, output)
		}
	}
	sortedLines := func(t *testing.T, path ...string) []string {
		text, err := os.ReadFile(filepath.Join(path...))
		if err != nil {
			t.Fatal(err)
		}
		return slices.Sorted(strings.Lines(string(text)))
	}

	t.Run("go agrees with go test", func(t *testing.T) {
		t.Parallel()
		dir := t.TempDir()
		run(t, "go", "footlight", "run", "--coverage", dir)
		run(t, "go", "go", "test", "-exec=footlight exec", "-covermode=count", "-coverprofile="+filepath.Join(dir, "want.out"), "./...")
		if diff := cmp.Diff(sortedLines(t, dir, "want.out"), sortedLines(t, dir, "cover.out")); diff != "" {
			t.Error(diff)
		}
	})
	// stepper.info has the lines of Vitest 5.1 with @vitest/coverage-v8 in Chromium.
	t.Run("mocha agrees with Vitest", func(t *testing.T) {
		t.Parallel()
		dir := t.TempDir()
		run(t, "mocha", "footlight", "run", "--coverage", dir)
		if diff := cmp.Diff(sortedLines(t, "testdata/stepper.info"), sortedLines(t, dir, "lcov.info")); diff != "" {
			t.Error(diff)
		}
	})
}
