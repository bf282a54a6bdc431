// Package results is what a run reports: its events, and the ledger that gives every selected test one outcome.
package results

import (
	"time"

	"footlight/discovery/tree"
)

// Outcome is how a test ended.
type Outcome string

// The outcomes.
const (
	Passed         Outcome = "passed"
	Failed         Outcome = "failed"  // an assertion or a throw
	Errored        Outcome = "errored" // could not be performed: build, load, hook, crash
	Aborted        Outcome = "aborted" // cancelled or timed out
	Skipped        Outcome = "skipped"
	NotImplemented Outcome = "notImplemented"
)

// Bad reports whether the outcome makes its run unsuccessful.
func (o Outcome) Bad() bool {
	return o == Failed || o == Errored || o == Aborted
}

// Counts is the number of tests with each outcome.
type Counts map[Outcome]int

// Result is the end of a test, or an error of a suite, file or package that belongs to no test.
// A test with no failures of its own that failed or errored has its cause on a child or an ancestor;
// one that was aborted with none was cancelled.
type Result struct {
	Outcome  Outcome
	Duration time.Duration
	Failures []Failure
	// Screenshot is the path of a picture of the page at the failure.
	Screenshot string
	// Attempt counts the earlier tries of a test in this run. Retried marks a result that another will replace.
	Attempt int
	Retried bool
}

// Flaky reports whether a test passed only on a retry.
func (r Result) Flaky() bool {
	return r.Outcome == Passed && r.Attempt > 0
}

// Failure is one thing that went wrong.
type Failure struct {
	Message string
	tree.Location
	// Diff is set when the failure compared two values.
	Diff  *Diff
	Stack []Frame
	// Compile marks an error of the build, which editors show as a diagnostic.
	Compile bool
	// Change is the id of the pending change that the failure stands for, if any.
	Change string
}

// Repeats reports whether the failure says what another does.
func (f Failure) Repeats(other Failure) bool {
	return f.Message == other.Message && f.Location == other.Location
}

// Diff is the two sides of a failed comparison.
type Diff struct {
	Expected, Actual string
}

// Frame is one call of a stack, innermost first.
type Frame struct {
	Name string
	tree.Location
}

// EventKind tells events apart.
type EventKind string

// The kinds of event. A node's event comes before any other that names it, and after its parent's;
// it comes again if the run corrects the node.
const (
	NodeEvent    EventKind = "node"
	StartedEvent EventKind = "started"
	OutputEvent  EventKind = "output"
	ResultEvent  EventKind = "result"
	RemovedEvent EventKind = "removed"
	NoticeEvent  EventKind = "notice" // something the user should know that changes no outcome
	EndEvent     EventKind = "end"    // its text, if any, is why the tests could not be run
)

// Event is one step of a run. Its kind says which of the other fields are set.
type Event struct {
	Kind   EventKind
	ID     tree.ID
	Node   tree.Node
	Text   string
	Result Result
	Counts Counts
	// Browser is set, in a run in several browsers, on the start, output and result of a node: it has one result in each.
	Browser string
	// Closing marks a notice that says what to do about the failures, and so is read after them.
	Closing bool
	// Shard is set on the end of a run that is one shard of a suite.
	Shard *Shard
	// Picture is the content of a result's screenshot, in a stream that will leave its machine.
	Picture []byte
}

// Shard is what a merge has to know of one of its parts.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
	// Suite is a digest of the selection that was divided.
	Suite string  `json:"suite"`
	MS    float64 `json:"ms"`
	// NoTests is set if the shard found none, which is an error only if no other did.
	NoTests bool `json:"noTests,omitempty"`
}
