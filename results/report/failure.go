package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"footlight/discovery/tree"
	"footlight/results"
)

// These bounds keep one test from pushing the others off the screen. The JSON stream has everything.
const (
	maxFailures = 20
	maxLines    = 60
	maxFrames   = 12
)

// failureWriter writes all that is known about why one node went wrong.
type failureWriter struct {
	out     io.Writer
	screen  Screen
	folders []string
	sources sources
}

func (w failureWriter) write(e *entry) {
	failures := e.failures()
	w.block(w.output(e))
	for _, failure := range failures[:min(len(failures), maxFailures)] {
		w.block(printableLines(splitLines(failure.Message)))
		w.block(w.source(failure.Location))
		if failure.Diff != nil {
			w.block(diffLines(w.screen, *failure.Diff))
		}
		w.block(w.stack(failure))
	}
	if more := len(failures) - maxFailures; more > 0 {
		w.block([]string{w.screen.faint("… and " + plural(more, "more failure"))})
	}
	w.screenshot(e.result)
}

// failures explains a bad outcome, with at least one.
func (e *entry) failures() []results.Failure {
	if len(e.result.Failures) > 0 {
		return e.result.Failures
	}
	message := cmp.Or(e.borrowedCause(), string(e.result.Outcome)+" with no message")
	return []results.Failure{{Message: message, Location: e.node.Location}}
}

// writeFlaky says in brief what went wrong before a test passed.
func (w failureWriter) writeFlaky(e *entry) {
	first := e.retried[0].Failures[0]
	lines := []string{fmt.Sprintf("passed on try %d, after: %s", e.result.Attempt+1, firstLine(first.Message))}
	if first.Path != "" {
		lines = append(lines, w.screen.bold(place(w.folders, first.Location)))
	}
	w.block(lines)
	w.screenshot(e.retried[0])
}

func (w failureWriter) screenshot(result results.Result) {
	if result.Screenshot != "" {
		w.block([]string{w.screen.faint("screenshot") + " " + oneLine(result.Screenshot)})
	}
}

func (w failureWriter) block(lines []string) {
	if len(lines) == 0 {
		return
	}
	fmt.Fprintln(w.out)
	for _, line := range lines {
		fmt.Fprintln(w.out, strings.TrimRight("  "+line, " "))
	}
}

func printableLines(lines []string) []string {
	lines = shorten(lines, maxLines)
	for i, line := range lines {
		lines[i] = oneLine(line)
	}
	return lines
}

// output is left out when it only repeats the failures, as it does for a Go test that logs nothing else.
func (w failureWriter) output(e *entry) []string {
	lines := splitLines(e.output.String())
	said := map[string]bool{"": true}
	for _, failure := range e.result.Failures {
		for line := range strings.Lines(failure.Message) {
			said[strings.TrimSpace(line)] = true
		}
	}
	addsSomething := func(line string) bool {
		_, afterPlace, hasPlace := strings.Cut(line, ": ")
		return !said[strings.TrimSpace(line)] && (!hasPlace || !said[strings.TrimSpace(afterPlace)])
	}
	if !slices.ContainsFunc(lines, addsSomething) {
		return nil
	}
	block := []string{w.screen.faint("output")}
	for _, line := range printableLines(lines) {
		block = append(block, w.screen.faint("│")+" "+line)
	}
	return block
}

func (w failureWriter) source(at tree.Location) []string {
	if at.Path == "" {
		return nil
	}
	block := []string{w.screen.bold(place(w.folders, at))}
	first, lines := w.sources.around(at)
	width := len(strconv.Itoa(first + len(lines) - 1))
	for i, line := range lines {
		gutter, text := fmt.Sprintf("%*d │", width, first+i), oneLine(strings.ReplaceAll(line, "\t", "    "))
		if first+i == at.Line {
			block = append(block, w.screen.red("> "+gutter)+" "+text)
		} else {
			block = append(block, w.screen.faint("  "+gutter+" "+text))
		}
	}
	return block
}

func (w failureWriter) stack(failure results.Failure) []string {
	frames := failure.Stack
	if len(frames) == 1 && frames[0].Path == failure.Path && frames[0].Line == failure.Line {
		return nil
	}
	var block []string
	for _, frame := range frames[:min(len(frames), maxFrames)] {
		block = append(block, w.screen.faint(frameLine(w.folders, frame)))
	}
	if more := len(frames) - maxFrames; more > 0 {
		block = append(block, w.screen.faint("… and "+plural(more, "more call")))
	}
	return block
}

func frameLine(folders []string, frame results.Frame) string {
	name, where := oneLine(frame.Name), place(folders, frame.Location)
	if name == "" || where == "" {
		return "at " + cmp.Or(name, where)
	}
	return "at " + name + " (" + where + ")"
}

// plainFailure is a failure's message, diff and stack, for readers that take one text.
func plainFailure(folders []string, failure results.Failure) string {
	lines := []string{Printable(failure.Message)}
	if failure.Diff != nil {
		lines = append(lines, diffLines(Screen{}, *failure.Diff)...)
	}
	for _, frame := range failure.Stack {
		lines = append(lines, "  "+frameLine(folders, frame))
	}
	return strings.Join(lines, "\n")
}
