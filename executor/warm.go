package executor

import (
	"context"
	"slices"

	"footlight/discovery/tree"
	"footlight/results"
)

// Prestart has the browser, and any others, opened with a page in the background, for a run that is still being planned.
func (e *Executor) Prestart(others ...string) {
	e.stage.fill(nil, 1)
	for _, name := range others {
		e.stageOf(name).fill(nil, 1)
	}
}

// Warm readies the browser, the build and a page for the first of the nodes, since a run of it is near.
func (e *Executor) Warm(t *tree.Tree, include []tree.ID) {
	ledger := results.NewLedger(t, tree.Selection{Include: include}, func(results.Event) {})
	if jobs := e.plan(t, ledger); len(jobs) > 0 {
		e.warm(jobs[0])
	}
}

// Changed builds ahead if the saved files matter to the job that was run or warmed last.
func (e *Executor) Changed(paths []string) {
	e.mu.Lock()
	next := e.next
	e.mu.Unlock()
	if next != nil && slices.ContainsFunc(paths, func(path string) bool { return e.builds.isInput(*next, path) }) {
		e.warm(*next)
	}
}

// warm reports no error: the run that follows meets it again.
func (e *Executor) warm(job Job) {
	done := e.work()
	e.expect(job)
	e.stage.fill(job.Project.BrowserFlags, 1)
	e.tasks.Start(func(ctx context.Context) {
		defer done()
		if program, _, err := e.builds.get(ctx, job); err == nil {
			e.stage.preload(job.Project.BrowserFlags, program)
		}
	})
}

func (e *Executor) expect(job Job) {
	e.mu.Lock()
	defer e.mu.Unlock()
	job.batch = nil
	e.next = &job
}
