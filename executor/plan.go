package executor

import (
	"context"
	"slices"
	"sync"
	"time"

	"footlight/discovery/project"
	"footlight/discovery/tree"
	"footlight/results"
)

// batchSize bounds how long the first job of a batch waits, and into how many pieces shared code is cut.
const batchSize = 128

// plan makes a job of each unit that has to run, or one of all those that share a page.
func (e *Executor) plan(t *tree.Tree, ledger *results.Ledger) []Job {
	var jobs []Job
	shared := map[*project.Project]int{}
	for _, unit := range ledger.Units() {
		if unit.Error != "" {
			continue
		}
		if i, ok := shared[unit.Unit.Project]; ok {
			jobs[i].Units = append(jobs[i].Units, unit)
			continue
		}
		units := []tree.Node{unit}
		job := Job{
			ID: unit.ID, Project: unit.Unit.Project, Units: units, InPage: units,
			Kept: e.options.Resident, Offline: e.options.Offline, TempDir: e.stage.tempDir,
		}
		if page := job.Project.Page; page != nil && page.Shared {
			shared[job.Project] = len(jobs)
			job.InPage = slices.DeleteFunc(t.Children(unit.Parent), func(n tree.Node) bool { return n.Unit == nil || n.Unit.Project != job.Project })
			if len(job.InPage) == 0 {
				job.InPage = units // an edit has just changed the project
			}
			job.ID = job.InPage[0].ID
		}
		jobs = append(jobs, job)
	}
	return jobs
}

// putFirst moves the jobs that hold any of the nodes to the front.
func putFirst(t *tree.Tree, jobs []Job, first []tree.ID) []Job {
	holds := map[tree.ID]bool{}
	for _, id := range first {
		for _, node := range t.Lineage(id) {
			holds[node.ID] = true
		}
	}
	var early, late []Job
	for _, job := range jobs {
		if slices.ContainsFunc(job.Units, func(unit tree.Node) bool { return holds[unit.ID] }) {
			early = append(early, job)
		} else {
			late = append(late, job)
		}
	}
	return append(early, late...)
}

// batch is jobs that are built together, when the first of them is needed. Each takes its program once.
type batch struct {
	build   func() *future[[]Program]
	planned time.Time

	mu      sync.Mutex
	untaken map[tree.ID]int
}

// batch puts the jobs that need building into batches, where their toolchain gains by it.
func (b *builds) batch(jobs []Job) {
	if len(jobs) == 1 {
		return
	}
	unbuilt := map[*project.Project][]int{}
	for i, job := range jobs {
		if _, ok := b.toolchains[job.Project.Language].(Batcher); ok && !b.isFresh(job) {
			unbuilt[job.Project] = append(unbuilt[job.Project], i)
		}
	}
	for settings, indices := range unbuilt {
		for indices := range slices.Chunk(indices, batchSize) {
			if len(indices) > 1 {
				b.newBatch(b.toolchains[settings.Language].(Batcher), jobs, indices)
			}
		}
	}
}

func (b *builds) newBatch(toolchain Batcher, jobs []Job, indices []int) {
	var members []Job
	together := &batch{planned: time.Now(), untaken: map[tree.ID]int{}}
	for position, i := range indices {
		members = append(members, jobs[i])
		jobs[i].batch, together.untaken[jobs[i].ID] = together, position
	}
	together.build = sync.OnceValue(func() *future[[]Program] {
		return startFuture(b.tasks, func(ctx context.Context) ([]Program, error) { return toolchain.BuildAll(ctx, members), nil })
	})
}

func (b *builds) isFresh(job Job) bool {
	b.mu.Lock()
	kept := b.kept[job.ID]
	b.mu.Unlock()
	return kept != nil && kept.job.same(job) && kept.program.finished() && kept.program.err == nil && kept.inputs.Fresh()
}

// began returns the earliest time at which the job's next build may read its inputs, and whether that is past.
func (b *batch) began(job Job) (time.Time, bool) {
	if b != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		if _, ok := b.untaken[job.ID]; ok {
			return b.planned, true
		}
	}
	return time.Now(), false
}

// take returns the job's program, or nil if the job has to be built by itself.
func (b *batch) take(ctx context.Context, job Job) (Program, error) {
	if b == nil {
		return nil, nil
	}
	b.mu.Lock()
	position, ok := b.untaken[job.ID]
	delete(b.untaken, job.ID)
	b.mu.Unlock()
	if !ok {
		return nil, nil
	}
	programs, err := b.build().wait(ctx)
	if err != nil {
		return nil, err
	}
	program := programs[position]
	programs[position] = nil // so that it can be freed once it has run
	return program, nil
}
