package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"footlight/discovery/stamp"
	"footlight/discovery/tree"
	"footlight/executor/browser"
	"footlight/results"
)

var errFrozen = errors.New("the browser stopped answering, and was ended")

// performWithRetries runs a job, and then what failed in it, each time in a new page.
func (l *lane) performWithRetries(ctx context.Context, job Job, program Program, reads *stamp.Set) {
	for retries, again := l.request.Retries, true; again && ctx.Err() == nil; retries-- {
		for _, unit := range job.Units {
			if retries > 0 {
				l.ledger.AllowRetry(unit.ID)
			}
		}
		l.perform(ctx, job, program, reads)
		again = false
		for _, unit := range job.Units {
			again = l.ledger.Retry(unit.ID) || again
		}
	}
}

// perform runs a job in one page after another, until no test is pending. Each fault is one test's, or
// the job's own; and each page has to settle a test, so the loop ends.
func (l *lane) perform(ctx context.Context, job Job, program Program, reads *stamp.Set) {
	culprits, serial, restarted := map[tree.ID]bool{}, false, false
	for settled := 0; ; {
		attempt := &Attempt{
			Ledger: l.ledger, Job: job, Culprits: culprits, Serial: serial, Title: l.request.Title, limits: l.options.Limits,
			Args: slices.Concat(job.Project.Args, l.request.Args), timeout: cmp.Or(l.request.Timeout, job.Project.Timeout),
			Unhurried: l.request.Inspection != nil, camera: l.camera, screenshots: map[tree.ID]string{}, reads: reads, reach: l.reach,
			services: services{byKind: l.options.Services},
		}
		attempt.Baselines = l.baselines.Page(attempt)
		err := l.attempt(ctx, program, attempt)
		attempt.Baselines.Save()
		if _, fatal := errors.AsType[launchError](err); fatal {
			l.giveUp(err)
		}
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			crash, browserFailed := crashOf(err), errors.Is(err, browser.ErrLost) || errors.Is(err, errFrozen)
			if browserFailed && !attempt.began && !restarted {
				restarted = true // it may have failed while idle, and no test has run in it
				continue
			}
			if attempt.loading != nil && !browserFailed {
				attempt.leaveOut(crash)
				continue
			}
			if crash.Culprit == "" && len(attempt.suspects()) > 1 && !serial {
				serial = true
				continue
			}
			attempt.blame(crash)
		}

		before := settled
		var pending bool
		if settled, pending = l.progress(job); !pending {
			return
		}
		if settled == before {
			l.giveUpOn(job, err)
			return
		}
	}
}

func (l *lane) attempt(ctx context.Context, program Program, attempt *Attempt) error {
	flags := attempt.Job.Project.BrowserFlags
	if ignored := l.stage.ignoredFlags(flags); len(ignored) > 0 {
		l.ledger.Notice("Firefox runs without these launch flags, which are Chromium's: " + strings.Join(ignored, " "))
	}
	page, err := l.pageFor(ctx, attempt.Job, program)
	if err == nil {
		err = load(ctx, page, program)
	}
	if err != nil && ctx.Err() == nil && !errors.As(err, new(launchError)) {
		// An earlier program may have left this or any spare page hanging, or the browser may have gone while idle.
		if page, err = l.stage.newPage(ctx, flags); err == nil {
			err = load(ctx, page, program)
		}
	}
	if err != nil {
		return err
	}
	if err := l.request.Inspection.attach(ctx, page, attempt.Job); err != nil {
		page.close()
		return launchError{err}
	}
	attempt.Page, attempt.progress = page, time.Now()
	err = program.Run(ctx, attempt)
	if suspects := attempt.suspects(); err != nil && len(suspects) == 1 && !errors.As(err, new(browser.Fault)) {
		attempt.photograph(ctx, suspects[0].id, stuckPatience)
	}
	attempt.releaseServices(err)
	if err == nil && attempt.Job.Coverage != nil {
		page.close()
		return nil
	}
	if err == nil {
		if l.request.Inspection == nil || !l.request.Inspection.Show {
			page.finish()
		}
		l.stage.giveBack(page, flags, program)
		return nil
	}
	if page.abandon(ctx) {
		err = errFrozen
	}
	return err
}

func load(ctx context.Context, page *Page, program Program) error {
	err := program.Load(ctx, page)
	if err != nil {
		page.abandon(ctx)
	}
	return err
}

func crashOf(err error) *Crash {
	if crash, ok := errors.AsType[*Crash](err); ok {
		return crash
	}
	if timeout, ok := errors.AsType[*Timeout](err); ok {
		return &Crash{Result: results.Result{Outcome: results.Aborted, Failures: []results.Failure{timeout.Failure}}}
	}
	return &Crash{Result: resultOf(results.Errored, err.Error())}
}

// blame gives a fault to the test that was running, or else to the job's unit.
func (a *Attempt) blame(crash *Crash) {
	culprit, result := crash.Culprit, crash.Result
	if suspects := a.suspects(); culprit == "" && len(suspects) > 0 {
		latest := suspects[len(suspects)-1]
		culprit, result.Duration = latest.id, time.Since(latest.since)
	}
	standing, _ := a.Standing(culprit)
	if standing.Kind == tree.Test {
		a.Culprits[culprit] = true
	}
	// A test that is outside the selection or already reported cannot carry the fault.
	if !standing.Pending && (standing.Kind == tree.Test || culprit == "") {
		a.Finish(a.Job.Units[0].ID, result)
		return
	}
	for i, failure := range result.Failures {
		if failure.Path == "" {
			result.Failures[i].Location = tree.Location{Path: standing.Path, Line: standing.Line, Column: standing.Column}
		}
	}
	a.Finish(culprit, result)
	a.Abandon(culprit, resultOf(results.Errored, fmt.Sprintf("did not run, because %s ended early", standing.Name)))
}

// progress counts the job's nodes that have ended, and reports whether any test has yet to.
func (l *lane) progress(job Job) (settled int, pending bool) {
	for _, unit := range job.Units {
		for _, node := range l.ledger.Below(unit.ID) {
			if node.Settled {
				settled++
			}
			pending = pending || node.Pending
		}
	}
	return settled, pending
}

// giveUpOn errors a job's pending tests, after a page that settled none. If it had a fault, the unit has been given that.
func (l *lane) giveUpOn(job Job, fault error) {
	if fault == nil {
		l.fail(job, resultOf(results.Errored, "the test program ended without running the tests that were left"))
	} else {
		l.fail(job, results.Result{})
	}
}
