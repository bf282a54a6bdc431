package cpp

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"footlight/discovery"
	"footlight/discovery/cpp/gtest"
	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/results"
)

// translator turns what one start of a program prints into results.
//
// GoogleTest is asked to colour its marks, so plain text is never one, and a mark counts only if it fits the state
// of the run. A verdict waits for the next mark, which shows that it was the test's last. The report at the end
// settles the tests that had no marks, as in a program with a printer of its own.
type translator struct {
	attempt  *executor.Attempt
	asked    []results.Standing
	sources  sources
	unit     tree.ID
	reports  reportReader
	fixtures map[string]tree.Node

	// marked is set once GoogleTest's own printer has begun a run, and summing while it sums one up.
	marked, summing bool
	suite           *suite
	test            *test
	// log has the failures of whatever is running: a test, a suite's hook or a global environment.
	log failureLog
	// setUpFailed is set by a failure of a global environment, and anyFailed by any.
	setUpFailed, anyFailed bool
	// concluded are the tests that have had a verdict from their marks, in this round.
	concluded map[string]results.Outcome
	// repeats counts the rounds that --gtest_repeat will add after this one. It is negative if they never end.
	repeats int
	// reported is set by the last round's report.
	reported bool
}

type suite struct {
	name string
	node tree.Node
	// left counts its tests that have yet to begin.
	left        int
	setUpFailed bool
}

type test struct {
	node  tree.Node
	since time.Time
	// result has no outcome until a verdict.
	result results.Result
}

var (
	mark       = regexp.MustCompile(`\x1b\[0;3\dm\[(.{10})\] \x1b\[m(.*)\n$`)
	suiteStart = regexp.MustCompile(`^(\d+) tests? from (.+?)(?:, where TypeParam = .*)?$`)
	suiteEnd   = regexp.MustCompile(`^\d+ tests? from .+ \(\d+ ms total\)$`)
	// filler is what GoogleTest prints around its marks: notes, blank lines and counts.
	filler = regexp.MustCompile(`^(\x1b\[0;33m.*|\x1b\[m| ?\d+ FAILED TESTS?( SUITES?)?)?\n$`)
)

func newTranslator(attempt *executor.Attempt, asked []results.Standing, sources sources) *translator {
	t := &translator{attempt: attempt, asked: asked, sources: sources, unit: attempt.Job.Units[0].ID, concluded: map[string]results.Outcome{}}
	t.fixtures = fixturesOf(attempt, asked)
	_, repeat := takeFlag(attempt.Args, "repeat")
	if rounds, _ := strconv.Atoi(repeat); rounds != 0 { // GoogleTest reports one that is no number
		t.repeats = rounds - 1
	}
	if attempt.Serial && len(asked) == 1 {
		attempt.Start(asked[0].Node, 0)
	}
	return t
}

func (t *translator) take(e event) error {
	switch e.kind {
	case terminal:
		whole, rest, err := t.reports.take(e.Text)
		if whole != nil {
			t.settle(whole)
		}
		// The code that ends a colour may be the last output, which Emscripten takes for a line left unfinished.
		if rest == "" || t.summing && strings.HasPrefix(rest, "stdio streams had content") {
			return err
		}
		e.Text = rest
	case stdout:
		if parts := mark.FindStringSubmatch(e.Text); parts != nil {
			if label, text := strings.TrimSpace(parts[1]), parts[2]; t.fits(label, text) {
				// What comes before a mark is output that had no line end.
				if before := strings.TrimPrefix(strings.TrimSuffix(e.Text, parts[0]), "\x1b[m"); before != "" {
					t.output(before + "\n")
				}
				t.takeMark(label, text, e.at)
				return nil
			}
		}
		if t.marked {
			t.log.take(e.Text, e.SameWrite)
		}
		if !t.testRuns() && len(t.log.entries) == 0 && filler.MatchString(e.Text) {
			return nil
		}
	}
	t.output(e.Text)
	return nil
}

func (t *translator) testRuns() bool { return t.test != nil && t.test.result.Outcome == "" }

func (t *translator) output(text string) {
	id := t.unit
	switch {
	case t.testRuns():
		id = t.test.node.ID
	case t.suite != nil:
		id = t.suite.node.ID
	case !t.marked && len(t.asked) == 1:
		id = t.asked[0].ID
	}
	t.attempt.Output(id, text)
}

// fits reports whether GoogleTest can have printed a mark now.
func (t *translator) fits(label, text string) bool {
	switch {
	case !t.marked:
		return label == "==========" && strings.HasPrefix(text, "Running ")
	case t.summing:
		return true
	case verdictOf(label) != "":
		if t.test == nil {
			return false
		}
		rest, named := strings.CutPrefix(text, t.test.node.Key)
		return named && (rest == "" || strings.HasPrefix(rest, " (") || strings.HasPrefix(rest, ", where "))
	case label == "RUN":
		return !t.testRuns() && t.suite != nil && t.suite.left > 0 && strings.HasPrefix(text, t.suite.name+".")
	}
	return !t.testRuns() && (label == "DISABLED" || t.suite == nil || t.suite.left == 0)
}

func verdictOf(label string) results.Outcome {
	return map[string]results.Outcome{"OK": results.Passed, "FAILED": results.Failed, "SKIPPED": results.Skipped}[label]
}

func (t *translator) takeMark(label, text string, at time.Time) {
	switch {
	case label == "==========":
		t.endSuite()
		t.marked, t.summing = true, !strings.HasPrefix(text, "Running ")
	case t.summing || label == "DISABLED":
	case label == "RUN":
		t.confirm()
		t.suite.setUpFailed = t.failHook() || t.suite.setUpFailed
		t.suite.left--
		t.test = &test{node: t.node(text), since: at}
		t.attempt.Pause(t.suite.node.ID)
		t.attempt.Start(t.test.node, 0)
	case verdictOf(label) != "":
		t.decide(verdictOf(label), at)
	default:
		t.endSuite()
		if parts := suiteStart.FindStringSubmatch(text); parts != nil && !suiteEnd.MatchString(text) {
			count, _ := strconv.Atoi(parts[1])
			t.suite = &suite{name: parts[2], node: cmp.Or(t.fixtures[parts[2]], t.attempt.Job.Units[0]), left: count}
			t.attempt.Start(t.suite.node, 0)
		}
	}
}

// decide notes a verdict. A second one for the same test shows that the first was only its output.
func (t *translator) decide(outcome results.Outcome, at time.Time) {
	result := &t.test.result
	result.Outcome, result.Duration = outcome, at.Sub(t.test.since)
	result.Failures = append(result.Failures, t.log.drain(t.sources, t.test.node.Location)...)
	if t.suite.left == 0 {
		t.attempt.Pause(t.test.node.ID)
		t.attempt.Start(t.suite.node, 0) // TearDownTestSuite
	}
}

// confirm reports the verdict that waits.
func (t *translator) confirm() {
	if t.test == nil {
		return
	}
	node, result := t.test.node, t.test.result
	switch {
	case result.Outcome == results.Skipped && (t.setUpFailed || t.suite.setUpFailed):
		result.Outcome, result.Failures = results.Errored, nil
	case result.Outcome != results.Failed:
		result.Failures = nil
	case len(result.Failures) == 0:
		result.Failures = []results.Failure{{Message: "the test failed, and its standard output does not say why", Location: startOf(node.Location)}}
	}
	t.test, t.concluded[node.Key] = nil, result.Outcome
	t.finish(node.ID, result)
}

// finish holds back a good result while a later round can still fail the test.
func (t *translator) finish(id tree.ID, result results.Result) {
	if t.repeats != 0 && !result.Outcome.Bad() {
		t.attempt.Pause(id)
		return
	}
	t.anyFailed = t.anyFailed || result.Outcome.Bad()
	t.attempt.Finish(id, result)
}

// failHook gives the failures from outside any test to their suite, or to the unit, and reports whether there were any.
func (t *translator) failHook() bool {
	failures := t.log.drain(t.sources, tree.Location{})
	if len(failures) == 0 {
		return false
	}
	result := results.Result{Outcome: results.Errored, Failures: failures}
	if t.suite == nil {
		t.finish(t.unit, result)
	} else {
		t.finish(t.suite.node.ID, result)
	}
	return true
}

func (t *translator) endSuite() {
	t.confirm()
	if failed := t.failHook(); t.suite == nil {
		t.setUpFailed = t.setUpFailed || failed
	} else {
		t.attempt.Pause(t.suite.node.ID)
	}
	t.suite = nil
}

// node returns a test's node, and registers one that the listing did not have.
func (t *translator) node(fullName string) tree.Node {
	id := gtest.ID(t.unit, fullName)
	if _, known := t.attempt.Standing(id); !known {
		for _, node := range gtest.Nodes(t.unit, []discovery.Listed{{Name: fullName}}, func(discovery.Listed) tree.Location { return tree.Location{} }) {
			if _, known := t.attempt.Standing(node.ID); !known {
				t.attempt.Register(node)
			}
		}
	}
	standing, _ := t.attempt.Standing(id)
	return standing.Node
}

// fixturesOf returns the node above each suite's tests. The instances of a typed or parameterized suite share one.
func fixturesOf(attempt *executor.Attempt, tests []results.Standing) map[string]tree.Node {
	fixtures := map[string]tree.Node{}
	for _, test := range tests {
		for _, above := range attempt.Lineage(test.ID) {
			if above.Parent == attempt.Job.Units[0].ID {
				fixtures[suiteOf(test.Key)] = above.Node
			}
		}
	}
	return fixtures
}
