package rust

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"footlight/discovery/rust/rusttests"
	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/results"
)

// libtest is the audience that prints a binary's sessions as Rust's own test harness would.
type libtest struct {
	command   executor.Command
	options   options
	workspace string
	began     time.Time

	page *executor.Page
	// limit is how long the page may take after its last progress.
	limit    time.Duration
	progress time.Time

	planned bool
	// left are the tests that have yet to end.
	left     []rusttests.BinaryTest
	running  *rusttests.BinaryTest
	captured strings.Builder

	ignored, filtered int
	passed, failed    []transcript
}

// transcript is what a test has printed, and why it failed.
type transcript struct{ name, text string }

// capturedBytes bounds what a test that prints in an endless loop can pile up.
const capturedBytes = 1 << 20

func (l *libtest) printf(format string, args ...any) {
	fmt.Fprintf(l.command.Stdout, format, args...)
}

func (l *libtest) Reading(string) {}

func (l *libtest) Next(ctx context.Context) (executor.Message, error) {
	limit, what := l.limit, "the test"
	if l.running == nil {
		limit, what = max(limit, execTimeout), "loading"
	}
	limited, cancel := context.WithDeadline(ctx, l.progress.Add(limit))
	defer cancel()
	message, err := l.page.Next(limited)
	if errors.Is(err, context.DeadlineExceeded) {
		err = &executor.Timeout{Failure: results.Failure{Message: fmt.Sprintf("%s timed out after %s", what, limit)}}
	}
	return message, err
}

func (l *libtest) choose(tests []rusttests.BinaryTest) []rusttests.BinaryTest {
	if l.planned {
		return l.left
	}
	l.planned = true
	l.left = slices.DeleteFunc(slices.Clone(tests), func(test rusttests.BinaryTest) bool { return !l.options.takes(test) })
	l.filtered = len(tests) - len(l.left)
	if l.options.list {
		l.list()
		l.left = nil
	} else {
		l.printf("\nrunning %s\n", countTests(len(l.left)))
	}
	return l.left
}

func (l *libtest) list() {
	slices.SortFunc(l.left, func(a, b rusttests.BinaryTest) int { return strings.Compare(a.Path, b.Path) })
	for _, test := range l.left {
		l.printf("%s: test\n", test.Path)
	}
	if l.options.terse {
		return
	}
	if len(l.left) > 0 {
		l.printf("\n")
	}
	l.printf("%s, 0 benchmarks\n", countTests(len(l.left)))
}

func countTests(count int) string {
	if count == 1 {
		return "1 test"
	}
	return fmt.Sprintf("%d tests", count)
}

func (l *libtest) started(test rusttests.BinaryTest) {
	l.running, l.progress = &test, time.Now()
	l.captured.Reset()
}

func (l *libtest) printed(line executor.ConsoleLine) {
	switch {
	case l.options.noCapture && line.IsError:
		fmt.Fprint(l.command.Stderr, line.Text)
	case l.options.noCapture:
		l.printf("%s", line.Text)
	case l.captured.Len() < capturedBytes:
		l.captured.WriteString(line.Text)
	}
}

// flush prints what the program has said outside any test, which may tell why it could not run them.
func (l *libtest) flush() {
	fmt.Fprint(l.command.Stderr, l.captured.String())
}

func (l *libtest) ended(_ context.Context, test rusttests.BinaryTest, v verdict) {
	word, mark := "ok", "."
	switch v.Outcome {
	case results.Passed:
		l.passed = append(l.passed, transcript{test.Path, l.captured.String()})
	case results.Skipped:
		word, mark = strings.TrimSuffix("ignored, "+v.reason, ", "), "i"
		l.ignored++
	default:
		word, mark = "FAILED", "F"
		l.failed = append(l.failed, transcript{test.Path, l.captured.String() + l.explain(v)})
	}
	if l.options.terse {
		l.printf("%s", mark)
	} else {
		l.printf("test %s ... %s\n", test.Path, word)
	}
	l.left, l.running, l.progress = l.left[1:], nil, time.Now()
	l.captured.Reset()
}

// explain returns what a failed test's own output does not say.
func (l *libtest) explain(v verdict) string {
	var text strings.Builder
	failure := v.Failures[0]
	if !v.logged {
		if failure.Path != "" {
			fmt.Fprintf(&text, "%s:%d: ", tree.Relative([]string{l.workspace}, failure.Path), failure.Line)
		}
		fmt.Fprintln(&text, failure.Message)
	}
	for _, frame := range failure.Stack {
		fmt.Fprintf(&text, "    at %s\n", frame.Name)
	}
	return text.String()
}

// summarize ends the output, and returns the exit status.
func (l *libtest) summarize() (status int) {
	if l.options.list {
		return 0
	}
	word := "ok"
	if l.options.showOutput {
		l.section("successes", l.passed)
	}
	if len(l.failed) > 0 {
		word, status = "FAILED", failureStatus
		l.section("failures", l.failed)
	}
	l.printf("\ntest result: %s. %d passed; %d failed; %d ignored; 0 measured; %d filtered out; finished in %.2fs\n\n",
		word, len(l.passed), len(l.failed), l.ignored, l.filtered, time.Since(l.began).Seconds())
	return status
}

func (l *libtest) section(heading string, tests []transcript) {
	l.printf("\n%s:\n\n", heading)
	var names []string
	for _, test := range tests {
		if names = append(names, test.name); test.text != "" {
			l.printf("---- %s stdout ----\n%s\n", test.name, test.text)
		}
	}
	slices.Sort(names)
	l.printf("\n%s:\n", heading)
	for _, name := range names {
		l.printf("    %s\n", name)
	}
}
