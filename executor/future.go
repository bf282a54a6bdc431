package executor

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"footlight/executor/task"
)

var errClosed = errors.New("the executor is closed")

// future is the result of a task, for all who wait for it.
type future[T any] struct {
	done  chan struct{}
	value T
	err   error
}

func startFuture[T any](tasks *task.Group, work func(context.Context) (T, error)) *future[T] {
	f := &future[T]{done: make(chan struct{})}
	started := tasks.Start(func(ctx context.Context) {
		defer close(f.done)
		defer func() {
			if fault := recover(); fault != nil {
				f.err = panicError(fault)
			}
		}()
		f.value, f.err = work(ctx)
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
