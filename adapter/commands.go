package adapter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"footlight/discovery/tree"
	"footlight/executor"
)

const (
	commandRun       = "footlight.run"
	commandRunAt     = "footlight.runAt"
	commandRunFile   = "footlight.runFile"
	commandRunFailed = "footlight.runFailed"
	commandRunLast   = "footlight.runLast"
	commandShow      = "footlight.show"
	commandCancel    = "footlight.cancel"
	commandWatch     = "footlight.watch"
	commandAccept    = "footlight.accept"
	commandReject    = "footlight.reject"
	commandRecord    = "footlight.record"
)

type arguments []protocol.LSPAny

// commands has what starts each command. None waits, and its error is about its arguments.
func (s *server) commands() map[string]func(arguments) error {
	return map[string]func(arguments) error{
		commandRun:       func(args arguments) error { return s.runIDs(args, nil) },
		commandShow:      func(args arguments) error { return s.runIDs(args, &executor.Inspection{Show: true}) },
		commandRunAt:     s.runAt,
		commandRunFile:   s.runFile,
		commandRunFailed: s.runFailed,
		commandRunLast:   s.runLast,
		commandCancel:    func(arguments) error { s.commanded.cancelAll(); return nil },
		commandWatch:     s.toggleWatch,
		commandAccept:    s.accept,
		commandReject:    s.reject,
		commandRecord:    s.record,
	}
}

func (s *server) commandNames() []string {
	return slices.Sorted(maps.Keys(s.commands()))
}

func (s *server) executeCommand(_ context.Context, params protocol.ExecuteCommandParams) (any, error) {
	start, ok := s.commands()[params.Command]
	if !ok {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "unknown command %q", params.Command)
	}
	if err := start(params.Arguments); err != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s: %v", params.Command, err)
	}
	return nil, nil
}

func (args arguments) read(usage string, targets ...any) error {
	if len(args) != len(targets) {
		return fmt.Errorf("it takes %s", usage)
	}
	for i, arg := range args {
		if err := json.Unmarshal(arg, targets[i]); err != nil {
			return fmt.Errorf("it takes %s: %w", usage, err)
		}
	}
	return nil
}

// choice finds the nodes to run, once the tree is ready. None is everything.
type choice func() ([]tree.ID, error)

// launch starts a run that footlight.runLast can repeat.
func (s *server) launch(choose choice, inspection *executor.Inspection) {
	s.trusted.Store(true)
	s.commanded.start(s.tasks, func(ctx context.Context, token string) {
		s.attend(ctx, token, func() (order, error) {
			o := order{exact: true}
			err := s.ready(ctx)
			if err == nil {
				o.Inspection = inspection
				o.Include, err = choose()
			}
			if err == nil {
				s.last.Store(&o.Request)
			}
			return o, err
		})
	})
}

func readIDs[ID ~string](args arguments) ([]ID, error) {
	ids, targets := make([]ID, len(args)), make([]any, len(args))
	for i := range ids {
		targets[i] = &ids[i]
	}
	return ids, args.read("ids", targets...)
}

func (s *server) runIDs(args arguments, inspection *executor.Inspection) error {
	ids, err := readIDs[tree.ID](args)
	if err != nil {
		return err
	}
	if inspection != nil && len(ids) == 0 {
		return errors.New("it takes an id")
	}
	s.launch(func() ([]tree.ID, error) { return ids, nil }, inspection)
	return nil
}

func (s *server) runAt(args arguments) error {
	var document string
	var line uint32
	if err := args.read("a URI and a line", &document, &line); err != nil {
		return err
	}
	return s.launchIn(document, func(path string) ([]tree.ID, error) {
		if here := around(s.spots(path), int(line)+1); len(here) > 0 {
			return here[0].ids, nil
		}
		return nil, fmt.Errorf("no test is at line %d of %s", line+1, filepath.Base(path))
	})
}

func (s *server) runFile(args arguments) error {
	var document string
	if err := args.read("a URI", &document); err != nil {
		return err
	}
	return s.launchIn(document, func(path string) ([]tree.ID, error) {
		if ids := outermost(s.workspace.Tree(), path); len(ids) > 0 {
			return ids, nil
		}
		return nil, fmt.Errorf("%s has no tests for a browser", filepath.Base(path))
	})
}

func (s *server) launchIn(document string, choose func(path string) ([]tree.ID, error)) error {
	parsed, err := parseFileURI(document)
	if err != nil {
		return err
	}
	path, _ := s.pathOf(parsed)
	s.launch(func() ([]tree.ID, error) { return choose(path) }, nil)
	return nil
}

func parseFileURI(document string) (uri.URI, error) {
	parsed, err := uri.Parse(document)
	if err != nil || !parsed.IsFile() {
		return "", fmt.Errorf("%q is not the URI of a file", document)
	}
	return parsed, nil
}

func (s *server) runFailed(arguments) error {
	s.launch(func() ([]tree.ID, error) {
		if ids := s.failedTests(); len(ids) > 0 {
			return ids, nil
		}
		return nil, errors.New("no test has failed")
	}, nil)
	return nil
}

// failedTests leaves out the nodes that are gone, and the tests that only failed with a child.
func (s *server) failedTests() []tree.ID {
	ids, parents := s.existing(s.board.failures()), map[tree.ID]bool{}
	for _, id := range ids {
		node, _ := s.workspace.Tree().Node(id)
		parents[node.Parent] = true
	}
	return slices.DeleteFunc(ids, func(id tree.ID) bool {
		v, _ := s.board.last(id)
		return parents[id] && len(v.Failures) == 0
	})
}

func (s *server) existing(ids []tree.ID) []tree.ID {
	return slices.DeleteFunc(slices.Clone(ids), func(id tree.ID) bool {
		_, ok := s.workspace.Tree().Node(id)
		return !ok
	})
}

func (s *server) runLast(arguments) error {
	last := s.last.Load()
	if last == nil {
		s.show(protocol.MessageTypeWarning, "No tests have been run yet.")
		return nil
	}
	s.launch(func() ([]tree.ID, error) {
		ids := s.existing(last.Include)
		if len(ids) == 0 && len(last.Include) > 0 {
			return nil, errors.New("those of the last run have been renamed or deleted")
		}
		return ids, nil
	}, last.Inspection)
	return nil
}

func (s *server) toggleWatch(arguments) error {
	if s.stopWatch != nil {
		s.stopWatch()
		s.stopWatch = nil
		s.show(protocol.MessageTypeInfo, "Stopped watching.")
		return nil
	}
	var ctx context.Context
	ctx, s.stopWatch = context.WithCancel(s.tasks.Context())
	s.background("Watching the tests", func(context.Context) error {
		return s.watch(ctx, tree.Selection{}, func(ctx context.Context, selection tree.Selection) {
			ctx, token, done := s.commanded.enter(ctx)
			defer done()
			s.attend(ctx, token, func() (order, error) {
				return order{Request: executor.Request{Selection: selection}, rerun: true}, nil
			})
		})
	})
	s.show(protocol.MessageTypeInfo, "Watching: each save reruns the tests that it affects.")
	return nil
}
