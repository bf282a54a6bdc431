package adapter

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"

	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/results"
)

const (
	methodWarm   = "footlight/warm"
	methodRun    = "footlight/run"
	methodEvents = "footlight/events"
)

type warmParams struct {
	Include []tree.ID `json:"include"`
}

type runParams struct {
	Run     string    `json:"run"`
	Include []tree.ID `json:"include"`
	Exclude []tree.ID `json:"exclude"`
	Mode    string    `json:"mode"`
}

type runResult struct {
	Counts results.Counts `json:"counts"`
}

func (s *server) warm(params warmParams) error {
	if !s.trusted.Load() {
		return nil
	}
	s.background("Preparing a run", func(ctx context.Context) error {
		if err := s.ready(ctx); err != nil {
			return err
		}
		s.Executor.Warm(s.workspace.Tree(), params.Include)
		return nil
	})
	return nil
}

func (s *server) run(ctx context.Context, params runParams) (any, error) {
	if err := checkMode(params.Mode); err != nil {
		return nil, err
	}
	selection := tree.Selection{Include: params.Include, Exclude: params.Exclude}
	// A run that is cancelled this early still goes to the executor, which aborts its tests and ends it.
	if err := s.prepare(ctx, &selection); err != nil && ctx.Err() == nil {
		return nil, err
	}

	defer s.out.flush()
	tests := s.workspace.Tree()
	summary, err := s.Executor.Run(ctx, tests, executor.Request{Selection: selection}, func(event results.Event) {
		s.diagnostics.observe(tests, event)
		s.out.event(params.Run, event)
	})
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	if summary.Counts == nil {
		summary.Counts = results.Counts{}
	}
	return extension{runResult{summary.Counts}}, nil
}

func checkMode(mode string) error {
	switch mode {
	case "", "run":
		return nil
	case "coverage", "debug", "show":
		return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "this version of Footlight does not support the mode %q", mode)
	}
	return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "unknown mode %q", mode)
}

// follow replaces the id of a config that was unresolved with those of the projects that have come from it.
func follow(ids []tree.ID, was tree.Node, projects []tree.Node) []tree.ID {
	var heirs []tree.ID
	for _, node := range projects {
		if node.Path == was.Path && strings.HasPrefix(node.Key, was.Key) {
			heirs = append(heirs, node.ID)
		}
	}
	if at := slices.Index(ids, was.ID); at >= 0 && len(heirs) > 0 {
		return slices.Concat(ids[:at], heirs, ids[at+1:])
	}
	return ids
}

// prepare trusts the workspace, as the user has asked to run its code, and brings the selection up to date.
func (s *server) prepare(ctx context.Context, selection *tree.Selection) error {
	unresolved := slices.DeleteFunc(s.workspace.Tree().Children(tree.Root), func(node tree.Node) bool { return !node.Unresolved })
	s.trusted.Store(true)
	if err := s.ready(ctx); err != nil {
		return err
	}
	if err := s.workspace.Refresh(ctx, selection.Include); err != nil {
		return err
	}
	projects := s.workspace.Tree().Children(tree.Root)
	for _, was := range unresolved {
		selection.Include, selection.Exclude = follow(selection.Include, was, projects), follow(selection.Exclude, was, projects)
	}
	for _, id := range slices.Concat(selection.Include, selection.Exclude) {
		if _, ok := s.workspace.Tree().Node(id); !ok {
			return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "no test has the id %q: it may have been renamed or deleted", id)
		}
	}
	return nil
}
