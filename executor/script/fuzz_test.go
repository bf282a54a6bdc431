package script

import (
	"strings"
	"testing"
)

func FuzzStackFrame(f *testing.F) {
	const origin = "http://page.localhost:1"
	f.Add("    at Context.<anonymous> (" + origin + "/a%20(b).js?1:2:3)")
	f.Add("    at async " + origin + "/a.js:2:3")
	f.Add("    at eval (eval at run (" + origin + "/a.js:2:3), <anonymous>:1:1)")
	f.Add("async*run/<@" + origin + "/@scope/a.js:2:3")
	f.Fuzz(func(t *testing.T, line string) {
		name, address, row, column, ok := parseFrame(line, origin)
		if ok && (name == "" || row < 1 || column < 0 || !strings.Contains(line, origin+address+":")) {
			t.Errorf("%q gives %q at %q, %d:%d", line, name, address, row, column)
		}
	})
}
