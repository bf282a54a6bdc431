package executor

import (
	"context"
	"encoding/json"
	"sync"

	"footlight/discovery/project"
)

// Preparer is a Toolchain whose projects may have work to do before a run builds their first job, and after its last.
type Preparer interface {
	// Prepare does the first. With an error, none of the project's tests run, and what was begun is still undone.
	Prepare(ctx context.Context, settings *project.Project, log func(text string)) (Preparation, error)
}

// Preparation is what was done for a project. Either field may be nil.
type Preparation struct {
	// Values are for its pages.
	Values json.RawMessage
	Undo   func() error
}

// preparations are those of one run, in the order in which they began.
type preparations struct {
	mu    sync.Mutex
	begun []*preparation
}

type preparation struct {
	first  Job
	result func() (Preparation, error)
}

// prepare waits until the job's project is ready for this run.
func (r *run) prepare(ctx context.Context, job Job) (Preparation, error) {
	preparer, ok := r.options.Toolchains[job.Project.Language].(Preparer)
	if !ok {
		return Preparation{}, nil
	}
	return r.preparations.of(job, func() (Preparation, error) {
		return preparer.Prepare(ctx, job.Project, func(text string) { r.lanes[0].ledger.Output(job.Units[0].ID, text) })
	}).result()
}

func (p *preparations) of(job Job, prepare func() (Preparation, error)) *preparation {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, known := range p.begun {
		if known.first.Project == job.Project {
			return known
		}
	}
	p.begun = append(p.begun, &preparation{job, sync.OnceValues(prepare)})
	return p.begun[len(p.begun)-1]
}

// undoPreparations gives a failure to the project's first unit, since it belongs to no test.
func (r *run) undoPreparations() {
	for _, begun := range r.preparations.begun {
		if done, _ := begun.result(); done.Undo != nil {
			if err := done.Undo(); err != nil {
				r.lanes[0].ledger.Finish(begun.first.Units[0].ID, buildResult(err))
			}
		}
	}
}
