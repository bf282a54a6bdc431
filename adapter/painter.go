package adapter

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"footlight/discovery/tree"
	"footlight/results"
	"footlight/results/report"
)

const methodMarks = "footlight/marks"

// paintDelay gathers a run's events into few messages, and keeps the painting out of a short run's way.
const paintDelay = 20 * time.Millisecond

// painter keeps an editor without an explorer up to date with the tree and the board.
type painter struct {
	due signal
	// painted has the last marks of each open file. Only the painter's goroutine uses it.
	painted map[*buffer][]mark
}

type marksParams struct {
	URI   string `json:"uri"`
	Marks []mark `json:"marks"`
}

type mark struct {
	Line     int     `json:"line"`
	ID       tree.ID `json:"id"`
	Name     string  `json:"name"`
	State    string  `json:"state"`
	Outdated bool    `json:"outdated"`
	Output   string  `json:"output,omitempty"`
	// label is here so that a change of the hint is one of the mark.
	label string
}

func (s *server) paint(ctx context.Context) {
	// Each refresh has a goroutine of its own, since the editor takes its time to answer.
	var refreshes []signal
	for _, method := range s.client.refreshes {
		due := newSignal()
		refreshes = append(refreshes, due)
		s.tasks.Start(func(ctx context.Context) {
			due.serve(ctx, 0, func() { _ = s.call(ctx, method, nil) }) // One that refuses still asks after an edit.
		})
	}
	s.painter.due.serve(ctx, paintDelay, func() {
		s.diagnostics.setFailures(s.failureProblems())
		if s.paintMarks() {
			for _, due := range refreshes {
				due.raise()
			}
		}
	})
}

// paintMarks reports whether those of any open file have changed.
func (s *server) paintMarks() (changed bool) {
	before := s.painter.painted
	s.painter.painted = map[*buffer][]mark{}
	for u, b := range s.buffers.all() {
		path, _ := s.pathOf(u)
		marks := []mark{}
		for _, at := range s.spots(path) {
			v, _ := s.board.last(at.ID)
			marks = append(marks, mark{at.Line - 1, at.ID, at.Name, at.state(), at.outdated, v.output, at.label()})
		}
		if s.painter.painted[b] = marks; slices.Equal(marks, before[b]) {
			continue
		}
		changed = true
		if s.client.signs {
			s.out.notify(methodMarks, extension{marksParams{u.String(), marks}})
		}
	}
	return changed
}

// failureProblems returns the failures of the nodes in the tree, by file. Compile errors are the build's to show.
func (s *server) failureProblems() map[string][]problem {
	tests, problems := s.workspace.Tree(), map[string][]problem{}
	for _, id := range s.board.failures() {
		lineage := tests.Lineage(id)
		if len(lineage) == 0 {
			continue
		}
		v, _ := s.board.last(id)
		for _, failure := range v.moved(tests).Failures {
			if at, ok := placeOf(failure, lineage); ok && !failure.Compile {
				problems[at.Path] = append(problems[at.Path], problem{at, explain(lineage[len(lineage)-1], failure), v.Screenshot})
			}
		}
	}
	return problems
}

// placeOf is the failure's own line, or else the start of the nearest node that is in a file.
func placeOf(failure results.Failure, lineage []tree.Node) (tree.Location, bool) {
	if failure.Path != "" && failure.Line > 0 {
		return failure.Location, true
	}
	for _, node := range slices.Backward(lineage) {
		if node.Path != "" && (node.Line > 0 || node.Kind == tree.File) {
			return tree.Location{Path: node.Path, Line: node.Line, Column: node.Column}, true
		}
	}
	return tree.Location{}, false
}

// maxExplained is how many characters a diagnostic has of a message, and of each side of a comparison.
const maxExplained = 2000

func explain(node tree.Node, failure results.Failure) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s", oneLine(node.Name), clip(failure.Message))
	if failure.Diff != nil {
		fmt.Fprintf(&text, "\nexpected: %s\nactual:   %s", clip(failure.Diff.Expected), clip(failure.Diff.Actual))
	}
	return report.Printable(text.String())
}

func clip(text string) string {
	if clipped := fmt.Sprintf("%.*s", maxExplained, text); len(clipped) < len(text) {
		return clipped + "…"
	}
	return text
}
