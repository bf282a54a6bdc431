package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"footlight/discovery/stamp"
	"footlight/discovery/tree"
	"footlight/results"
	"footlight/results/regressor"
)

// Attempt is one page's part in a job. Tests are reported through it, so that it knows which are running:
// it is the watchdog. One goroutine uses it.
type Attempt struct {
	*results.Ledger
	Job  Job
	Page *Page
	// Args go to a compiled program, and Title is the run's filter.
	Args  []string
	Title string
	// Culprits are the tests and units that ended earlier attempts. They must not run again.
	Culprits map[tree.ID]bool
	// Serial asks for one test at a time, because several were running at a fault.
	Serial bool
	// Unhurried asks for the framework's own timeouts to be off, as the host's are: a person may pause the page.
	Unhurried bool
	// Baselines judge each test when it finishes.
	Baselines *regressor.Page

	services    services
	camera      *camera
	screenshots map[tree.ID]string
	reads       *stamp.Set
	reach       *reach

	limits  Limits
	timeout time.Duration
	loading *tree.Node
	running []runningTest
	// progress is when a test last started or ended, or else when the attempt began.
	progress time.Time
	began    bool
	excused  stopwatch
	hide     atomic.Pointer[func(string) string]
}

type runningTest struct {
	id, parent tree.ID
	kind       tree.Kind
	since      time.Time
	limit      time.Duration
}

// Timeout is the error of a page that made no progress within its limit.
type Timeout struct {
	results.Failure
}

func (t *Timeout) Error() string { return t.Message }

// Start records that a test or a suite's hook has begun, or goes on. The limit is its framework's own, if it has one.
func (a *Attempt) Start(test tree.Node, limit time.Duration) {
	a.Ledger.Start(test.ID)
	a.Pause(test.ID)
	a.running = append(a.running, runningTest{id: test.ID, parent: test.Parent, kind: test.Kind, since: a.progress, limit: limit})
	a.began = true
}

// Pause records that a test is no longer running, though it may not have ended.
func (a *Attempt) Pause(id tree.ID) {
	a.running = slices.DeleteFunc(a.running, func(test runningTest) bool { return test.id == id })
	a.progress = time.Now()
}

// Finish records a test's result, or an error of any other node.
func (a *Attempt) Finish(id tree.ID, result results.Result) {
	result.Failures = a.concealedFailures(result.Failures)
	if result = a.Baselines.Judge(id, a.services.overruled(id, result)); result.Outcome.Bad() {
		result.Screenshot = a.screenshots[id]
	}
	a.Ledger.Finish(id, result)
	a.Pause(id)
}

// Reading notes that the page is about to read a file or list a folder. Any goroutine may call it.
func (a *Attempt) Reading(path string) {
	if a.Job.Kept {
		a.reads.Add(path)
	}
}

// Writing notes that the page is about to change a file, which is then no save of the user's. Any goroutine may call it.
func (a *Attempt) Writing(path string) {
	if a.Job.Kept {
		a.reach.writing(path)
	}
}

// Next waits for the page's next message. Messages are no progress: a test that logs for ever times out too.
func (a *Attempt) Next(ctx context.Context) (Message, error) {
	if a.Unhurried {
		return a.Page.Next(ctx)
	}
	limit, what := a.limit()
	for {
		limited, cancel := context.WithDeadline(ctx, a.progress.Add(limit))
		message, err := a.Page.Next(limited)
		cancel()
		excused := a.excused.take()
		a.progress = a.progress.Add(excused)
		if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
			return message, err
		}
		if excused == 0 {
			return message, &Timeout{results.Failure{Message: fmt.Sprintf(what, limit)}}
		}
	}
}

// Excuse stops the watchdog's clock until resume is called, for work of the host's that has a deadline of its own.
// A limit that the user has given the host runs on. Any goroutine may call it.
func (a *Attempt) Excuse() (resume func()) {
	if a.timeout != 0 {
		return func() {}
	}
	a.excused.add(1)
	return func() { a.excused.add(-1) }
}

// limit returns how long the page may go without progress, and the message for when it has.
func (a *Attempt) limit() (time.Duration, string) {
	if len(a.running) > 0 {
		limit := a.timeout
		for _, test := range a.running {
			if a.timeout == 0 && test.limit > 0 {
				limit = max(limit, test.limit+a.limits.Grace)
			}
		}
		if a.running[len(a.running)-1].kind != tree.Test {
			return cmp.Or(limit, a.limits.Test), "a hook timed out after %s"
		}
		return cmp.Or(limit, a.limits.Test), "the test timed out after %s"
	}
	limit := max(cmp.Or(a.timeout, a.limits.Test), a.limits.LeastLoad)
	if a.began {
		return limit, "timed out after %s outside any test"
	}
	return limit, "loading timed out after %s, before any test began"
}

// suspects returns the running tests that are not just waiting for a child, the latest last.
func (a *Attempt) suspects() []runningTest {
	parents := map[tree.ID]bool{}
	for _, test := range a.running {
		parents[test.parent] = true
	}
	return slices.DeleteFunc(slices.Clone(a.running), func(test runningTest) bool { return parents[test.id] })
}
