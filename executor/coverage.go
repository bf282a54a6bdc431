package executor

import (
	"context"
	"fmt"
	"sync"

	"footlight/discovery/project"
	"footlight/discovery/tree"
)

// Surveyor is a Toolchain that can list a project's source files, so that those which no test loads count as uncovered.
type Surveyor interface {
	// Survey enters the sources of the job's project in its coverage report. The error names those that it could not.
	Survey(ctx context.Context, job Job) error
}

// measure runs the jobs for their coverage, and meanwhile surveys their projects.
func (r *run) measure(ctx context.Context, t *tree.Tree, jobs []Job) {
	for _, unit := range t.Units() {
		r.request.Coverage.Omit(unit.Unit.Path)
	}
	var surveys sync.WaitGroup
	defer surveys.Wait()
	surveyed := map[*project.Project]bool{}
	for i := range jobs {
		jobs[i].Kept, jobs[i].Coverage = false, r.request.Coverage
		job := jobs[i]
		if surveyor, ok := r.options.Toolchains[job.Project.Language].(Surveyor); ok && !surveyed[job.Project] {
			surveyed[job.Project] = true
			surveys.Go(func() { r.survey(ctx, surveyor, job) })
		}
	}
	r.runJobs(ctx, jobs)
}

func (r *run) survey(ctx context.Context, surveyor Surveyor, job Job) {
	limited, cancel := context.WithTimeout(ctx, r.options.Limits.Build)
	defer cancel()
	defer func() {
		if fault := recover(); fault != nil {
			r.giveUp(panicError(fault)) // a total without these files would be too high
		}
	}()
	if err := surveyor.Survey(limited, job); err != nil && ctx.Err() == nil {
		r.lanes[0].ledger.Notice(fmt.Sprintf("left out of the coverage: %v", err))
	}
}

// pageFor returns a page for a program. Coverage needs one that has run nothing, and spoils it: V8 does not count
// blocks in the code that it had compiled before.
func (l *lane) pageFor(ctx context.Context, job Job, program Program) (*Page, error) {
	if job.Coverage != nil {
		return l.stage.newPage(ctx, job.Project.BrowserFlags)
	}
	return l.stage.take(ctx, job.Project.BrowserFlags, program)
}
