// Package browserapi does for "vitest/browser" what a page cannot: trusted input, pictures and files.
// testpage/src/vitest/browser finds the elements, and follows Vitest's rules.
package browserapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"footlight/executor"
	"footlight/executor/browser"
	"footlight/executor/script/vite"
)

// Kind is that of the service's messages.
const Kind = "browser"

// Service answers them.
type Service struct {
	// Vite runs the commands of a project's config.
	Vite *vite.Servers
	// turns has a channel for each attempt, which whoever acts on its page fills.
	turns sync.Map
}

type devToolsCommand struct {
	Method string
	Params json.RawMessage
}

// Answer does one operation.
func (s *Service) Answer(ctx context.Context, call executor.Call) (any, error) {
	var request struct{ Op string }
	if err := call.Decode(&request); err != nil {
		return nil, err
	}
	tab := call.Attempt.Page.Tab()
	switch request.Op {
	case "act":
		return with(call, func(a action) (any, error) { return s.act(ctx, call.Attempt, a) })
	case "prepareFrames":
		return nil, prepareFrames(ctx, call.Attempt.Page)
	case "viewport":
		return with(call, func(size struct{ Width, Height int }) (any, error) {
			if err := tab.SetViewport(ctx, size.Width, size.Height); err != nil {
				return nil, err
			}
			return nil, awaitPaint(ctx, tab) // which brings the page its resize event
		})
	case "paint":
		return nil, awaitPaint(ctx, tab)
	case "capture":
		return with(call, func(shot browser.Shot) (any, error) { return tab.Capture(ctx, shot) })
	case "compare":
		return with(call, compare)
	case "file":
		return with(call, func(f fileRequest) (any, error) { return f.do(call) })
	case "baselines":
		return map[string]bool{"writable": call.Attempt.Baselines.Writable(), "updating": call.Attempt.Baselines.Updating()}, nil
	case "command":
		return with(call, func(c vite.Command) (any, error) {
			value, err := s.Vite.Command(ctx, call.Attempt.Job.Project.Page.Vite, c, func(text string) { call.Attempt.Output(call.Node.ID, text) })
			return struct {
				Value json.RawMessage `json:"value,omitempty"`
			}{value}, err
		})
	case "devtools":
		return with(call, func(c devToolsCommand) (any, error) { return tab.Command(ctx, c.Method, c.Params) })
	}
	return nil, fmt.Errorf("the page asked for the unknown browser operation %q", request.Op)
}

// Release forgets the attempt.
func (s *Service) Release(attempt *executor.Attempt) { s.turns.Delete(attempt) }

func with[Body, Reply any](call executor.Call, do func(Body) (Reply, error)) (any, error) {
	var body Body
	if err := call.Decode(&body); err != nil {
		return nil, err
	}
	return do(body)
}

// awaitTurn keeps a page's actions apart, since it has one mouse and one keyboard.
func (s *Service) awaitTurn(ctx context.Context, attempt *executor.Attempt) (done func(), err error) {
	stored, _ := s.turns.LoadOrStore(attempt, make(chan struct{}, 1))
	turn := stored.(chan struct{})
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, errors.New("an earlier action has not ended")
	}
}

func awaitPaint(ctx context.Context, tab *browser.Tab) error {
	frames, err := tab.Frames(ctx)
	if err != nil {
		return err
	}
	return frames[0].AwaitPaint(ctx)
}
