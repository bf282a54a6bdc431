package executor

import (
	"context"
	"os"
	"slices"
	"sync"

	"footlight/discovery/tree"
	"footlight/results/regressor"
)

// InCI reports whether the environment says that this is a run of continuous integration.
func InCI() bool {
	ci := os.Getenv("CI")
	return ci != "" && ci != "false" && ci != "0"
}

// Reviewed is a Service that holds tests against files of its own.
type Reviewed interface {
	Format() regressor.Format
}

// Review returns the pending changes of a folder, of whichever service they are.
func (e *Executor) Review(folder string) *regressor.Review {
	var formats []regressor.Format
	for _, service := range e.options.Services {
		if reviewed, ok := service.(Reviewed); ok {
			formats = append(formats, reviewed.Format())
		}
	}
	return regressor.Open(folder, formats...)
}

// openBaselines returns what ends the run's use of them, once its jobs have ended.
func (r *run) openBaselines(ctx context.Context, t *tree.Tree, jobs []Job) (finish func()) {
	whole := len(r.request.Include)+len(r.request.Exclude) == 0 && r.request.Title == ""
	options := regressor.Options{Update: r.request.Update, Prune: r.request.Prune, ReadOnly: InCI(), Whole: whole}
	for _, l := range r.lanes {
		l.baselines = regressor.NewRun(l.ledger, options)
		options.Update, options.Leader = false, r.request.browsers()[0]
	}
	// What one browser leaves unused, another may have asked for.
	sweeps := len(r.lanes) == 1
	var orphans []string
	var searching sync.WaitGroup
	if whole && sweeps {
		searching.Go(func() { orphans = regressor.Orphans(ctx, pageFolders(jobs)) })
	}
	return func() {
		searching.Wait()
		if sweeps && ctx.Err() == nil {
			end := r.reach.begin(nil, nil)
			r.lanes[0].baselines.Sweep(t.Units(), orphans, &Attempt{Job: Job{Kept: r.options.Resident}, reach: r.reach})
			end()
		}
		for _, l := range r.lanes {
			l.baselines.Report()
		}
	}
}

// pageFolders returns the folders of the projects whose tests can import the module.
func pageFolders(jobs []Job) (folders []string) {
	for _, job := range jobs {
		if job.Project.Page != nil && !slices.Contains(folders, job.Project.Dir) {
			folders = append(folders, job.Project.Dir)
		}
	}
	return folders
}
