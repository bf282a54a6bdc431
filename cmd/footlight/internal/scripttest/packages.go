package scripttest

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// packages returns the command that links packages from the checkout's node_modules into a script's.
func packages(installed string) func(*testscript.TestScript, []string) {
	return func(ts *testscript.TestScript, args []string) {
		for _, arg := range args {
			name, alias, _ := strings.Cut(arg, "=")
			target, link := filepath.Join(installed, cmp.Or(alias, name)), ts.MkAbs(filepath.Join("node_modules", name))
			if _, err := os.Stat(target); err != nil {
				ts.Fatalf("%v: run npm ci", err)
			}
			ts.Check(os.MkdirAll(filepath.Dir(link), 0o777))
			ts.Check(os.RemoveAll(link))
			ts.Check(os.Symlink(target, link))
		}
	}
}
