package executor

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"footlight/discovery/project"
	"footlight/discovery/stamp"
	"footlight/discovery/tree"
	"footlight/discovery/userbuild"
	"footlight/results"
	"footlight/results/coverage"
)

// ErrNoTests is the error of a run in which no selected test came to a result.
var ErrNoTests = errors.New("no tests found")

// Request is one run.
type Request struct {
	tree.Selection
	// Browsers are the names or paths of those to run each test in. With none, it is the executor's own.
	Browsers []string
	// Timeout limits each test. Zero leaves it to the project, and then to the test's framework.
	Timeout time.Duration
	// Args go to compiled test programs.
	Args []string
	// Retries is how many more times a test that fails is tried.
	Retries int
	// First are nodes whose units run before the others, such as the last failures.
	First []tree.ID
	// Screenshots, if set, is the folder for a picture of the page at each failure.
	Screenshots string
	// Inspection, if set, runs the tests where a person can look into them.
	Inspection *Inspection
	// Coverage, if set, is given how often each statement of the projects ran.
	Coverage *coverage.Report
	// Update accepts each change of a baseline. Prune removes the baselines that no test asks for.
	Update, Prune bool
}

// Summary is what a run came to.
type Summary = results.Summary

// run is a request under way.
type run struct {
	*Executor
	request Request
	lanes   []*lane
	camera  *camera
	// pages has a token for each page in use.
	pages chan struct{}
	// giveUp ends the run, because no more of it can be done.
	giveUp context.CancelCauseFunc

	preparations preparations
}

// Run runs the tests of a request that has passed Check, as they are on disk. It calls emit from one goroutine at a time,
// last with the end event.
// Cancelling the context aborts what is unfinished, and is no error: the error is for what could not be run.
func (e *Executor) Run(ctx context.Context, t *tree.Tree, request Request, emit func(results.Event)) (Summary, error) {
	defer e.work()()
	r := &run{Executor: e, request: request, pages: make(chan struct{}, pageLimit())}
	r.camera = &camera{dir: request.Screenshots}
	ledgers := results.NewLedgers(t, request.Selection, request.browsers(), emit)
	var unlisted error
	for i, name := range request.browsers() {
		r.lanes = append(r.lanes, &lane{run: r, ledger: ledgers.Each[i], stage: e.stageOf(name)})
		unlisted = r.lanes[i].reportUnlisted()
	}

	going, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	r.giveUp = giveUp
	jobs := putFirst(t, e.plan(t, ledgers.Each[0]), request.First)
	finishBaselines := r.openBaselines(going, t, jobs)
	switch {
	case request.Inspection != nil:
		r.lanes[0].inspect(going, jobs)
	case request.Coverage != nil:
		r.measure(going, t, jobs)
	default:
		r.runJobs(going, jobs)
	}
	r.undoPreparations()
	finishBaselines()

	switch {
	case ctx.Err() != nil:
		return ledgers.CutShort(results.Result{Outcome: results.Aborted}), nil
	case going.Err() != nil:
		return ledgers.CutShort(results.Result{Outcome: results.Errored}), context.Cause(going)
	}
	summary := ledgers.End(results.Result{Outcome: results.Errored})
	if summary.OK && summary.Selected == 0 {
		return summary, ErrNoTests
	}
	return summary, unlisted
}

// reportUnlisted errors the selected nodes whose tests discovery could not list.
func (l *lane) reportUnlisted() error {
	var unlisted []error
	for _, node := range l.ledger.Broken() {
		result := resultOf(results.Errored, node.Error)
		result.Failures[0].Location = node.Location
		if node.BuildFailed {
			for _, c := range userbuild.Complaints(node.Error, node.Path) {
				result.Failures = append(result.Failures, results.Failure{Message: c.Message, Location: c.Location, Compile: true})
			}
		}
		l.ledger.Finish(node.ID, result)
		l.ledger.Abandon(node.ID, results.Result{Outcome: results.Errored})
		if !node.BuildFailed {
			unlisted = append(unlisted, errors.New(node.Error))
		}
	}
	return errors.Join(unlisted...)
}

func (r *run) runJobs(ctx context.Context, jobs []Job) {
	if len(jobs) == 0 {
		return
	}
	for _, l := range r.lanes {
		l.stage.fill(jobs[0].Project.BrowserFlags, min(len(jobs), pageLimit()))
	}
	r.builds.batch(jobs)
	queue := make(chan int, len(jobs))
	for i := range jobs {
		queue <- i
	}
	close(queue)
	// With twice as many workers as pages, the next programs are built while these run.
	var workers sync.WaitGroup
	var first Program
	turns := turnsOf(jobs)
	for range min(len(jobs), 2*pageLimit()) {
		workers.Go(func() {
			for i := range queue {
				turns[i].Lock()
				if program := r.runJob(ctx, jobs[i]); i == 0 {
					first = program
				}
				turns[i].Unlock()
			}
		})
	}
	workers.Wait()
	// Another launch would only fail too, and might be taken for that of the next run.
	if jobs[0].Kept && !errors.As(context.Cause(ctx), new(launchError)) {
		r.expect(jobs[0])
		for _, l := range r.lanes {
			if first != nil {
				l.stage.fill(jobs[0].Project.BrowserFlags, 1)
				l.stage.preload(jobs[0].Project.BrowserFlags, first)
			}
			l.stage.renew()
		}
	}
}

// turnsOf returns the lock that each job runs under. Those of a serial project have the same one.
func turnsOf(jobs []Job) []*sync.Mutex {
	turns := make([]*sync.Mutex, len(jobs))
	last := map[*project.Project]*sync.Mutex{}
	for i, job := range jobs {
		if last[job.Project] == nil || !job.Project.Serial {
			last[job.Project] = new(sync.Mutex)
		}
		turns[i] = last[job.Project]
	}
	return turns
}

// runJob returns the job's program, if it built.
func (r *run) runJob(ctx context.Context, job Job) Program {
	if ctx.Err() != nil {
		return nil
	}
	defer func() {
		// A fault of Footlight's own must not end the server, nor leave the other jobs' tests without a result.
		fault := recover()
		for _, l := range r.lanes {
			if fault != nil {
				l.fail(job, resultOf(results.Errored, panicError(fault).Error()))
			}
			for _, unit := range job.Units {
				l.ledger.Release(unit.ID)
			}
		}
	}()
	prepared, err := r.prepare(ctx, job)
	if err != nil {
		failIn(ctx, r.lanes, job, buildResult(err))
		return nil
	}
	job.Prepared = prepared.Values
	var program Program
	var inputs *stamp.Set
	for i, stale := 0, true; i < len(r.lanes); i++ {
		if stale {
			if program, inputs, err = r.builds.get(ctx, job); err != nil {
				if ctx.Err() == nil {
					r.reach.forget(job)
				}
				failIn(ctx, r.lanes[i:], job, buildResult(err))
				return nil
			}
		}
		l := r.lanes[i]
		stored := l.baselines.Stored()
		l.runProgram(ctx, job, program, inputs)
		stale = l.baselines.Stored() > stored // a baseline may be in the source
	}
	return program
}

func (l *lane) runProgram(ctx context.Context, job Job, program Program, inputs *stamp.Set) {
	select {
	case l.pages <- struct{}{}:
		defer func() { <-l.pages }()
		reads := stamp.New()
		defer l.reach.begin(inputs, reads)()
		l.performWithRetries(ctx, job, program, reads)
		if inputs != nil && ctx.Err() == nil {
			l.reach.ran(job, program, inputs, reads)
		}
	case <-ctx.Done():
	}
}

func buildResult(err error) results.Result {
	if broken, ok := errors.AsType[*BuildError](err); ok {
		return results.Result{Outcome: results.Errored, Failures: broken.Failures}
	}
	return resultOf(results.Errored, fmt.Sprintf("could not build: %v", err))
}
