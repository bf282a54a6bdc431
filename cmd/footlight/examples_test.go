package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"footlight/executor/browser"
)

// TestExamples runs each folder of examples where it is, as its reader would.
func TestExamples(t *testing.T) {
	if _, err := browser.Find("", false); err != nil && os.Getenv("CI") != "true" {
		t.Skip("no browser")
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
			run.Dir = filepath.Join(examples, example.Name())
			if output, err := run.CombinedOutput(); err != nil || !allPassed.Match(output) {
				t.Errorf("not every test passed (%v):\n%s", err, output)
			}
		})
	}
}
