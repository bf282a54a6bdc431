package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/results"
	"footlight/results/history"
	"footlight/results/report"
)

// runner is one `footlight run`, which may run tests in several rounds, one at a time.
type runner struct {
	runOptions
	out     io.Writer
	folders []string
	engine  *executor.Executor
	history *history.History
	// beforeEnd, if set, is given the units of a round before its end is reported.
	beforeEnd func(units []tree.ID)
}

// choice is the tests of a round.
type choice struct {
	tests     *tree.Tree
	selection tree.Selection
	// nothing, if set, says why no test has to run.
	nothing string
}

// round runs the tests that choose returns, writes their reports, and tells whether all went well.
func (r *runner) round(ctx context.Context, choose func() (choice, error)) (ok bool, err error) {
	// The stream of a shard is annotated when it is merged.
	reports, err := r.open(r.out, r.folders, !r.json || !r.shard.given())
	if err != nil {
		return false, err
	}
	chosen, err := choose()
	if err == nil {
		ok, err = r.run(ctx, chosen, reports)
	}
	err = reports.finish(err)
	return ok && err == nil, err
}

func (r *runner) run(ctx context.Context, chosen choice, reports finalReports) (ok bool, err error) {
	show, endShow := r.live(r.out, r.folders)
	defer endShow()
	emit := func(event results.Event) {
		show(r.shard.pack(event))
		reports.add(event)
	}
	// The end event waits for the run's error, which a reader of the stream has to know.
	end := results.Event{Kind: results.EndEvent, Counts: results.Counts{}}
	if chosen.nothing != "" {
		emit(results.Event{Kind: results.NoticeEvent, Text: chosen.nothing})
		ok = true
	} else {
		ok, err = r.execute(ctx, chosen, func(event results.Event) {
			if event.Kind == results.EndEvent {
				end = event
			} else {
				emit(event)
			}
		})
	}
	if err != nil {
		end.Text = err.Error()
	} else if ok && ctx.Err() != nil {
		end.Text = "the run was cancelled"
	}
	err = r.shard.end(&end, err, emit)
	emit(end)
	return ok, err
}

func (r *runner) execute(ctx context.Context, chosen choice, emit func(results.Event)) (bool, error) {
	request := r.request
	request.Selection = chosen.selection
	if r.watch {
		request.First = r.history.Failed()
	}
	var units []tree.ID
	remember := results.Overall(r.history.Record)
	defer r.saveHistory()
	summary, err := r.engine.Run(ctx, chosen.tests, request, func(event results.Event) {
		if event.Node.Unit != nil {
			units = append(units, event.ID)
		} else if event.Kind == results.EndEvent && r.beforeEnd != nil {
			r.beforeEnd(units)
		}
		emit(event)
		remember(event)
	})
	return summary.OK, err
}

// saveHistory fails no run. Only those who ask for the history hear that it cannot be kept.
func (r *runner) saveHistory() {
	if err := r.history.Save(); err != nil && r.failed {
		tell(err.Error())
	}
}

// aside tells a person about the rounds, and stays out of a stream of events.
func (r *runner) aside(text string) {
	if r.json {
		fmt.Fprintln(os.Stderr, report.ScreenOf(os.Stderr).Aside(text))
	} else {
		fmt.Fprintf(r.out, "\n%s\n", report.ScreenOf(os.Stdout).Aside(text))
	}
}
