// Package continuous reruns the tests that each save can affect, for the editor and the terminal alike.
package continuous

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"footlight/discovery/tree"
	"footlight/executor"
)

// Loop turns saves into runs, one at a time. A newer save supersedes the run under way.
type Loop struct {
	executor *executor.Executor
	tree     *tree.Tree
	run      Run
	wake     chan struct{}

	mu        sync.Mutex
	selection tree.Selection
	saved     []string
	// judged is what the saved files affect, if the caller has found that for all of them.
	judged *[]tree.ID
	// asked is a run that the user wants at once.
	asked *tree.Selection
}

// Run runs a selection to its end, or until the context is cancelled.
type Run func(context.Context, tree.Selection)

// New returns a loop that watches over a selection once it is served.
func New(e *executor.Executor, t *tree.Tree, selection tree.Selection, run Run) *Loop {
	return &Loop{executor: e, tree: t, run: run, selection: selection, wake: make(chan struct{}, 1)}
}

// Saved tells the loop of changed files, after the tree has taken them in.
func (l *Loop) Saved(paths []string) {
	l.update(func() { l.saved, l.judged = append(l.saved, paths...), nil })
}

// Judged is Saved for a caller that has just asked the executor which units the files affect.
func (l *Loop) Judged(paths []string, affected []tree.ID) {
	l.update(func() {
		if l.judged = nil; len(l.saved) == 0 {
			l.judged = &affected
		}
		l.saved = append(l.saved, paths...)
	})
}

// Select changes what later saves rerun.
func (l *Loop) Select(selection tree.Selection) {
	l.update(func() { l.selection = selection })
}

// Start has a selection run at once, in place of the run under way.
func (l *Loop) Start(selection tree.Selection) {
	l.update(func() { l.asked = &selection })
}

func (l *Loop) update(change func()) {
	l.mu.Lock()
	change()
	l.mu.Unlock()
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// Serve runs the loop until the context ends, and the last run with it.
func (l *Loop) Serve(ctx context.Context) {
	l.mu.Lock()
	learns, watched := l.asked == nil, l.selection
	l.mu.Unlock()
	if learns {
		l.executor.Learn(ctx, l.tree, watched)
	}
	var current *task
	defer func() { current.stop() }()
	// undecided are saves that wait for the end of the run under way, which will show what its tests read.
	var undecided []string
	for {
		select {
		case <-ctx.Done():
			return
		case <-current.ended():
			current = nil
		case <-l.wake:
		}
		l.mu.Lock()
		saved, judged, asked, watched := l.saved, l.judged, l.asked, l.selection
		l.saved, l.judged, l.asked = nil, nil, nil
		l.mu.Unlock()
		undecided = union(undecided, saved)

		if asked != nil {
			current.stop()
			current = l.start(ctx, *asked)
			continue
		}
		if len(undecided) == 0 || current != nil && !l.executor.Disturbs(l.tree, saved) {
			continue
		}
		var affected []tree.ID
		if judged != nil && len(undecided) == len(saved) {
			affected = *judged
		} else {
			affected = l.executor.Affected(l.tree, undecided)
		}
		next, found := watched.Within(l.tree, affected)
		if found {
			if current.stop() {
				// What a superseded run had not finished has still to be run.
				next, _ = watched.Within(l.tree, union(affected, l.executor.Unfinished(current.units, current.began)))
			}
			current = l.start(ctx, next)
		}
		if found || current == nil {
			undecided = nil
		}
	}
}

type task struct {
	units  []tree.ID
	began  time.Time
	cancel context.CancelFunc
	done   chan struct{}
	// whole is set if the run came to its own end.
	whole atomic.Bool
}

func (l *Loop) start(ctx context.Context, selection tree.Selection) *task {
	ctx, cancel := context.WithCancel(ctx)
	t := &task{units: unitsOf(l.tree, selection), began: time.Now(), cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(t.done)
		defer cancel()
		l.run(ctx, selection)
		t.whole.Store(ctx.Err() == nil)
	}()
	return t
}

// ended is never ready for a nil task.
func (t *task) ended() <-chan struct{} {
	if t == nil {
		return nil
	}
	return t.done
}

// stop reports whether it cut the task short.
func (t *task) stop() bool {
	if t == nil {
		return false
	}
	t.cancel()
	<-t.done
	return !t.whole.Load()
}

func unitsOf(t *tree.Tree, selection tree.Selection) []tree.ID {
	var units []tree.ID
	whole := len(selection.Include) == 0
	for _, id := range selection.Include {
		lineage := t.Lineage(id)
		if i := slices.IndexFunc(lineage, func(n tree.Node) bool { return n.Unit != nil }); i >= 0 {
			units = append(units, lineage[i].ID)
		} else {
			whole = true
		}
	}
	if whole {
		for _, unit := range t.Units() {
			units = append(units, unit.ID)
		}
	}
	return units
}

func union[T cmp.Ordered](a, b []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
