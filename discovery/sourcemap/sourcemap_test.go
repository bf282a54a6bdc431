package sourcemap_test

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"footlight/discovery/sourcemap"
	"footlight/discovery/tree"
)

const (
	// Line 1 maps columns 0 and 4, and has no original from 6. Line 2 is empty. Line 3 starts at 16, in the second source.
	plain   = `{"version":3,"sources":["a.ts","b.ts"],"mappings":"AAAA,IAEEA,E;;gBCDD"}`
	indexed = `{"version":3,"sections":[{"offset":{"line":1,"column":10},"map":` + plain + `}]}`
)

func parse(t *testing.T, text, dir string) *sourcemap.Map {
	t.Helper()
	m, err := sourcemap.Parse([]byte(text), dir)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestFind(t *testing.T) {
	for _, c := range []struct {
		text         string
		line, column int
		want         string
	}{
		{plain, 1, 3, "a.ts:1:0"},
		{plain, 1, 4, "a.ts:3:2"},
		{plain, 1, 6, ""},
		{plain, 2, 0, ""},
		{plain, 3, 15, ""},
		{plain, 3, 99, "b.ts:2:1"},
		{plain, 4, 0, ""},
		{plain, 0, 0, ""},
		{"\uFEFF)]}'\n" + plain, 1, 0, "a.ts:1:0"},
		{indexed, 2, 9, ""},
		{indexed, 2, 14, "a.ts:3:2"},
		{indexed, 4, 16, "b.ts:2:1"},
		{`{"version":3,"sources":["a.ts"],"mappings":"IAAA,JACA"}`, 1, 0, "a.ts:2:0"},
		{`{"version":3,"sources":["a.ts"],"mappings":"ACAA"}`, 1, 0, ""},
		{`{"version":3,"sources":["a.ts"],"mappings":"AA!A;AAAA"}`, 2, 0, ""},
	} {
		got := ""
		if l, ok := parse(t, c.text, "").Find(c.line, c.column); ok {
			got = fmt.Sprintf("%s:%d:%d", l.Path, l.Line, l.Column)
		}
		if got != c.want {
			t.Errorf("%d:%d of %s = %q, want %q", c.line, c.column, c.text, got, c.want)
		}
	}
}

func TestSources(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "a b.ts")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	fileURL := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}
	for _, c := range []struct{ root, source, want string }{
		{"", "../a%20b.ts", "a b.ts"},
		{"", "100%.ts", "dist/100%.ts"},
		{"../src", "a.ts", "src/a.ts"},
		{"../src", file, "a b.ts"},
		{"", fileURL.String(), "a b.ts"},
		{"", "webpack:///./a b.ts", "a b.ts"},
		{"", "webpack://@scope/name/./a b.ts?1f3a", "a b.ts"},
		{"", "webpack://name/webpack/bootstrap", ""},
		{"https://example.com", "a.ts", ""},
	} {
		text := fmt.Sprintf(`{"version":3,"sourceRoot":%q,"sources":[%q,null]}`, c.root, c.source)
		var paths []string
		for _, path := range parse(t, text, filepath.Join(dir, "dist")).Sources() {
			paths = append(paths, tree.Relative([]string{dir}, path))
		}
		if got := strings.Join(paths, ", "); got != c.want {
			t.Errorf("the sources of %s are %q, want %q", text, got, c.want)
		}
	}
}

func TestForFile(t *testing.T) {
	read := func(path string) ([]byte, error) {
		if filepath.ToSlash(path) != "dist/maps/a b.map" {
			return nil, fs.ErrNotExist
		}
		return []byte(plain), nil
	}
	const name = "sourceMappingURL="
	inline := name + "data:application/json;charset=utf-8;base64," + base64.StdEncoding.EncodeToString([]byte(plain))
	for code, want := range map[string]string{
		"a\r\n//# " + name + "maps/a%20b.map?v=1\r\n":                    "dist/maps/a.ts",
		"/*# " + name + "maps/a b.map */\n//# debugId=1\n":               "dist/maps/a.ts",
		"//# " + inline + "\n":                                           "dist/a.ts",
		"//# " + inline + "\n//# sourceURL=a.js":                         "dist/a.ts",
		"//@ " + name + "data:application/json," + url.PathEscape(plain): "dist/a.ts",
		"a":                                   "none",
		"a = '//# " + name + "other.map'":     "none",
		"//# " + name + "other.map\nmore()":   "none",
		"//# " + name + "https://example.com": "none",
		"//# " + name + "missing.map":         "error",
		"//# " + name + "data:,{}":            "error",
	} {
		m, err := sourcemap.ForFile(filepath.FromSlash("dist/a.js"), []byte(code), read)
		got := "none"
		if err != nil {
			got = "error"
		} else if m != nil {
			got = filepath.ToSlash(m.Sources()[0])
		}
		if got != want {
			t.Errorf("%q gives %s (%v), want %s", code, got, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(plain, 1, 4)
	f.Add(indexed, 4, 16)
	f.Fuzz(func(t *testing.T, text string, line, column int) {
		m, err := sourcemap.Parse([]byte(text), "")
		if err != nil {
			return
		}
		if l, ok := m.Find(line, column); ok && (l.Line < 1 || l.Column < 0 || !slices.Contains(m.Sources(), l.Path)) {
			t.Fatalf("bad location %+v", l)
		}
	})
}
