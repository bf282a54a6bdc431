package executor

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/stamp"
	"footlight/discovery/tree"
	"footlight/results"
)

// ownWriteTime is for how long a file that a test wrote is remembered. A watcher reports it well within that.
const ownWriteTime = time.Minute

// reach is what each unit's tests depend on.
type reach struct {
	mu    sync.Mutex
	units map[tree.ID]dependencies
	// running has, for what each job under way has read, the inputs of its build.
	running map[*stamp.Set]*stamp.Set
	written map[string]ownWrite
}

type dependencies struct {
	project *project.Project
	// inputs are those of the unit's build. reads are the files that its tests have read, and nil if they have not run.
	inputs, reads *stamp.Set
	// loadsCode stands in for reads.
	loadsCode func() bool
	// ranAt is when its tests last ran to their end.
	ranAt time.Time
}

// ownWrite is a file as tests have left it. It has no stamp while they run.
type ownWrite struct {
	left *stamp.Set
	at   time.Time
}

func newReach() *reach {
	return &reach{units: map[tree.ID]dependencies{}, running: map[*stamp.Set]*stamp.Set{}, written: map[string]ownWrite{}}
}

// begin records that a job runs until end is called. Only a kept job has inputs.
func (r *reach) begin(inputs, reads *stamp.Set) (end func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if inputs != nil {
		r.running[reads] = inputs
	}
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if delete(r.running, reads); len(r.running) > 0 {
			return
		}
		for path, write := range r.written {
			if write.left == nil {
				r.written[path] = ownWrite{stamp.New(path), time.Now()}
			}
		}
	}
}

// ran records a job's run. What earlier runs read still counts, since this one may have been of other tests.
func (r *reach) ran(job Job, program Program, inputs, reads *stamp.Set) {
	if program.Inputs() == nil {
		r.forget(job)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, unit := range job.Units {
		if last := r.units[unit.ID]; last.reads != nil {
			reads.Add(last.reads.Paths()...)
		}
		r.units[unit.ID] = dependencies{project: job.Project, inputs: inputs, reads: reads, ranAt: time.Now()}
	}
}

func (r *reach) forget(job Job) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, unit := range job.Units {
		delete(r.units, unit.ID)
	}
}

func (r *reach) writing(path string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.written[path] = ownWrite{}
}

// byUser leaves out the paths that are as tests have left them. The caller holds the lock.
func (r *reach) byUser(paths []string) []string {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		write, own := r.written[path]
		return own && (write.left == nil || write.left.Fresh())
	})
	for path, write := range r.written {
		if write.left != nil && time.Since(write.at) > ownWriteTime && len(r.running) == 0 {
			delete(r.written, path)
		}
	}
	return paths
}

// Unfinished returns those of the units that no run has brought to an end since the time.
func (e *Executor) Unfinished(units []tree.ID, since time.Time) []tree.ID {
	e.reach.mu.Lock()
	defer e.reach.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(units), func(unit tree.ID) bool { return e.reach.units[unit].ranAt.After(since) })
}

// Learn finds the inputs of the selected units that have not run, so that Affected need not doubt them all.
func (e *Executor) Learn(ctx context.Context, t *tree.Tree, selection tree.Selection) {
	defer e.work()()
	jobs := slices.DeleteFunc(e.plan(t, results.NewLedger(t, selection, func(results.Event) {})), func(job Job) bool {
		e.reach.mu.Lock()
		defer e.reach.mu.Unlock()
		return e.reach.units[job.Units[0].ID].project == job.Project
	})
	for i := range jobs {
		jobs[i].Kept = true
	}
	e.builds.batch(jobs)
	var group errgroup.Group
	group.SetLimit(pageLimit())
	for _, job := range jobs {
		group.Go(func() error {
			if inputs := e.trace(ctx, job); inputs != nil {
				e.reach.mu.Lock()
				defer e.reach.mu.Unlock()
				for _, unit := range job.Units {
					if e.reach.units[unit.ID].project != job.Project {
						e.reach.units[unit.ID] = dependencies{project: job.Project, inputs: inputs, loadsCode: sync.OnceValue(func() bool { return e.loadsCode(unit.Unit, inputs) })}
					}
				}
			}
			return nil
		})
	}
	_ = group.Wait() // a unit that cannot be traced stays in doubt
}

func (e *Executor) trace(ctx context.Context, job Job) *stamp.Set {
	if tracer, ok := e.options.Toolchains[job.Project.Language].(Tracer); ok {
		if inputs, err := tracer.Trace(ctx, job); err == nil {
			return stamp.New(inputs...)
		}
	} else if program, inputs, err := e.builds.get(ctx, job); err == nil && program.Inputs() != nil {
		return inputs
	}
	return nil
}

// Folders returns where the units' tests are known to take files from, apart from installed packages.
func (e *Executor) Folders(units []tree.ID) []string {
	e.reach.mu.Lock()
	defer e.reach.mu.Unlock()
	var folders []string
	listed := map[string]bool{}
	for _, unit := range units {
		known := e.reach.units[unit]
		for _, set := range []*stamp.Set{known.inputs, known.reads} {
			if set == nil {
				continue
			}
			for _, path := range set.Paths() {
				dir := filepath.Dir(path)
				// Outside the project, most inputs are configs that were looked for and are not there.
				if !listed[dir] && !isInstalled(path) && (discovery.Within(known.project.Dir, dir) ||
					(set == known.reads || e.options.Toolchains[known.project.Language].IsSource(path)) && isFile(path)) {
					listed[dir] = true
					folders = append(folders, dir)
				}
			}
		}
	}
	return folders
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
