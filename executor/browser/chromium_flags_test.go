package browser

import (
	"slices"
	"strings"
	"testing"
)

func TestAConfigCannotOpenTheBrowser(t *testing.T) {
	options := Options{Flags: []string{"--no-sandbox", "--remote-debugging-port=9222", "--user-data-dir=mine", "--lang=de"}}
	for _, asRoot := range []bool{false, true} {
		flags := options.flags("fresh", asRoot)
		all := strings.Join(flags, " ")
		if slices.Contains(flags, "--no-sandbox") != asRoot || strings.Contains(all, "9222") || strings.Contains(all, "=mine") ||
			!slices.Contains(flags, "--lang=de") {
			t.Errorf("as root %v: %s", asRoot, all)
		}
	}
}
