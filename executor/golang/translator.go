package golang

import (
	"slices"
	"strings"
	"time"

	"footlight/discovery/golang/gotests"
	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/results"
)

// translator turns one test binary's writes into results.
//
// A frame counts only if it fits the state of the test that it names; any other is that test's output.
// A verdict waits for the next frame, because a panic prints its test's verdict first and its cause afterwards.
type translator struct {
	attempt *executor.Attempt
	batch   batch
	sources *sources
	unit    tree.ID

	open map[string]*test
	// topLevel is the test function that is running and not paused, if one is.
	topLevel *test
	// current is the test that output belongs to, or nil for the package.
	current *test
	// decided are the tests whose verdicts wait, in order.
	decided []*test
	// ended is set by the binary's own verdict, and anyFailed by any test's failure.
	ended, anyFailed bool
	// stderr is the end of what was written there, which in this mode is mostly the runtime's own prints.
	stderr []byte
	// excess is set once a test is past a limit.
	excess *executor.Crash
}

type test struct {
	node     tree.Node
	parent   *test
	parallel bool
	paused   bool
	since    time.Time
	log      testLog
	verdict  frame
	duration time.Duration
	// uncaught are the JavaScript errors that surfaced while it ran.
	uncaught []results.Failure
	badChild bool
	// subtests counts all below a test function.
	subtests int
}

func newTranslator(attempt *executor.Attempt, next batch, sources *sources) *translator {
	return &translator{attempt: attempt, batch: next, sources: sources, unit: attempt.Job.Units[0].ID, open: map[string]*test{}}
}

func (t *translator) take(r report, at time.Time) {
	switch {
	case r.kind == uncaught:
		t.takeUncaught(results.Failure{Message: r.text})
		return
	case r.kind != written:
	case r.stream == 2:
		const kept = 1 << 20
		if t.stderr = append(t.stderr, r.text...); len(t.stderr) > 2*kept {
			t.stderr = slices.Clone(t.stderr[len(t.stderr)-kept:])
		}
	default:
		if f, ok := parseFrame(r.text); ok && t.takeFrame(f, at) {
			return
		}
		if t.current != nil {
			t.current.log.take(r.text, t.sources)
		}
	}
	t.output(t.sources.shorten(strings.TrimPrefix(r.text, marker)))
}

func (t *translator) output(text string) {
	id := t.unit
	if t.current != nil {
		id = t.current.node.ID
	}
	t.attempt.Output(id, text)
}

func (t *translator) takeUncaught(failure results.Failure) {
	if t.current != nil && t.open[t.current.node.Key] != nil {
		t.current.uncaught = append(t.current.uncaught, failure)
	} else {
		t.attempt.Ledger.Finish(t.unit, results.Result{Outcome: results.Errored, Failures: []results.Failure{failure}})
	}
}

// takeFrame reports false for a frame that package testing cannot have written now.
func (t *translator) takeFrame(f frame, at time.Time) bool {
	named := t.open[f.name]
	switch {
	case f.verb == "RUN":
		return t.begin(f.name, at)
	case f.verb == "NAME":
		if named == nil && f.name != "" {
			return false
		}
		// An Example that panics has this frame between its verdict and its cause.
		if len(t.decided) == 0 || !t.decided[0].mayHavePanicked() {
			t.confirmExcept(named)
			t.current = named
		}
	case f.name == "":
		// Only a parallel test's verdict can come right before the binary's: any other is followed by NAME.
		if len(t.open) > len(t.decided) || len(t.decided) > 0 && !t.decided[len(t.decided)-1].parallel {
			return false
		}
		t.confirm()
		t.ended, t.current = true, nil
	case named == nil || named.paused != (f.verb == "CONT"):
		return false
	case f.verb == "PAUSE":
		t.confirmExcept(named)
		t.pause(named)
	case f.verb == "CONT":
		t.confirm()
		t.resume(named, at)
	default:
		t.decide(named, f, at)
	}
	return true
}

func (t *translator) begin(name string, at time.Time) bool {
	// The parent is the innermost running test that the name starts with: a subtest's own name may have slashes.
	var parent *test
	for _, prefix := range slices.Backward(prefixes(name)) {
		if candidate := t.open[prefix]; candidate != nil && !candidate.paused && !slices.Contains(t.decided, candidate) {
			parent = candidate
			break
		}
	}
	node := tree.Node{ID: t.unit.Child(name, 0), Parent: t.unit, Kind: tree.Test, Name: name, Key: name}
	if parent != nil {
		node.Parent, node.Name = parent.node.ID, name[len(parent.node.Key)+1:]
		// Only the rewritten name is printed. Where the user has spelled it in the title filter, that is kept.
		title := t.attempt.Title[strings.LastIndexByte(t.attempt.Title, '/')+1:]
		node.Name = strings.Replace(node.Name, gotests.Rewrite(title), title, 1)
		node.Location = tree.Location{Path: parent.node.Path, Line: parent.node.Line, Column: parent.node.Column}
	} else if t.topLevel != nil || strings.Contains(name, "/") || strings.HasPrefix(name, "Benchmark") {
		return false
	}
	t.confirm()
	if t.open[name] != nil {
		return false
	}
	t.attempt.Register(node)
	if known, ok := t.attempt.Standing(node.ID); ok {
		node = known.Node
	}
	t.open[name] = &test{node: node, parent: parent}
	t.excess = t.open[name].count()
	t.resume(t.open[name], at)
	t.ended, t.stderr = false, t.stderr[:0]
	return true
}

func (t *translator) resume(running *test, at time.Time) {
	running.paused, running.since, t.current = false, at, running
	if running.parent == nil {
		t.topLevel = running
	}
	t.attempt.Start(running.node, 0)
}

func (t *translator) pause(running *test) {
	running.parallel, running.paused, t.current = true, true, running.parent
	t.stop(running)
}

func (t *translator) stop(running *test) {
	if t.topLevel == running {
		t.topLevel = nil
	}
	t.attempt.Pause(running.node.ID)
}

// decide notes a verdict. A second one for the same test shows that the first was only its output.
func (t *translator) decide(ended *test, verdict frame, at time.Time) {
	if verdict.verb != "FAIL" {
		t.confirmExcept(ended)
	}
	if ended.verdict.verb != "" {
		t.attempt.Output(ended.node.ID, ended.verdict.text)
	}
	if !slices.Contains(t.decided, ended) {
		t.decided = append(t.decided, ended)
	}
	ended.verdict, ended.duration = verdict, at.Sub(ended.since)
	if t.topLevel == ended {
		t.topLevel = nil
	}
}

// confirm reports the verdicts that wait.
func (t *translator) confirm() { t.confirmExcept(nil) }

// confirmExcept is confirm, given a test that is evidently still running: a verdict for it was an imitation.
func (t *translator) confirmExcept(running *test) {
	for _, ended := range t.decided {
		if ended != running {
			t.finish(ended)
		} else if ended.parent == nil {
			t.topLevel = ended
		}
	}
	t.decided = t.decided[:0]
}

func (t *translator) finish(ended *test) {
	delete(t.open, ended.node.Key)
	if t.current == ended {
		t.current = ended.parent
	}
	result := ended.result(t.sources)
	if result.Outcome.Bad() {
		t.anyFailed = true
		if ended.parent != nil {
			ended.parent.badChild = true
		}
	}
	result = t.review(ended, result)
	if t.batch.unfinished[ended.node.Key] {
		t.stop(ended)
		if len(result.Failures) == 0 {
			return
		}
	} else {
		t.attempt.Conclude(ended.node.ID)
	}
	t.attempt.Finish(ended.node.ID, result)
}

func (e *test) mayHavePanicked() bool {
	return e.verdict.verb == "FAIL" && e.verdict.detail == "" && e.parent == nil && strings.HasPrefix(e.node.Key, "Example")
}

func (e *test) result(sources *sources) results.Result {
	result := results.Result{Outcome: results.Passed, Duration: e.duration}
	if e.verdict.verb == "SKIP" {
		result.Outcome = results.Skipped
	}
	if e.verdict.verb == "FAIL" {
		result.Outcome, result.Failures = results.Failed, e.log.failures(sources)
		if failure, ok := exampleFailure(e.verdict.detail); ok {
			result.Failures = append(result.Failures, failure)
		}
		if len(result.Failures) == 0 && !e.badChild {
			result.Failures = append(result.Failures, e.log.explainSilentFailure(sources))
		}
	}
	if len(e.uncaught) > 0 {
		result.Outcome, result.Failures = results.Failed, append(result.Failures, e.uncaught...)
	}
	for i, failure := range result.Failures {
		if failure.Path == "" {
			result.Failures[i].Location = tree.Location{Path: e.node.Path, Line: e.node.Line, Column: e.node.Column}
		}
	}
	return result
}
