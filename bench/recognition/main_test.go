package main

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The first pair is labelled rightly. The second is not, so its match counts as wrong, and outlives the deletion.
const madeUp = `{
  "candidates": [
    {"tag": "A", "visibleText": ["Home"], "xpath": "/html[1]/body[1]/p[1]/a[1]"},
    {"tag": "A", "visibleText": ["Shop"], "xpath": "/html[1]/body[1]/p[2]/a[1]"}
  ],
  "pairs": [
    {"old": {"tag": "A", "visibleText": ["Home"], "xpath": "/html[1]/body[1]/p[1]/a[1]"}, "new": 0},
    {"old": {"tag": "A", "visibleText": ["Shop"], "xpath": "/html[1]/body[1]/p[2]/a[1]"}, "new": 0}
  ]
}`

func TestFigures(t *testing.T) {
	dir := t.TempDir()
	var out strings.Builder
	if run(&out, dir, 0) == nil {
		t.Error("an empty folder gave figures")
	}
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	if _, err := zip.Write([]byte(madeUp)); err != nil {
		t.Fatal(err)
	}
	zip.Close()
	for _, name := range []string{"a.json.gz", "b.json.gz"} {
		if err := os.WriteFile(filepath.Join(dir, name), packed.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := run(&out, dir, 3); err != nil {
		t.Fatal(err)
	}
	figures := `{"best":50,"certain":50,"certainWrong":50,"changedWrong":0,"certainDeleted":50}` + "\n"
	if want := "left out of the fit: " + figures + figures; !strings.HasSuffix(out.String(), want) {
		t.Errorf("want it to end with\n%sgot\n%s", want, &out)
	}
}
