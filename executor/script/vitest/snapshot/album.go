package snapshot

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"footlight/discovery/script/jstests"
	"footlight/results/userfile"
)

// An album is a .snap file: a script that exports the snapshots of one test file by their keys.
const albumHeader = "// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html"

func albumOf(testFile string) string {
	return filepath.Join(filepath.Dir(testFile), "__snapshots__", filepath.Base(testFile)+".snap")
}

func readAlbum(path, content string) (map[string]string, error) {
	entries, err := jstests.Exports(userfile.Shorten(path), content)
	if err != nil {
		return nil, fmt.Errorf("the snapshot file is damaged; repair or restore it: %w", err)
	}
	return entries, nil
}

func rewriteAlbum(path string, content *string, edits []detail) (*string, []bool, error) {
	before := *cmp.Or(content, new(""))
	entries, err := readAlbum(path, before)
	if err != nil {
		return nil, nil, err
	}
	made, original := make([]bool, len(edits)), maps.Clone(entries)
	for i, e := range edits {
		var stored *string
		if text, ok := entries[e.key]; ok {
			stored = &text
		}
		switch made[i] = same(stored, e.Was) || same(stored, e.Text); {
		case !made[i]:
		case e.Text == nil:
			delete(entries, e.key)
		default:
			entries[e.key] = *e.Text
		}
	}
	if maps.Equal(entries, original) {
		return content, made, nil
	}
	if len(entries) == 0 {
		return nil, made, nil
	}
	var out strings.Builder
	if strings.HasPrefix(before, byteOrderMark) {
		out.WriteString(byteOrderMark)
	}
	out.WriteString(albumHeader + "\n")
	for _, key := range sortedKeys(entries) {
		fmt.Fprintf(&out, "\nexports[%s] = %s;\n", template(key), template(entries[key]))
	}
	return new(withLineEndsOf(before, out.String())), made, nil
}

func sortedKeys(entries map[string]string) []string {
	return slices.SortedFunc(maps.Keys(entries), func(a, b string) int {
		return cmp.Or(compareKeys(utf16.Encode([]rune(a)), utf16.Encode([]rune(b))), strings.Compare(a, b))
	})
}

// collation is Vitest's order of the characters from the hyphen to the end of ASCII. All others keep their places.
const collation = "./:;<=>?@[\\]^_`{|}~\x7f-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

func rank(unit uint16) int {
	if at := strings.IndexRune(collation, rune(unit)); at >= 0 {
		return '-' + at
	}
	return int(unit)
}

// compareKeys takes digits for a number where both keys have one that does not start with a zero.
func compareKeys(a, b []uint16) int {
	for len(a) > 0 && len(b) > 0 {
		order := cmp.Compare(rank(a[0]), rank(b[0]))
		if '1' <= min(a[0], b[0]) && max(a[0], b[0]) <= '9' {
			var left, right float64
			left, a = cutNumber(a)
			right, b = cutNumber(b)
			order = cmp.Compare(left, right)
		} else {
			a, b = a[1:], b[1:]
		}
		if order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}

func cutNumber(key []uint16) (number float64, rest []uint16) {
	end := slices.IndexFunc(key, func(unit uint16) bool { return unit < '0' || unit > '9' })
	if end < 0 {
		end = len(key)
	}
	number, _ = strconv.ParseFloat(string(utf16.Decode(key[:end])), 64) // too large is infinite, as in JavaScript
	return number, key[end:]
}
