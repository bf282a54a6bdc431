package discovery_test

import (
	"os"
	"strings"
	"testing"

	"footlight/discovery"
)

// resolve returns the titles of what the arguments name, or the error.
func (f *fixture) resolve(folder string, named ...string) string {
	f.t.Helper()
	f.must(f.open(discovery.Options{Folders: []string{folder}, Named: named, Trusted: true}).Scan(f.t.Context()))
	ids, err := f.Resolve()
	if err != nil {
		return "error: " + err.Error()
	}
	var titles []string
	for _, id := range ids {
		titles = append(titles, strings.TrimPrefix(f.title(id), "example.com/shop > "))
	}
	return strings.Join(titles, ", ")
}

func TestNames(t *testing.T) {
	f := newFixture(t, shopModule+`require example.com/lib v1.0.0
-- .cache/example.com/lib@v1.0.0/text/a_test.go --
TEST Text
-- cart/cart.go --
package p
-- cart/a_test.go --
package p

import "testing"

func TestAdd(t *testing.T) {
	t.Run("one", func(t *testing.T) {
		t.Log("line 7")
	})
}

func TestTotal(t *testing.T) {}
-- cart/b_test.go --
TEST Other
-- cart/helper_test.go --
package p
-- cart/plain/a_test.go --
TEST Plain
-- cart/view/a_test.go --
JSTEST View
-- cart/testdata/a_test.go --
TEST Data
-- cart/nested/go.mod --
module nested
-- cart/nested/a_test.go --
TEST Nested
-- broken/a_test.go --
package p
func TestA(
-- bad/footlight.json --
{"tag": []}
-- bad/a_test.go --
JSTEST A
`)
	t.Setenv("GOMODCACHE", f.path(".cache"))
	for arguments, want := range map[string]string{
		"cart":                      "cart, cart/view",
		"./cart/ cart/view":         "cart, cart/view",
		"./cart/...":                "cart, cart/plain, cart/view",
		"./cart/p...":               "cart/plain",
		"./cart/testdata":           "cart/testdata",
		"cart/nested":               "nested > nested",
		"example.com/shop/cart":     "cart",
		"example.com/shop/cart/...": "cart, cart/plain, cart/view",
		"example.com/lib/text":      "example.com/lib/text",
		"strings unicode/utf...":    "std > strings, std > unicode/utf16, std > unicode/utf8",
		"cart/cart.go":              "cart",
		"cart/a_test.go":            "cart > TestAdd, cart > TestTotal",
		"cart/a_test.go:5":          "cart > TestAdd",
		"cart/a_test.go:7":          "cart > TestAdd > one",
		"cart/a_test.go:9":          "cart > TestAdd",
		"broken/a_test.go:2":        "broken",
		"./...":                     "bad/footlight.json, broken, cart, cart/plain, cart/view",
		"cart/a_test.go:10":         "error: cart/a_test.go:10: no test spans that line",
		"cart/helper_test.go":       "error: cart/helper_test.go: no tests found there",
		"go.mod":                    "error: go.mod: no tests found there",
		"cart nothing":              "error: nothing: no such file or folder, and no package with tests matches it",
		"bad/a_test.go":             "error: bad/footlight.json:1: unknown key \"tag\": did you mean \"tags\"?\nbad/a_test.go: no tests found there",
	} {
		if got := f.resolve(".", strings.Fields(arguments)...); got != want {
			t.Errorf("%s: got %q, want %q", arguments, got, want)
		}
	}

	equal(t, "cart/view", f.resolve("cart/view", "./..."))
	equal(t, "cart/plain", f.resolve("cart/view", "../plain"))
	f.expect("cart/plain > TestPlain")

	f.must(os.Symlink(f.dir, f.path("../link")))
	equal(t, "cart > TestOther", f.resolve("../link", f.path("cart/b_test.go")))
	equal(t, f.path("../link/cart/b_test.go"), f.node("TestOther").Path)
}
