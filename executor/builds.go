package executor

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"footlight/discovery/project"
	"footlight/discovery/stamp"
	"footlight/discovery/tree"
	"footlight/executor/task"
)

const (
	// keptBytes bounds the programs that are kept between runs.
	keptBytes = 256 << 20
)

// builds makes programs, and keeps them for as long as their inputs stay the same.
type builds struct {
	tasks      *task.Group
	toolchains map[project.Language]Toolchain
	limit      time.Duration

	mu    sync.Mutex
	kept  map[tree.ID]*build
	clock int
}

type build struct {
	job     Job
	program *future[Program]
	// inputs has, from the start, those of the last build, and when the build ends, all of its own.
	inputs *stamp.Set
	// known is the inputs of the last build that succeeded.
	known    []string
	cancel   context.CancelFunc
	waiters  int
	lastUsed int
}

func newBuilds(tasks *task.Group, toolchains map[project.Language]Toolchain, limit time.Duration) *builds {
	return &builds{tasks: tasks, toolchains: toolchains, limit: limit, kept: map[tree.ID]*build{}}
}

// get returns the job's program, as its inputs are on disk now.
// The stamps are those of its inputs, if the job is kept.
func (b *builds) get(ctx context.Context, job Job) (Program, *stamp.Set, error) {
	if !job.Kept {
		program, err := b.make(ctx, job)
		return program, nil, err
	}
	current, own := b.join(job, nil)
	for {
		wasFinished := current.program.finished()
		var program Program
		var err error
		// A build that began before this call serves only if nothing has changed since it began.
		if own || current.inputs.Fresh() {
			program, err = current.program.wait(ctx)
			if own || ctx.Err() != nil || err == nil && (wasFinished || current.inputs.Fresh()) {
				b.leave(current)
				return program, current.inputs, err
			}
		}
		b.leave(current)
		current, own = b.join(job, current)
	}
}

// join returns the job's build, and whether it began within this call. It replaces the stale one.
func (b *builds) join(job Job, stale *build) (current *build, own bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	key := job.ID
	current = b.kept[key]
	if own = current == nil || current == stale || !current.job.same(job); own {
		current = b.start(job, current)
		b.kept[key] = current
	}
	b.clock++
	current.waiters++
	current.lastUsed = b.clock
	return current, own
}

// leave ends a build that nobody waits for any more.
func (b *builds) leave(current *build) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if current.waiters--; current.waiters == 0 {
		current.cancel()
	}
}

func (b *builds) start(job Job, last *build) *build {
	next := &build{job: job}
	if last != nil {
		next.known = last.known
	}
	began, early := job.batch.began(job)
	if next.inputs = stamp.New(); !early {
		next.inputs.Add(next.known...)
	}
	ctx, cancel := context.WithCancel(b.tasks.Context())
	next.cancel = cancel
	next.program = startFuture(b.tasks, func(context.Context) (Program, error) {
		program, err := b.make(ctx, job)
		if err != nil {
			return nil, err
		}
		if next.inputs.AddRead(began, program.Inputs()...); program.Inputs() == nil {
			next.inputs.Doubt()
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		next.known = program.Inputs()
		b.evict(keptBytes - program.Size())
		return program, nil
	})
	return next
}

func (b *builds) make(ctx context.Context, job Job) (Program, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, b.limit, fmt.Errorf("the build did not end within its limit of %s", b.limit))
	defer cancel()
	program, err := job.batch.take(ctx, job)
	if program == nil && err == nil {
		program, err = b.toolchains[job.Project.Language].Build(ctx, job)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return program, err
}

// evict drops the programs that were used longest ago, until the rest fit the room.
func (b *builds) evict(room int) {
	var built []*build
	for _, kept := range b.kept {
		if kept.program.finished() && kept.program.err == nil {
			built = append(built, kept)
			room -= kept.program.value.Size()
		}
	}
	if room >= 0 {
		return
	}
	slices.SortFunc(built, func(a, b *build) int { return a.lastUsed - b.lastUsed })
	for ; room < 0 && len(built) > 0; built = built[1:] {
		delete(b.kept, built[0].job.ID)
		room += built[0].program.value.Size()
	}
}

func (b *builds) clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	clear(b.kept)
}

// isInput reports whether the job's last build read the path.
func (b *builds) isInput(job Job, path string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	kept := b.kept[job.ID]
	return kept != nil && kept.inputs.Has(path)
}

func (j Job) same(other Job) bool {
	return j.Project == other.Project && j.Coverage == other.Coverage &&
		slices.EqualFunc(j.InPage, other.InPage, func(a, b tree.Node) bool { return *a.Unit == *b.Unit })
}
