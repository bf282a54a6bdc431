package report_test

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"footlight/results"
	"footlight/results/report"
)

func (r *run) shown(screen report.Screen) string {
	var out strings.Builder
	terminal := report.NewTerminal(&out, screen, []string{r.folder})
	for _, event := range r.events {
		terminal.Report(event)
	}
	terminal.Close()
	return regexp.MustCompile(` in [\d.]+ m?s\n$`).ReplaceAllString(out.String(), " in TIME\n")
}

func failedWith(t *testing.T, output string, failure results.Failure) *run {
	r := newRun(t)
	r.start("cart", "TestA")
	r.output("TestA", output)
	r.result("TestA", results.Failed, failure)
	return r
}

func TestTerminalInAPipe(t *testing.T) {
	want := `note: HUGE was left out of the environment
passed  cart › TestPasses
failed  cart › TestTotal/with tax
failed  cart › TestTotal
failed  cart › TestSilent
skipped cart › Testskipped
todo    cart › TestnotImplemented
errored broken

FAILED cart › TestTotal/with tax

  output
  │ rate is 7

  not equal

  a_test.go:2
    1 │ one
  > 2 │     two
    3 │ three
    4 │ four

  - expected  + actual
    tea
  - 107
  + 100

  at total (a.go:9)
  at a_test.go:2

FAILED cart › TestSilent

  failed with no message

ERRORED broken

  undefined: x

  gone.go:3

1 passed, 3 failed, 1 errored, 1 aborted, 1 skipped, 1 todo, 1 error outside tests in TIME
`
	if diff := cmp.Diff(want, mixedRun(t).shown(report.Screen{})); diff != "" {
		t.Error(diff)
	}
}

func TestTerminalColorsADiff(t *testing.T) {
	got := mixedRun(t).shown(report.Screen{Color: true})
	if want := "  \x1b[32m- 107\x1b[m\n  \x1b[31m+ 100\x1b[m\n"; !strings.Contains(got, want) {
		t.Errorf("no %q in %q", want, got)
	}
}

func TestTerminalObeysNoText(t *testing.T) {
	got := controlRun(t).shown(report.Screen{})
	obeyed := func(r rune) bool { return r != '\n' && unicode.IsControl(r) || r == '\u202e' }
	if !utf8.ValidString(got) || strings.ContainsFunc(got, obeyed) || !strings.Contains(got, `a\x1b]0;title\a`) {
		t.Errorf("control characters are not spelled out in %q", got)
	}
}

func TestTerminalShowsSmallDifferences(t *testing.T) {
	long := strings.Repeat("é", 5000)
	for _, test := range []struct{ expected, actual, want string }{
		{"a\n", "a", "+ a (no line break at the end)"},
		{"a\n", "a\r\n", `+ a\r`},
		{"a", "a  ", "+ a··"},
		{"a", "\x1b[1ma", `+ \x1b[1ma`},
		{long + "one" + long, long + "two" + long, "éétwoéé"},
		{strings.Repeat("a\n", 5000) + "b", strings.Repeat("a\n", 5000) + "c", "@ line 4998"},
	} {
		got := failedWith(t, "", results.Failure{Diff: &results.Diff{Expected: test.expected, Actual: test.actual}}).shown(report.Screen{})
		if !strings.Contains(got, test.want) {
			t.Errorf("no %q in:\n%s", test.want, got)
		}
	}
}

func TestTerminalBoundsAFailure(t *testing.T) {
	var text strings.Builder
	for i := range 200_000 {
		fmt.Fprintln(&text, "line", i)
	}
	got := failedWith(t, text.String(), results.Failure{
		Message: strings.Repeat("x", 1<<20),
		Diff:    &results.Diff{Expected: text.String(), Actual: strings.ReplaceAll(text.String(), "0\n", "!\n")},
		Stack:   make([]results.Frame, 10_000),
	}).shown(report.Screen{})
	if len(got) > 10_000 || !strings.Contains(got, "│ line 0\n") || !strings.Contains(got, "│ line 199999\n") {
		t.Errorf("want both ends of the output in under 10,000 bytes, got %d:\n%.10000s", len(got), got)
	}
}

func TestTerminalSaysAMessageOnce(t *testing.T) {
	got := failedWith(t, "    a_test.go:2: too low\n        by one\n", results.Failure{Message: "too low\nby one"}).shown(report.Screen{})
	if strings.Count(got, "too low") != 1 {
		t.Errorf("want the message once in:\n%s", got)
	}
}

func TestTerminalRedrawsProgress(t *testing.T) {
	r := newRun(t)
	r.start("cart", "TestWithANameTooLongForTheWindow")
	screen, out := io.Pipe()
	terminal := report.NewTerminal(out, report.Screen{Columns: func() int { return 30 }}, nil)
	go func() {
		for _, event := range r.events {
			terminal.Report(event)
		}
	}()
	var progress string
	for frame := make([]byte, 1000); !strings.Contains(progress, "TestWith"); {
		n, _ := screen.Read(frame)
		progress = strings.TrimPrefix(string(frame[:n]), "\r\x1b[2K")
	}
	if utf8.RuneCountInString(progress) >= 30 || strings.Contains(progress, "\n") {
		t.Errorf("progress %q does not fit one line of 30 columns", progress)
	}

	go func() {
		terminal.Close()
		out.Close()
	}()
	if rest, _ := io.ReadAll(screen); !strings.HasSuffix(string(rest), "\r\x1b[2K") {
		t.Errorf("progress is not erased at the end: %q", rest)
	}
}
