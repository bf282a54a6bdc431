// Package continuous reruns the tests that each save can affect, for the editor and the terminal alike.
package continuous

import (
	"context"
	"slices"
	"sync"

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
	l.update(func() { l.saved = append(l.saved, paths...) })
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
	for {
		select {
		case <-ctx.Done():
			return
		case <-l.wake:
		}
		l.mu.Lock()
		saved, asked, watched := l.saved, l.asked, l.selection
		l.saved, l.asked = nil, nil
		l.mu.Unlock()

		affected := l.executor.Affected(l.tree, saved)
		next, found := watched.Within(l.tree, affected)
		switch {
		case asked != nil:
			current.stop()
			// Saves that came with the request may matter to tests outside it, so they wait for its end.
			current = l.start(ctx, *asked, saved)
		case found:
			// What a superseded run was for has still to be run.
			if current.stop() {
				next, _ = watched.Within(l.tree, union(affected, current.units))
			}
			current = l.start(ctx, next, nil)
		}
	}
}

type task struct {
	units  []tree.ID
	cancel context.CancelFunc
	done   chan struct{}
}

func (l *Loop) start(ctx context.Context, selection tree.Selection, after []string) *task {
	ctx, cancel := context.WithCancel(ctx)
	t := &task{units: unitsOf(l.tree, selection), cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(t.done)
		defer cancel()
		l.run(ctx, selection)
		if len(after) > 0 {
			l.Saved(after)
		}
	}()
	return t
}

// stop reports whether it cut the task short.
func (t *task) stop() bool {
	if t == nil {
		return false
	}
	select {
	case <-t.done:
		return false
	default:
		t.cancel()
		<-t.done
		return true
	}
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

func union(a, b []tree.ID) []tree.ID {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
