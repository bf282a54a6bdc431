package cpp

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"footlight/discovery/tree"
	"footlight/results"
)

// maxFailures bounds what a check in a loop can pile up for one test.
const maxFailures = 100

// failureLog picks GoogleTest's failures out of standard output.
//
// The C library writes one in two parts: all its whole lines, and then its last. What follows is the test's own output.
type failureLog struct {
	entries []*logEntry
	open    bool
}

type logEntry struct {
	place   string
	message strings.Builder
}

func (l *failureLog) take(line string, sameWrite bool) {
	if place, ok := strings.CutSuffix(line, ": Failure\n"); ok && failurePlace.MatchString(place) {
		if l.open = len(l.entries) < maxFailures; l.open {
			l.entries = append(l.entries, &logEntry{place: place})
		}
	} else if l.open {
		l.entries[len(l.entries)-1].message.WriteString(line)
		l.open = sameWrite
	}
}

// drain returns the failures so far, and forgets them. One that names no file here is put at the fallback.
func (l *failureLog) drain(sources sources, fallback tree.Location) []results.Failure {
	var failures []results.Failure
	for _, entry := range l.entries {
		failures = append(failures, sources.failure(entry.place, entry.message.String(), fallback))
	}
	*l = failureLog{}
	return failures
}

var failurePlace = regexp.MustCompile(`^(.+):(\d+)$|unknown file$`)

// failure reads one of GoogleTest's, whose place is "file:line".
func (s sources) failure(place, message string, fallback tree.Location) results.Failure {
	failure := results.Failure{Message: strings.TrimSpace(message), Location: startOf(fallback), Diff: diffOf(message)}
	if parts := failurePlace.FindStringSubmatch(place); parts != nil && parts[1] != "" {
		line, _ := strconv.Atoi(parts[2])
		failure.Location = s.locate(parts[1], line, fallback)
	}
	return failure
}

func startOf(span tree.Location) tree.Location {
	return tree.Location{Path: span.Path, Line: span.Line, Column: span.Column}
}

var (
	equality = regexp.MustCompile(`^Expected equality of these values:\n  (.*)(?:\n    Which is: (.*))?(?:\n    As Text: .*)?\n  (.*)(?:\n    Which is: (.*))?`)
	expected = regexp.MustCompile(`(?m)^ *Expected(?: arg #\d+)?: (?:is equal to )?(.*)$`)
	actual   = regexp.MustCompile(`(?m)^ *Actual: (.*?)(?: \(of type .*\))?$`)
)

// diffOf finds the two sides of EXPECT_EQ, EXPECT_TRUE, EXPECT_THAT and their kin.
func diffOf(message string) *results.Diff {
	if parts := equality.FindStringSubmatch(message); parts != nil {
		// A literal has no "Which is". The second value is the expected one, unless only the first is a literal.
		first, second := cmp.Or(parts[2], parts[1]), cmp.Or(parts[4], parts[3])
		if parts[2] == "" && parts[4] != "" {
			first, second = second, first
		}
		return diffOfValues(second, first)
	}
	if want, got := expected.FindStringSubmatch(message), actual.FindStringSubmatch(message); want != nil && got != nil {
		return diffOfValues(want[1], got[1])
	}
	return nil
}

// diffOfValues gives strings of several lines as their text, so that they are compared line by line.
func diffOfValues(want, got string) *results.Diff {
	wantText, wantErr := strconv.Unquote(want)
	gotText, gotErr := strconv.Unquote(got)
	if wantErr == nil && gotErr == nil && strings.Contains(wantText+gotText, "\n") {
		want, got = strings.ToValidUTF8(wantText, "\uFFFD"), strings.ToValidUTF8(gotText, "\uFFFD")
	}
	return &results.Diff{Expected: want, Actual: got}
}
