package adapter

// The standard requests by which an editor without an explorer shows tests. Each answers from the tree as it is.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"footlight/discovery/tree"
	"footlight/results/report"
)

// spotsOf returns a document's spots, once the tree has its last edit.
func (s *server) spotsOf(ctx context.Context, document uri.URI) ([]spot, error) {
	path, ok := s.pathOf(document)
	if !ok || s.client.explorer {
		return nil, nil
	}
	if err := s.ready(ctx); err != nil {
		return nil, err
	}
	return s.spots(path), nil
}

// pathOf spells a document's path as the tree does.
func (s *server) pathOf(document uri.URI) (string, bool) {
	path, ok := filePath(document)
	return s.workspace.Spell(path), ok
}

func (s *server) codeLenses(ctx context.Context, params protocol.CodeLensParams) (any, error) {
	spots, err := s.spotsOf(ctx, params.TextDocument.URI)
	lenses := []protocol.CodeLens{}
	if len(spots) > 0 {
		lenses = append(lenses, protocol.CodeLens{Command: command("Run file", commandRunFile, params.TextDocument.URI.String())})
	}
	for _, at := range spots {
		start := toRange(at.Location).Start
		lenses = append(lenses, protocol.CodeLens{
			Range:   protocol.Range{Start: start, End: start},
			Command: command("Run "+string(at.Kind), commandRun, at.ids...),
		})
	}
	return lenses, err
}

func (s *server) codeActions(ctx context.Context, params protocol.CodeActionParams) (any, error) {
	fixes, fixErr := s.objectFixes(ctx, params)
	commands, err := s.commandActions(ctx, params)
	actions := []any{}
	for _, fix := range fixes {
		actions = append(actions, &fix)
	}
	for _, c := range commands {
		actions = append(actions, &c)
	}
	return actions, errors.Join(fixErr, err)
}

// commandActions are plain commands, which every editor can run without resolving them.
func (s *server) commandActions(ctx context.Context, params protocol.CodeActionParams) ([]protocol.Command, error) {
	var actions []protocol.Command
	// A command is of no kind, and an editor that asks for a kind may run what it gets at each save.
	if len(params.Context.Only) > 0 || s.client.explorer {
		return actions, nil
	}
	spots, err := s.spotsOf(ctx, params.TextDocument.URI)
	line := int(params.Range.Start.Line) + 1
	path, _ := s.pathOf(params.TextDocument.URI)
	reviews, reviewErr := s.reviewActions(path, line)
	actions = append(actions, reviews...)
	here := around(spots, line)
	for _, at := range here {
		actions = append(actions, command(fmt.Sprintf("Run %s: %s", at.Kind, oneLine(at.Name)), commandRun, at.ids...))
	}
	unresolved := slices.ContainsFunc(s.workspace.Tree().Children(tree.Root), func(node tree.Node) bool { return node.Unresolved })
	if len(spots) > 0 || unresolved {
		actions = append(actions, command("Run the tests in this file", commandRunFile, params.TextDocument.URI.String()))
	}
	if len(here) > 0 {
		actions = append(actions, command("Show in browser: "+oneLine(here[0].Name), commandShow, here[0].ids...))
	}
	if len(here) > 0 && here[0].Kind == tree.Test {
		actions = append(actions, s.recordActions(params.TextDocument.URI, params.Range.Start)...)
	}
	if len(spots) > 0 && len(s.failedTests()) > 0 {
		actions = append(actions, command[string]("Rerun the failed tests", commandRunFailed))
	}
	if len(spots) > 0 && s.commanded.running() {
		actions = append(actions, command[string]("Cancel the test run", commandCancel))
	}
	return actions, errors.Join(err, reviewErr)
}

func (s *server) inlayHints(ctx context.Context, params protocol.InlayHintParams) (any, error) {
	spots, err := s.spotsOf(ctx, params.TextDocument.URI)
	current, _ := s.buffers.get(params.TextDocument.URI)
	lines := newLines(current.text)
	hints := []protocol.InlayHint{}
	for _, at := range spots {
		end := toRange(at.Location).Start
		if at.label() == "" || end.Line < params.Range.Start.Line || end.Line > params.Range.End.Line {
			continue
		}
		if at.Line <= len(lines.starts) {
			end = lines.position(lines.end(int(end.Line)))
		}
		hints = append(hints, protocol.InlayHint{Position: end, Label: protocol.String(at.label()), PaddingLeft: new(true)})
	}
	return hints, err
}

func command[T any](title, name string, arguments ...T) protocol.Command {
	c := protocol.Command{Title: title, Command: name}
	for _, argument := range arguments {
		quoted, _ := json.Marshal(argument) // Strings and numbers always have a spelling.
		c.Arguments = append(c.Arguments, quoted)
	}
	return c
}

// oneLine makes a name fit for a menu, which may be a terminal's.
func oneLine(name string) string {
	return report.Printable(strings.Join(strings.Fields(validText(name)), " "))
}
