package shard_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"footlight/results/report"
	"footlight/results/shard"
)

const (
	file      = `{"event":"node","id":"f","kind":"file","name":"café.js","file":"src/café.js"}` + "\n"
	fileError = `{"event":"result","id":"f","outcome":"errored","ms":0,"failures":[{"message":"boom"}]}` + "\n"
)

func test(id string) string {
	return `{"event":"node","id":"` + id + `","parent":"f","kind":"test","name":"` + id + `"}` + "\n" +
		`{"event":"result","id":"` + id + `","browser":"firefox","outcome":"failed","ms":1.5,"failures":[{"message":"no","file":"a.js","line":2,` +
		`"expected":"","actual":"1","stack":[{"name":"f","file":"b.js","line":3}]}],"attempt":2}` + "\n"
}

func end(index, count int, suite string) string {
	return fmt.Sprintf(`{"event":"end","counts":{"failed":1},"shard":{"index":%d,"count":%d,"suite":%q,"ms":5}}`+"\n", index, count, suite)
}

// merge returns the merged stream, or the error's text.
func merge(t *testing.T, texts ...string) string {
	folders := []string{t.TempDir()}
	var streams []*shard.Stream
	for i, text := range texts {
		stream, err := shard.Read(fmt.Sprint("file", i), strings.NewReader(text), folders)
		if err != nil {
			return err.Error()
		}
		streams = append(streams, stream)
	}
	merged, err := shard.Merge(streams)
	if err != nil {
		return err.Error()
	}
	var out strings.Builder
	for _, event := range merged.Events {
		report.NewJSON(&out, folders).Report(event)
	}
	return out.String()
}

func TestMergeTakesStreamsAsShellsSaveThem(t *testing.T) {
	first, second := file+test("a")+fileError+end(1, 2, "s"), file+test("b")+fileError+end(2, 2, "s")
	crlf := strings.ReplaceAll(first, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	want := file + test("a") + fileError + test("b") + `{"event":"end","counts":{"failed":2}}` + "\n"
	for name, saved := range map[string]string{"plain": first, "CRLF": crlf, "BOM": "\ufeff" + first, "UTF-16": utf16, "no last break": strings.TrimSpace(first)} {
		if diff := cmp.Diff(want, merge(t, second, saved)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestMergeRefuses(t *testing.T) {
	first, body := file+test("a")+end(1, 2, "s"), file+test("b")
	for want, second := range map[string]string{
		"shard 1/2 is given twice: file0 and file1":       first,
		"file0 is one of 2 shards, but file1 is one of 3": body + end(2, 3, "s"),
		"shards of different suites":                      body + end(2, 2, "other"),
		"file1 is not from a run with --shard":            body + `{"event":"end","counts":{"failed":1}}`,
		`"a" ran in both file0 and file1`:                 file + test("a") + end(2, 2, "s"),
		"file1 is cut short, with no end event":           body,
		"file1 is cut short in line 3":                    body[:len(body)-9],
		"do not add up":                                   file + end(2, 2, "s"),
		`"b" has two results`:                             body + test("b") + end(2, 2, "s"),
		"comes before its parent":                         test("b") + end(2, 2, "s"),
		"is inside itself":                                body + `{"event":"node","id":"f","parent":"b","kind":"file"}` + "\n" + end(2, 2, "s"),
		"file1:1 is not one event":                        "> npm test\n" + body + end(2, 2, "s"),
		`"green" is no outcome`:                           strings.ReplaceAll(body, "failed", "green"),
		"file1:5 follows the end of a run":                first + first,
	} {
		if got := merge(t, first, second); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := merge(t, first); !strings.Contains(got, "shard 2/2 is missing") {
		t.Errorf("got %q for one shard of two", got)
	}
}
