// Package baseline answers the snapshots and contracts of the `footlight` module.
package baseline

import (
	"context"
	"errors"
	"fmt"

	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/results"
	"footlight/results/regressor"
)

// Kind is that of the service's messages.
const Kind = "baseline"

// Service passes a page's messages to its attempt's baselines.
type Service struct{}

type request struct {
	Op string
	// A check has these, all of one test.
	Checks []struct {
		regressor.Check
		Stack string
	}
	// A load has these. Of is the title of the sibling whose baselines are wanted.
	Keys []string
	Of   *string
}

type loaded struct {
	Texts    map[string]*string `json:"texts"`
	Writable bool               `json:"writable"`
	Updating bool               `json:"updating"`
}

const outsideTest = "a baseline belongs to a test, and none is running; take the snapshot in a test, and await it"

// Answer handles a check, which has no reply, or a load.
func (Service) Answer(_ context.Context, call executor.Call) (any, error) {
	var r request
	if err := call.Decode(&r); err != nil {
		return nil, err
	}
	baselines, inTest := call.Attempt.Baselines, call.Node.Kind == tree.Test
	switch {
	case r.Op == "check":
		for _, c := range r.Checks {
			c.Text = call.Attempt.Concealed(c.Text)
			c.Locate = func(message string) results.Failure { return call.Locate(message, c.Stack) }
			if inTest {
				baselines.Check(call.Node.ID, c.Check)
			} else {
				call.Attempt.Overrule(call.Node, results.Result{Outcome: results.Errored, Failures: []results.Failure{c.Locate(outsideTest)}})
			}
		}
	case r.Op == "load" && inTest:
		texts, err := baselines.Load(call.Node.ID, r.Of, r.Keys)
		return loaded{texts, baselines.Writable(), baselines.Updating()}, err
	case r.Op == "load":
		return nil, errors.New(outsideTest)
	default:
		return nil, fmt.Errorf("the page asked for the unknown baseline operation %q", r.Op)
	}
	return nil, nil
}

// Release does nothing: the attempt saves its baselines, since toolchains add to them too.
func (Service) Release(*executor.Attempt) {}
