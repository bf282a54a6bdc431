package executor

import (
	"context"
	"errors"
	"maps"
	"slices"

	"footlight/executor/browser"
	"footlight/results"
	"footlight/results/regressor"
)

// lane is a run's part in one browser. A job is built once, and then runs in each lane in turn.
type lane struct {
	*run
	ledger    *results.Ledger
	stage     *stage
	baselines *regressor.Run
}

// Browsers returns the names of the browsers that are installed. It starts none.
func (e *Executor) Browsers() []string {
	return slices.DeleteFunc([]string{"chromium", "chrome", "edge", "firefox"}, func(name string) bool {
		_, err := browser.Find(name, false)
		return err != nil
	})
}

// Check says why the request's parts do not go together, if they do not.
func (r Request) Check() error {
	switch {
	case slices.Contains(r.Browsers, "") && len(r.Browsers) > 1:
		return errors.New("a browser's name cannot be empty")
	case len(r.browsers()) == 1:
		return nil
	case r.Inspection != nil:
		return errors.New("tests can be shown or debugged in only one browser at a time")
	case r.Coverage != nil:
		return errors.New("coverage is measured in one browser at a time")
	case r.Prune:
		return errors.New("baselines are pruned in one browser at a time")
	}
	return nil
}

// browsers names each of the request's browsers once. The executor's own is "".
func (r Request) browsers() []string {
	var names []string
	for _, name := range r.Browsers {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return []string{""}
	}
	return names
}

// stageOf returns the stage of a browser, by its name or path.
func (e *Executor) stageOf(name string) *stage {
	if name == "" {
		return e.stage
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.stages[name] == nil {
		options := e.stage.options
		options.Executable = name
		e.stages[name] = newStage(e.tasks, e.options.Limits, options)
	}
	return e.stages[name]
}

func (e *Executor) closeStages() error {
	e.mu.Lock()
	stages := slices.Collect(maps.Values(e.stages))
	e.mu.Unlock()
	var err error
	for _, s := range stages {
		err = errors.Join(err, s.close())
	}
	return err
}

// fail gives a job's units an error that belongs to no test, and errors the tests that it keeps from running.
func (l *lane) fail(job Job, result results.Result) {
	l.ledger.Finish(job.Units[0].ID, result)
	for _, unit := range job.Units {
		l.ledger.Abandon(unit.ID, results.Result{Outcome: results.Errored})
	}
}

// failIn is fail in each of the lanes, unless the run has ended.
func failIn(ctx context.Context, lanes []*lane, job Job, result results.Result) {
	for _, l := range lanes {
		if ctx.Err() == nil {
			l.fail(job, result)
		}
	}
}
