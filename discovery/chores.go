package discovery

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"footlight/discovery/tree"
)

// chores are the slow work that passes have asked for. It is done between turns, so that edits do not wait for it.
type chores struct {
	// worker is the lock of whoever does slow work. It is taken before a turn, never during one.
	worker chan struct{}
	added  chan struct{}

	mu sync.Mutex
	// queue holds each chore until it is done.
	queue []*chore
	// worked is set from the end of slow work, which may have changed anything, until a pass begins.
	worked bool
}

type chore struct{ work func(context.Context) }

func newChores() *chores {
	return &chores{worker: make(chan struct{}, 1), added: make(chan struct{}, 1)}
}

func (c *chores) add(work func(context.Context)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queue = append(c.queue, &chore{work})
	signal(c.added)
}

func (c *chores) idle() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.queue) == 0
}

// takenIn reports whether all chores are done, and a pass has seen what came of them.
func (c *chores) takenIn() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.queue) == 0 && !c.worked
}

func (c *chores) setWorked(worked bool) (was bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	was, c.worked = c.worked, worked
	return was
}

// retry asks again for the failed work of some projects, or with none of all.
func (w *Workspace) retry(include []tree.ID) {
	for id, work := range w.last.retries {
		if len(include) == 0 || slices.Contains(include, id) {
			w.chores.add(work)
		}
	}
}

func (c *chores) do(ctx context.Context) {
	c.mu.Lock()
	due := slices.Clone(c.queue)
	c.mu.Unlock()
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, next := range due {
		group.Go(func() error {
			next.work(ctx)
			c.mu.Lock()
			defer c.mu.Unlock()
			c.worked = true
			if ctx.Err() == nil {
				c.queue = slices.DeleteFunc(c.queue, func(queued *chore) bool { return queued == next })
			}
			signal(c.added)
			return nil
		})
	}
	_ = group.Wait()
}

// settle returns when no chore is left, and the tree has what came of them.
func (w *Workspace) settle(ctx context.Context, wait bool) error {
	if w.chores.takenIn() {
		return nil
	}
	return w.work(ctx, func() error {
		for !w.chores.idle() {
			w.chores.do(ctx)
			if err := w.takeInWork(ctx, wait); err != nil {
				return err
			}
		}
		return nil
	})
}

func (w *Workspace) work(ctx context.Context, do func() error) error {
	if err := acquire(ctx, w.chores.worker); err != nil {
		return err
	}
	defer func() { <-w.chores.worker }()
	return do()
}

// takeInWork makes the pass that follows slow work. If the context has ended, it is left to the next update.
func (w *Workspace) takeInWork(ctx context.Context, wait bool) error {
	w.chores.setWorked(true)
	if ctx.Err() != nil {
		signal(w.edited)
		return ctx.Err()
	}
	return w.update(ctx, wait, nil)
}

// doChores does the chores that nobody is waiting for.
func (w *Workspace) doChores(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.chores.added:
			w.warnIfStale(ctx, w.settle(ctx, false))
		}
	}
}

func (w *Workspace) warnIfStale(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		w.notify(fmt.Sprintf("The list of tests may be out of date: %v", err))
	}
}
