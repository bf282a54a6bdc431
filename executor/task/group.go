// Package task gives background work an owner that ends it.
package task

import (
	"context"
	"sync"
)

// Group is work that is cancelled and waited for as one. Unlike a WaitGroup, it may be joined while it stops.
type Group struct {
	ctx    context.Context
	cancel context.CancelFunc
	// mu keeps a task from entering while Stop begins to wait.
	mu      sync.Mutex
	running sync.WaitGroup
}

// NewGroup returns a group that takes tasks until it is stopped or the context ends.
func NewGroup(ctx context.Context) *Group {
	g := &Group{}
	g.ctx, g.cancel = context.WithCancel(ctx)
	return g
}

// Context ends when the group stops.
func (g *Group) Context() context.Context { return g.ctx }

// Enter counts the caller as a task until it calls Leave. It reports false once the group is stopped.
func (g *Group) Enter() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.ctx.Err() != nil {
		return false
	}
	g.running.Add(1)
	return true
}

// Leave ends what Enter began.
func (g *Group) Leave() { g.running.Done() }

// Start does work in a goroutine. It reports false, and runs nothing, once the group is stopped.
func (g *Group) Start(work func(context.Context)) bool {
	if !g.Enter() {
		return false
	}
	go func() {
		defer g.Leave()
		work(g.ctx)
	}()
	return true
}

// Stop cancels every task and waits for them.
func (g *Group) Stop() {
	g.mu.Lock()
	g.cancel()
	g.mu.Unlock()
	g.running.Wait()
}
