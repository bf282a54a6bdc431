package snapshot

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"footlight/results/regressor"
)

func saved(t *testing.T, name, content string) string {
	t.Helper()
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func store(t *testing.T, path, key string, d detail) bool {
	t.Helper()
	made, err := format{}.Apply(path, []regressor.Edit{d.of(regressor.Edit{Entry: key})})
	if err != nil {
		t.Fatal(err)
	}
	return made[0]
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	got, _ := os.ReadFile(path)
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("file (-want +got):\n%s", diff)
	}
}

// savings are the ways in which people save a file.
func savings() []func(string) string {
	return []func(string) string{
		func(text string) string { return text },
		func(text string) string { return byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n") },
	}
}

func placesIn(t *testing.T, source string) (places []*place) {
	t.Helper()
	o, err := outlineOf("a.ts", strings.TrimPrefix(source, byteOrderMark), "toMatchInlineSnapshot")
	if err != nil {
		t.Fatal(err)
	}
	for i, call := range o.calls {
		places = append(places, &place{Matcher: call.Matcher, Index: i, Code: o.code, Literal: call.Value})
	}
	return places
}

func TestInlineSnapshotsInAnyOrder(t *testing.T) {
	ticks := strings.NewReplacer("´", "`").Replace
	before := ticks(`// a.toMatchInlineSnapshot() é😀
a.toMatchInlineSnapshot("x"); a.toMatchInlineSnapshot("x", "hint");
	a.toMatchInlineSnapshot<Map<A, B>>({ b: ")}" },);
a.toMatchInlineSnapshot(shape, ´old´, "hint").toThrowErrorMatchingInlineSnapshot(css´old´);
`)
	texts := []string{"`${a}\\", "second", "{\n\n  b\n}", "fourth", "fifth"}
	after := ticks(`// a.toMatchInlineSnapshot() é😀
a.toMatchInlineSnapshot(´\´\${a}\\´); a.toMatchInlineSnapshot(´second´, "hint");
	a.toMatchInlineSnapshot<Map<A, B>>({ b: ")}" }, ´
		{

		  b
		}
	´);
a.toMatchInlineSnapshot(shape, ´fourth´, "hint").toThrowErrorMatchingInlineSnapshot(css´fifth´);
`)
	for _, as := range savings() {
		for _, order := range [][]int{{0, 1, 2, 3, 4}, {4, 3, 2, 1, 0}, {2, 0, 4, 2, 1, 3}} {
			path, places := saved(t, "a.ts", as(before)), placesIn(t, as(before))
			for _, i := range order {
				if !store(t, path, "", detail{Text: &texts[i], Call: places[i]}) {
					t.Errorf("snapshot %d of %v was refused", i, order)
				}
			}
			holds(t, path, as(after))
		}
	}
}

func TestEditedSourceIsLeftAlone(t *testing.T) {
	const before = "a.toMatchInlineSnapshot(`1`)\n"
	for _, edited := range []string{before + before, "b" + before, "a.toMatchInlineSnapshot(`2`)\n", before + "{", ""} {
		path := saved(t, "a.ts", edited)
		if store(t, path, "", detail{Text: new("3"), Call: placesIn(t, before)[0]}) {
			t.Errorf("stored in %q", edited)
		}
		holds(t, path, edited)
	}
}

func TestAlbumKeepsItsOtherEntries(t *testing.T) {
	const first, last = albumHeader + "\n\nexports[`a \\` 1`] = `\n\\\\\n\\${}\n`;\n", "\nexports[`c 1`] = ``;\n"
	for _, as := range savings() {
		path := saved(t, "a.snap", as(first+last))
		if store(t, path, "c 1", detail{Was: new("other"), Text: new("new")}) || store(t, path, "c 1", detail{Was: new("other")}) {
			t.Error("an entry that was edited has been changed")
		}
		store(t, path, "b 1", detail{Text: new("\n1\n2\n")})
		holds(t, path, as(first+"\nexports[`b 1`] = `\n1\n2\n`;\n"+last))
	}
}

func TestEmptyAlbumIsRemoved(t *testing.T) {
	path := saved(t, "a.snap", "exports['a 1'] = \"1\"")
	store(t, path, "a 1", detail{Was: new("1")})
	if _, err := os.Stat(path); err == nil {
		t.Error("the file is still there")
	}
}

func TestWholeFileKeepsItsLineEnds(t *testing.T) {
	path := saved(t, "a.txt", "a\r\nb\r\n")
	if store(t, path, "", detail{Whole: true, Was: new("other"), Text: new("c\n")}) {
		t.Error("a file that was edited has been changed")
	}
	store(t, path, "", detail{Whole: true, Was: new("a\nb\n"), Text: new("c\n")})
	holds(t, path, "c\r\n")
}

func TestKeysAreInVitestsOrder(t *testing.T) {
	want := []string{"a > b 1", "a 01", "a 2", "a 10", "a B", "a b", "a.b", "a_b", "a-b", "é", "😀", "ｚ"}
	entries := map[string]string{}
	for _, key := range want {
		entries[key] = ""
	}
	if got := sortedKeys(entries); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
