package regressor

import (
	"errors"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// The file stands for those in users' repositories: it is never changed, and every later version must open it.
func TestOpensVersion1(t *testing.T) {
	got, err := readBook("testdata/version1.baseline")
	want := book{
		{`"Cart" > "adds"`, "2"}:          "Cart {\n  items: [\"é\"],\n\n}",
		{`"Cart" > "adds"`, "10"}:         "",
		{`"Cart" > "adds"`, `a "name"`}:   "space at the end \nreturn\r\nend\n",
		{`"Cart" #2 > "a > b\n" #3`, "1"}: "<<<<<<< text",
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Fatal(diff, err)
	}
	content, _ := os.ReadFile("testdata/version1.baseline")
	if diff := cmp.Diff(strings.ReplaceAll(string(content), "\r", ""), string(got.encode())); diff != "" {
		t.Error(diff)
	}
}

// survives checks a book's file as it was written, and as git and editors may leave it.
func survives(t interface{ Fatalf(string, ...any) }, want book) {
	written := string(want.encode())
	for _, content := range []string{written, "\ufeff" + strings.ReplaceAll(written, "\n", "\r\n"), strings.TrimSpace(written)} {
		if got, err := decode("f", []byte(content)); err != nil || !maps.Equal(got, want) {
			t.Fatalf("%q gave %q, %v; want %q", content, got, err, want)
		}
	}
}

func TestAnyTextRoundTrips(t *testing.T) {
	awkward := rapid.SampledFrom([]string{"\n", "\r", " ", "\t", `"`, `\`, "|", "~", "== ", "end", "=======", " > ", " : ", " #2", "\ufeff", "\xff", "\u00a0", "1"})
	text := rapid.Map(rapid.SliceOfN(rapid.OneOf(awkward, rapid.StringN(0, 3, -1)), 0, 6), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		b := book{}
		for range rapid.IntRange(0, 4).Draw(t, "baselines") {
			var test string
			for range rapid.IntRange(1, 3).Draw(t, "depth") {
				test = step(test, text.Draw(t, "title"), rapid.IntRange(0, 11).Draw(t, "occurrence"))
			}
			b[name{test, text.Draw(t, "key")}] = text.Draw(t, "text")
		}
		survives(t, b)
	})
}

func FuzzFormat(f *testing.F) {
	content, _ := os.ReadFile("testdata/version1.baseline")
	f.Add(string(content))
	f.Fuzz(func(t *testing.T, text string) {
		survives(t, book{{step("", text, 0), text}: text})
		if b, err := decode("f", []byte(text)); err == nil {
			survives(t, b)
		}
	})
}

func TestDamageIsNamedWithItsLine(t *testing.T) {
	const head, entry = "footlight baselines 1\n", "== \"a\" : \"1\"\n| x\n"
	for _, c := range []struct {
		content string
		line    int
		says    string
	}{
		{"", 1, "no baseline file"},
		{"\xff\xfef\x00", 1, "UTF-8"},
		{"footlight baselines 2\nanything", 1, "format version 2"},
		{head + entry + "=======\nend\n", 4, "merge conflict"},
		{head + entry, 3, "cut short"},
		{head + entry + entry + "end\n", 4, "heading too"},
		{head + entry + "x\nend\n", 4, "starts with none"},
		{head + entry + "| \xe9\nend\n", 4, "not UTF-8"},
		{head + entry + "~ x\nend\n", 4, "quoted"},
		{head + entry + "end\n| y\n", 5, "comes after"},
		{head + "| x\nend\n", 2, "no heading"},
		{head + "== a\n| x\nend\n", 2, "not of the form"},
		{head + "== \"a\" : \"1\"\nend\n", 3, "no text"},
	} {
		_, err := decode("f", []byte(c.content))
		if d, ok := errors.AsType[*damage](err); !ok || d.line != c.line || !strings.Contains(d.reason, c.says) {
			t.Errorf("%q gave %v; want line %d and %q", c.content, err, c.line, c.says)
		}
	}
}
