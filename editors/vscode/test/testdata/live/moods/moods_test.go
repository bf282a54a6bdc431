//go:build js

package moods

import (
	"os"
	"testing"
)

// visit counts a test's runs, in a file.
func visit(t *testing.T) int {
	earlier, _ := os.ReadFile(t.Name())
	if err := os.WriteFile(t.Name(), append(earlier, '.'), 0o600); err != nil {
		t.Fatal(err)
	}
	return len(earlier) + 1
}

func TestWarmsUp(t *testing.T) {
	if visit(t) == 1 {
		t.Error("cold")
	}
}

func TestWearsOut(t *testing.T) {
	if visit(t) == 3 {
		t.Error("worn out")
	}
}
