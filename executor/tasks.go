package executor

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
)

// tasks owns the executor's background goroutines.
type tasks struct {
	mu     sync.Mutex
	ctx    context.Context //nolint:containedctx // the lifetime of the executor
	cancel context.CancelFunc
	group  sync.WaitGroup
}

var errClosed = errors.New("the executor is closed")

func newTasks() *tasks {
	t := &tasks{}
	t.ctx, t.cancel = context.WithCancel(context.Background())
	return t
}

// start reports false, and runs nothing, after stop.
func (t *tasks) start(task func(context.Context)) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ctx.Err() != nil {
		return false
	}
	t.group.Go(func() { task(t.ctx) })
	return true
}

func (t *tasks) stop() {
	t.mu.Lock()
	t.cancel()
	t.mu.Unlock()
	t.group.Wait()
}

// future is the result of a task, for all who wait for it.
type future[T any] struct {
	done  chan struct{}
	value T
	err   error
}

func startFuture[T any](t *tasks, task func(context.Context) (T, error)) *future[T] {
	f := &future[T]{done: make(chan struct{})}
	started := t.start(func(ctx context.Context) {
		defer close(f.done)
		defer func() {
			if fault := recover(); fault != nil {
				f.err = panicError(fault)
			}
		}()
		f.value, f.err = task(ctx)
	})
	if !started {
		f.err = errClosed
		close(f.done)
	}
	return f
}

func panicError(fault any) error {
	return fmt.Errorf("internal error in Footlight: %v\n%s", fault, debug.Stack())
}

// wait gives up when the context ends. The task goes on.
func (f *future[T]) wait(ctx context.Context) (T, error) {
	select {
	case <-f.done:
		return f.value, f.err
	case <-ctx.Done():
		return *new(T), context.Cause(ctx)
	}
}

func (f *future[T]) finished() bool {
	select {
	case <-f.done:
		return true
	default:
		return false
	}
}
