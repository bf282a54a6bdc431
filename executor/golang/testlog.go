package golang

import (
	"slices"
	"strconv"
	"strings"

	"footlight/discovery/tree"
	"footlight/results"
)

const (
	// indent is package testing's, before each line of a test's log and twice before an entry's later lines.
	indent = "    "
	// Of a test's errors, the first and last are kept as failures. All are in its output.
	keptEntries  = 100
	longestEntry = 1 << 20
)

// testLog collects what a test gave to t.Error and its kin. Go prints that just as it prints t.Log,
// so the two are told apart by the source line that they name.
type testLog struct {
	errors []*logEntry
	last   *logEntry
	// continued is set while further lines may belong to the last entry.
	continued bool
}

type logEntry struct {
	file string
	line int
	text []byte
}

// take reads one write. Package testing writes each line by itself.
func (l *testLog) take(write string, sources *sources) {
	if more, ok := strings.CutPrefix(write, indent+indent); ok && l.continued {
		if len(l.last.text) < longestEntry {
			l.last.text = append(l.last.text, more...)
		}
		return
	}
	entry, ok := parseLogEntry(write)
	if l.continued = ok; !ok {
		return
	}
	l.last = entry
	if !sources.onlyLogs(entry.file, entry.line) {
		if len(l.errors) == keptEntries {
			l.errors = slices.Delete(l.errors, keptEntries/2, keptEntries/2+1)
		}
		l.errors = append(l.errors, entry)
	}
}

// parseLogEntry reads "    file.go:12: text".
func parseLogEntry(write string) (*logEntry, bool) {
	rest, indented := strings.CutPrefix(write, indent)
	for from := 0; indented; {
		end := strings.Index(rest[from:], ": ")
		if end < 0 {
			break
		}
		from += end + len(": ")
		if file, line, ok := cutLine(rest[:from-len(": ")]); ok {
			return &logEntry{file, line, []byte(rest[from:])}, true
		}
	}
	return nil, false
}

func (l *testLog) failures(sources *sources) []results.Failure {
	var failures []results.Failure
	for _, entry := range l.errors {
		failures = append(failures, entry.failure(sources))
	}
	return failures
}

// explainSilentFailure is for a test that called t.Fail: what it logged last is most likely why.
func (l *testLog) explainSilentFailure(sources *sources) results.Failure {
	if l.last != nil {
		return l.last.failure(sources)
	}
	return results.Failure{Message: "the test failed without a message"}
}

func (e *logEntry) failure(sources *sources) results.Failure {
	text := strings.TrimRight(string(e.text), "\n")
	failure, ok := testifyFailure(text, sources)
	if message, goroutines := parseTraceback(text); !ok && len(goroutines) > 0 && len(goroutines[0]) > 0 {
		// A panic that was recovered and logged, as testify's suites do.
		if failure = sources.failure(message, goroutines[0]); failure.Path != "" {
			return failure
		}
	} else if !ok {
		failure.Message = strings.TrimSpace(text)
	}
	if path := sources.locate(e.file); path != "" && (failure.Path == "" || sources.isOwn(path)) {
		failure.Location = tree.Location{Path: path, Line: e.line}
	}
	return failure
}

// testifyFailure reads testify's report, which is lines of "\tLabel:\ttext" and "\t      \tmore text".
func testifyFailure(text string, sources *sources) (results.Failure, bool) {
	fields, label := map[string][]string{}, ""
	for line := range strings.SplitSeq(text, "\n") {
		head, value, ok := strings.Cut(strings.TrimPrefix(line, "\t"), "\t")
		if !ok {
			continue
		}
		if head = strings.TrimSpace(head); head != "" {
			label = head
		}
		fields[label] = append(fields[label], value)
	}
	if fields["Error Trace:"] == nil || fields["Error:"] == nil {
		return results.Failure{}, false
	}
	var stack []call
	for _, place := range fields["Error Trace:"] {
		if file, line, ok := cutLine(strings.TrimSpace(place)); ok {
			stack = append(stack, call{function: file[strings.LastIndexByte(file, '/')+1:], file: file, line: line})
		}
	}
	lines := fields["Error:"]
	if diff := slices.Index(lines, "Diff:"); diff > 0 {
		lines = lines[:diff]
	}
	message := strings.TrimSpace(strings.Join(lines, "\n"))
	failure := sources.failure(strings.TrimSpace(message+"\n"+strings.Join(fields["Messages:"], "\n")), stack)
	if _, values, ok := strings.Cut(message, "\nexpected: "); ok {
		if expected, actual, ok := strings.Cut(values, "\nactual  : "); ok {
			failure.Diff = valueDiff(expected, actual)
		}
	}
	return failure, true
}

// valueDiff shows strings of several lines as those lines.
func valueDiff(expected, actual string) *results.Diff {
	wanted, wantedErr := strconv.Unquote(expected)
	got, gotErr := strconv.Unquote(actual)
	if wantedErr == nil && gotErr == nil && strings.Contains(wanted+got, "\n") {
		return &results.Diff{Expected: wanted, Actual: got}
	}
	return &results.Diff{Expected: expected, Actual: actual}
}

// exampleFailure reads what follows a failed Example's verdict.
func exampleFailure(detail string) (results.Failure, bool) {
	rest, ok := strings.CutPrefix(detail, "got:\n")
	for _, separator := range []string{"\nwant:\n", "\nwant (unordered):\n"} {
		if at := strings.LastIndex(rest, separator); ok && at >= 0 {
			diff := &results.Diff{Expected: strings.TrimSpace(rest[at+len(separator):]), Actual: strings.TrimSpace(rest[:at])}
			return results.Failure{Message: "the output is not what the example says", Diff: diff}, true
		}
	}
	return results.Failure{}, false
}
