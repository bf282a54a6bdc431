package golang

import (
	"strings"
	"testing"
)

func TestRewritingAnOutputComment(t *testing.T) {
	for name, c := range map[string]struct{ body, printed, want string }{
		"inline":         {"\tf()\n\t// Output: a\n", "b", "\tf()\n\t// Output: b\n"},
		"grows":          {"\t// other\n\tf()\n\t// output: a\n", "b\n\n\tc", "\t// other\n\tf()\n\t// output:\n\t// b\n\t//\n\t// \tc\n"},
		"was empty":      {"\t// Output:\n", "//go:build x", "\t// Output:\n\t// //go:build x\n"},
		"is empty":       {"\t// Output:\n\t// a\n\t// b\n", "", "\t// Output:\n"},
		"block":          {"\t/* Output:\n\ta\n\tb\n\t*/\n", "*/", "\t// Output:\n\t// */\n"},
		"after code":     {"\tf() // Output: a\n", "b\nc", "\tf()\n\t// Output:\n\t// b\n\t// c\n"},
		"unordered":      {"\t// Unordered output:\n\t// c\n\t// a\n", "b\na\nc", "\t// Unordered output:\n\t// c\n\t// a\n\t// b\n"},
		"trailing space": {"\t// Output: a\n", "b \nc", ""},
		"blank lines":    {"\t// Output: a\n", "b\n\n\nc", ""},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			file := func(body string) string {
				return strings.ReplaceAll("\ufeffpackage p\n\n// Output: no\nfunc Example() {\n"+body+"}\n\nfunc f() {}\n", "\n", newline)
			}
			old, found := findExample(file(c.body), "Example")
			if !found {
				t.Fatalf("%s: the example was not found", name)
			}
			_, rewrite, ok := old.saying(c.printed)
			if got := strings.Replace(file(c.body), rewrite.Before, rewrite.After, 1); ok != (c.want != "") || ok && got != file(c.want) {
				t.Errorf("%s: got %q, %v; want %q", name, got, ok, file(c.want))
			}
		}
	}
}
