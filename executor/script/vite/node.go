package vite

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"footlight/discovery/project"
	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/executor/rpc"
	"footlight/results"
)

// teardownLimit is Vitest's own default.
const teardownLimit = 10 * time.Second

// SetUp runs a project's globalSetup. Runs that overlap take turns, since a setup may hold a port or a file.
func (s *Servers) SetUp(ctx context.Context, settings *project.Vite, log rpc.Log) (executor.Preparation, error) {
	if len(settings.GlobalSetup) == 0 {
		return executor.Preparation{}, nil
	}
	server, err := s.hold(settings)
	if err != nil {
		return executor.Preparation{}, err
	}
	select {
	case server.setup <- struct{}{}:
	case <-ctx.Done():
		s.letGo(server)
		return executor.Preparation{}, context.Cause(ctx)
	}
	undo := func() error {
		defer s.letGo(server)
		defer func() { <-server.setup }()
		ctx, cancel := context.WithTimeoutCause(context.WithoutCancel(ctx), teardownLimit, fmt.Errorf("it did not end within %s", teardownLimit))
		defer cancel()
		result, err := server.run(ctx, log, "tearDown", struct{}{})
		return result.problem("the teardown of globalSetup", err)
	}
	result, err := server.run(ctx, log, "setUp", map[string]any{"files": settings.GlobalSetup})
	return executor.Preparation{Values: result.Value, Undo: undo}, result.problem("globalSetup", err)
}

func (o outcome) problem(what string, err error) error {
	if err != nil {
		return fmt.Errorf("running %s: %w", what, err)
	}
	if o.Failure == nil {
		return nil
	}
	place := tree.Location{Path: o.Failure.File, Line: o.Failure.Line, Column: o.Failure.Column}
	return &executor.BuildError{Failures: []results.Failure{{Message: what + " failed: " + o.Failure.Message, Location: place}}}
}

// Command is a test's call of one of the config's browser.commands.
type Command struct {
	Name     string            `json:"name"`
	TestPath string            `json:"testPath"`
	Args     []json.RawMessage `json:"args"`
}

// Command runs one in Node, and returns its value, which is empty for undefined. What it prints goes to the log.
func (s *Servers) Command(ctx context.Context, settings *project.Vite, command Command, log rpc.Log) (json.RawMessage, error) {
	server, err := s.hold(settings)
	if err != nil {
		return nil, err
	}
	defer s.letGo(server)
	result, err := server.run(ctx, log, "command", command)
	if err == nil && result.Failure != nil {
		err = errors.New(result.Failure.Message)
	}
	return result.Value, err
}
