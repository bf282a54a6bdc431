package executor

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/stamp"
	"footlight/discovery/tree"
	"footlight/results"
)

// ownWriteTime is for how long after a test has written a file a change of it is put down to that test.
const ownWriteTime = time.Second

// reach is what each unit's tests depend on.
type reach struct {
	mu      sync.Mutex
	units   map[tree.ID]dependencies
	written map[string]time.Time
}

type dependencies struct {
	project *project.Project
	// inputs are those of the unit's build. reads are the files that its tests have read, and nil if they have not run.
	inputs, reads *stamp.Set
}

func newReach() *reach {
	return &reach{units: map[tree.ID]dependencies{}, written: map[string]time.Time{}}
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
		r.units[unit.ID] = dependencies{job.Project, inputs, reads}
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
	r.written[path] = time.Now()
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
						e.reach.units[unit.ID] = dependencies{project: job.Project, inputs: inputs}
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

// Affected returns the units whose results a change of the paths can alter. In doubt, it counts a unit in.
func (e *Executor) Affected(t *tree.Tree, paths []string) []tree.ID {
	e.reach.mu.Lock()
	defer e.reach.mu.Unlock()
	for path, at := range e.reach.written {
		if time.Since(at) > ownWriteTime {
			delete(e.reach.written, path)
		}
	}
	units := t.Units()
	var changes []change
	for _, path := range paths {
		if _, own := e.reach.written[path]; !own {
			changes = append(changes, e.changeOf(path, units))
		}
	}
	var affected []tree.ID
	for _, unit := range units {
		if slices.ContainsFunc(changes, func(c change) bool { return c.affects(unit.Unit.Project, e.reach.units[unit.ID]) }) {
			affected = append(affected, unit.ID)
		}
	}
	return affected
}

// change is one changed path, and what is known of it apart from any one unit.
type change struct {
	path string
	gone bool
	// code is set for a source file that some build takes in, and inert for a file that tests have no use for.
	code, inert bool
}

func (e *Executor) changeOf(path string, units []tree.Node) change {
	_, err := os.Stat(path)
	return change{path: path, gone: err != nil, inert: isInert(path), code: slices.ContainsFunc(units, func(unit tree.Node) bool {
		known := e.reach.units[unit.ID]
		return (unit.Unit.Path == path || known.inputs != nil && known.inputs.Has(path)) && e.options.Toolchains[unit.Unit.Project.Language].IsSource(path)
	})}
}

func (c change) affects(settings *project.Project, known dependencies) bool {
	dir := filepath.Dir(c.path)
	// A config or a lock file may be above the project.
	nearby := discovery.Within(settings.Dir, c.path) || discovery.Within(dir, settings.Dir)
	switch {
	case known.project != settings:
		return nearby && !c.inert || c.code
	case known.reads == nil:
		return known.inputs.Has(c.path) || known.inputs.Changed(dir) && !c.inert || nearby && !c.inert && !c.code
	}
	touches := func(set *stamp.Set) bool {
		// A folder that was moved or removed is reported by its own path alone.
		return set.Changed(c.path) || set.Changed(dir) && !c.inert || c.gone && set.HasBelow(c.path)
	}
	return touches(known.inputs) || touches(known.reads) || known.reads.Changed(dir)
}

// isInert reports whether a file is prose, or an editor's or git's own, and not among fixtures.
func isInert(path string) bool {
	name, slashed := strings.ToLower(filepath.Base(path)), filepath.ToSlash(path)
	if strings.Contains(slashed, "/testdata/") || strings.Contains(slashed, "fixtures") {
		return false
	}
	return slices.ContainsFunc([]string{"readme*", "license*", "changelog*", "*.md", "*~", "*.sw?", "*.tmp", "4913", ".#*", ".git*", ".ds_store"},
		func(pattern string) bool { matches, _ := filepath.Match(pattern, name); return matches })
}
