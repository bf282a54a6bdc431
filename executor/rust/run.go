package rust

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"footlight/discovery/rust/rusttests"
	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/results"
)

// Run runs the pending tests.
func (p *program) Run(ctx context.Context, attempt *executor.Attempt) error {
	if attempt.Job.Coverage != nil {
		attempt.Notice("Rust tests give no coverage: Footlight does not measure it.")
	}
	if attempt.Job.Debug {
		attempt.Notice("Breakpoints in Rust sources are not supported: the debugger sees only the page's JavaScript.")
	}
	chosen, err := parseOptions(attempt.Args)
	if err != nil {
		attempt.Notice(fmt.Sprintf("Rust tests ran without their arguments: %v", err))
	}
	r := &recorder{Attempt: attempt, options: chosen, unit: attempt.Job.Units[0].ID, nodes: map[string]tree.Node{}}
	if len(p.tests) == 0 {
		r.choose(nil)
	} else {
		s := &session{program: p, page: attempt.Page, audience: r, includeIgnored: chosen.runsIgnored()}
		if err := s.run(ctx); errors.Is(err, errSpoiled) {
			return nil // the executor loads a new document for the tests that are left
		} else if err != nil {
			return err
		}
	}
	attempt.Conclude(r.unit)
	return nil
}

// recorder is the audience that enters a session in a run's ledger.
type recorder struct {
	*executor.Attempt
	options options
	unit    tree.ID
	// nodes are the tests, by their exports.
	nodes   map[string]tree.Node
	running tree.ID
}

func (r *recorder) choose(tests []rusttests.BinaryTest) []rusttests.BinaryTest {
	var chosen []rusttests.BinaryTest
	for _, test := range tests {
		var wanted bool
		for _, node := range rusttests.Lineage(r.unit, test.Path) {
			wanted, r.nodes[test.Export] = r.Register(node), node
		}
		switch id := r.nodes[test.Export].ID; {
		case !wanted || r.Culprits[id]:
		case r.options.takes(test):
			chosen = append(chosen, test)
		default:
			r.Output(id, "filtered out by the arguments\n")
			r.Finish(id, results.Result{Outcome: results.Skipped})
		}
	}
	return chosen
}

func (r *recorder) started(test rusttests.BinaryTest) {
	r.running = r.nodes[test.Export].ID
	r.Start(r.nodes[test.Export], 0)
}

func (r *recorder) printed(line executor.ConsoleLine) {
	r.Output(cmp.Or(r.running, r.unit), line.Text)
}

func (r *recorder) ended(ctx context.Context, test rusttests.BinaryTest, v verdict) {
	id := r.nodes[test.Export].ID
	if v.reason != "" {
		r.Output(id, "ignored: "+v.reason+"\n")
	}
	if v.Outcome.Bad() {
		r.Photograph(ctx, id)
		if standing, _ := r.Standing(id); v.Failures[0].Path == "" {
			v.Failures[0].Location = tree.Location{Path: standing.Path, Line: standing.Line, Column: standing.Column}
		}
	}
	r.Finish(id, v.Result)
	r.running = ""
}
