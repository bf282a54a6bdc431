package cpp

import (
	"context"
	"fmt"
	"slices"

	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/results"
)

// Run starts the program for the next batch of pending tests, and translates what it prints.
func (p *program) Run(ctx context.Context, attempt *executor.Attempt) error {
	args, userFilter := takeFlag(attempt.Args, "filter")
	args, _ = takeFlag(args, "brief") // it would switch off the marks that results are read by
	args, userReport := takeFlag(args, "output")
	p.noteLimits(attempt, userReport)

	tests := slices.DeleteFunc(attempt.Below(attempt.Job.Units[0].ID), func(n results.Standing) bool { return n.Kind != tree.Test })
	wanted := matcher(userFilter)
	for i, test := range tests {
		if test.Pending && !wanted(test.Key) {
			attempt.Finish(test.ID, results.Result{Outcome: results.Skipped})
			tests[i].Pending = false
		}
	}
	filter, asked := nextFilter(tests, attempt.Serial)
	if filter == "" {
		return nil
	}
	args = append(args, "--gtest_filter="+filter, "--gtest_color=yes", p.reportFlag())
	if err := p.start(ctx, attempt.Page, args, attempt.Reading); err != nil {
		return err
	}

	t := newTranslator(attempt, asked, sources{p.dir, attempt.Job.Project.Dir})
	for {
		e, err := nextEvent(ctx, attempt)
		switch {
		case err != nil:
		case e.kind == exited:
			if err = t.exit(e.status); err == nil {
				return nil
			}
		case e.kind == crashed:
			err = t.crash(e.Text)
		default:
			err = t.take(e)
		}
		if err != nil {
			return t.interrupted(err)
		}
	}
}

func (p *program) noteLimits(attempt *executor.Attempt, userReport string) {
	if attempt.Job.Coverage != nil {
		attempt.Notice(fmt.Sprintf("%s gives no coverage: Footlight does not measure C and C++", p.name))
	}
	if userReport != "" {
		attempt.Notice("--gtest_output was left out, since the program's files stay in the page; use --junit or --json")
	}
	if len(attempt.Job.Project.Env) > 0 {
		attempt.Notice(fmt.Sprintf(`"env" does not reach %s: an Emscripten program has no environment in a browser`, p.name))
	}
}
