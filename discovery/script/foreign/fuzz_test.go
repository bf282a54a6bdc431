package foreign

import (
	"path/filepath"
	"strings"
	"testing"
)

// A page is cut in two after its framework, and nothing of it is lost.
func FuzzHTML(f *testing.F) {
	f.Add("\uFEFF<base href=\"/a/\">\r\n<script src=\"mocha.js\"></script><script type=module>import './a.test.js'</script>")
	f.Add(`<script src="%zz"/><script src=qunit-2.1.js></script><script>`)
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		suite, ok := ReadHTML(filepath.Join(root, "index.html"), root, []byte(text))
		if ok && suite.Page.Before+suite.Page.After != strings.TrimPrefix(text, byteOrderMark) {
			t.Errorf("%q is cut into %q and %q", text, suite.Page.Before, suite.Page.After)
		}
	})
}

// No glob breaks the matcher, and letting wildcards match dots is harmless to a name without any.
func FuzzPattern(f *testing.F) {
	f.Add("**/*.+(js|ts)", "a/b.js")
	f.Add("{a,b{c,d}}/!(x|*(y))[!z]", "bc/q1")
	f.Add(`\(@(`, "(@(")
	f.Fuzz(func(t *testing.T, glob, name string) {
		// Nested groups backtrack, so long ones would only measure that.
		if len(glob) > 28 || len(name) > 8 {
			return
		}
		p, path := newPattern("/shop", glob), "/shop/"+name
		strict := p.matches(path)
		p.dots = true
		if loose := p.matches(path); strict != loose && (strict || !strings.Contains(path, "/.")) {
			t.Errorf("%q matches %q: %v, but with dots %v", glob, name, strict, loose)
		}
	})
}
