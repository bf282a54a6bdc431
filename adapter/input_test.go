package adapter_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"footlight/adapter/lspclient"
)

func TestPlacesHoldInFilesAsPeopleSaveThem(t *testing.T) {
	needBrowser(t)
	const body = `func TestBad(t *testing.T) { _ = "😀😀"; t.Run("sub", func(t *testing.T) { t.Error("no") }) }`
	places := func(dir string) []protocol.Range {
		e := start(t, lspclient.Explorer(dir))
		equal(t, e.run(nil), counts{"failed": 2})
		events := e.events("")
		failure := events[slices.IndexFunc(events, func(e lspclient.Event) bool { return len(e.Failures) > 0 })].Failures[0]
		equal(t, failure.URI.FsPath(), filepath.Join(dir, "a_test.go"))
		equal(t, e.node("sub").URI, failure.URI)
		return []protocol.Range{e.node("TestBad").Range, e.node("sub").Range, failure.Range}
	}
	// An emoji is two UTF-16 units wide.
	want := places(module(t, files{"a_test.go": goTests(strings.ReplaceAll(body, "😀", "xx"))}))

	saved := module(t, files{"a.txt": "\uFEFF" + strings.ReplaceAll(goTests(body), "\n", "\r\n")})
	link := filepath.Join(t.TempDir(), "é #1 %41")
	if err := os.Symlink(saved, link); err != nil {
		t.Skip(err)
	}
	if err := os.Symlink("a.txt", filepath.Join(saved, "a_test.go")); err != nil {
		t.Fatal(err)
	}
	equal(t, places(link), want)
}
