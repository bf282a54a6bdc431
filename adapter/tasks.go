package adapter

import (
	"context"
	"sync"
)

// tasks owns the work that overlaps the reading of messages: slow requests and background goroutines.
type tasks struct {
	ctx    context.Context
	cancel context.CancelFunc
	// mu keeps a task from entering while stop begins to wait.
	mu      sync.Mutex
	running sync.WaitGroup
}

func newTasks(ctx context.Context) *tasks {
	t := &tasks{}
	t.ctx, t.cancel = context.WithCancel(ctx)
	return t
}

// enter counts the caller as a task until it calls leave. It reports false once the tasks are stopped.
func (t *tasks) enter() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ctx.Err() != nil {
		return false
	}
	t.running.Add(1)
	return true
}

func (t *tasks) leave() {
	t.running.Done()
}

func (t *tasks) start(work func(context.Context)) {
	if t.enter() {
		go func() {
			defer t.leave()
			work(t.ctx)
		}()
	}
}

// stop cancels every task and waits for them.
func (t *tasks) stop() {
	t.mu.Lock()
	t.cancel()
	t.mu.Unlock()
	t.running.Wait()
}
