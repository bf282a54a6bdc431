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

// openBaselines returns what ends the run's use of them, once its jobs have ended.
func (r *run) openBaselines(ctx context.Context, t *tree.Tree, jobs []Job) (finish func()) {
	r.baselines = regressor.NewRun(r.ledger, regressor.Options{Update: r.request.Update, Prune: r.request.Prune, ReadOnly: InCI()})
	var orphans []string
	var searching sync.WaitGroup
	searching.Go(func() { orphans = regressor.Orphans(ctx, r.wholeProjects(t, jobs)) })
	return func() {
		searching.Wait()
		if ctx.Err() == nil {
			end := r.reach.begin(nil, nil)
			r.baselines.Sweep(t.Units(), orphans, &Attempt{Job: Job{Kept: r.options.Resident}, reach: r.reach})
			end()
		}
		r.baselines.Report()
	}
}

// wholeProjects returns the folders of the projects that may have baselines, if the run is of the whole workspace.
func (r *run) wholeProjects(t *tree.Tree, jobs []Job) (folders []string) {
	if r.request.Title != "" || len(r.request.Exclude) > 0 {
		return nil
	}
	for _, unit := range t.Units() {
		if standing, _ := r.ledger.Standing(unit.ID); !standing.Covered {
			return nil
		}
	}
	for _, job := range jobs {
		if job.Project.Page != nil && !slices.Contains(folders, job.Project.Dir) {
			folders = append(folders, job.Project.Dir)
		}
	}
	return folders
}
