package adapter

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"footlight/discovery/tree"
	"footlight/results"
)

// spot is a line on which tests or suites begin. A table's tests share one.
type spot struct {
	// Node is the first of them, and ids has all but those that lie within another.
	tree.Node
	ids []tree.ID
	tally
}

// tally sums up the results at and below some nodes.
type tally struct {
	// counts has the tests that have no children.
	counts                   results.Counts
	worst                    results.Outcome
	duration                 time.Duration
	running, outdated, flaky bool
}

// gravity has the outcomes from the one that says least of a suite to the one that says most.
func gravity() []results.Outcome {
	return []results.Outcome{results.NotImplemented, results.Skipped, results.Passed, results.Aborted, results.Errored, results.Failed}
}

func (t *tally) add(other tally) {
	if t.counts == nil {
		t.counts = results.Counts{}
	}
	for outcome, n := range other.counts {
		t.counts[outcome] += n
	}
	if slices.Index(gravity(), other.worst) > slices.Index(gravity(), t.worst) {
		t.worst = other.worst
	}
	t.duration += other.duration
	t.running, t.outdated, t.flaky = t.running || other.running, t.outdated || other.outdated, t.flaky || other.flaky
}

// state is an outcome, "running" or "none".
func (t tally) state() string {
	if t.running {
		return "running"
	}
	return cmp.Or(string(t.worst), "none")
}

// label is a hint's text, and empty where there is nothing to say.
func (t tally) label() string {
	if t.running {
		return "running…"
	}
	if t.worst == "" {
		return ""
	}
	text := spell(t.worst)
	switch n := t.counts[t.worst]; {
	case n > 1 || n == 1 && len(t.counts) > 1:
		text = describe(t.counts)
	case t.duration >= time.Millisecond:
		text += " in " + t.duration.Round(time.Millisecond).String()
	}
	switch {
	case t.worst.Bad():
		text = "✗ " + text
	case t.worst == results.Passed:
		text = "✓ " + text
	}
	if t.flaky {
		text += ", flaky"
	}
	if t.outdated {
		text += " (outdated)"
	}
	return text
}

func spell(outcome results.Outcome) string {
	if outcome == results.NotImplemented {
		return "not implemented"
	}
	return string(outcome)
}

// describe spells counts with the gravest first, as in "1 failed, 9 passed".
func describe(counts results.Counts) string {
	var parts []string
	for _, outcome := range slices.Backward(gravity()) {
		if n := counts[outcome]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, spell(outcome)))
		}
	}
	return strings.Join(parts, ", ")
}

// spots returns those of a file, from the top.
func (s *server) spots(path string) []spot {
	inFile := func(node tree.Node) bool {
		return node.Path == path && node.Line > 0 && (node.Kind == tree.Test || node.Kind == tree.Suite)
	}
	byLine, lineOf := map[int]spot{}, map[tree.ID]int{}
	for _, unit := range s.workspace.Tree().Units() {
		nodes := s.workspace.Tree().Below(unit.ID)
		if !slices.ContainsFunc(nodes, inFile) {
			continue
		}
		tallies := s.tallies(nodes)
		for _, node := range nodes {
			if !inFile(node) {
				continue
			}
			// A node that only a run has seen does not follow edits, so it stays with a parent whose line it had.
			v, _ := s.board.last(node.ID)
			if n := len(v.lineage); n > 1 && sameLine(v.node(), v.lineage[n-2]) {
				continue
			}
			if lineOf[node.ID] = node.Line; lineOf[node.Parent] == node.Line {
				continue
			}
			at, taken := byLine[node.Line]
			if !taken {
				at.Node = node
			}
			at.ids = append(at.ids, node.ID)
			at.add(tallies[node.ID])
			byLine[node.Line] = at
		}
	}
	return slices.SortedFunc(maps.Values(byLine), func(a, b spot) int { return a.Line - b.Line })
}

func sameLine(a, b tree.Node) bool {
	return a.Path == b.Path && a.Line == b.Line
}

// tallies takes nodes that come after their parents.
func (s *server) tallies(nodes []tree.Node) map[tree.ID]tally {
	tallies := map[tree.ID]tally{}
	for _, node := range slices.Backward(nodes) {
		v, running := s.board.last(node.ID)
		own := tally{worst: v.Outcome, running: running, outdated: v.outdated, flaky: v.Flaky()}
		sum := tallies[node.ID]
		if node.Kind == tree.Test && v.Outcome != "" {
			sum.duration = v.Duration
			if len(sum.counts) == 0 {
				own.counts = results.Counts{v.Outcome: 1}
			}
		}
		sum.add(own)
		parent := tallies[node.Parent]
		parent.add(sum)
		tallies[node.ID], tallies[node.Parent] = sum, parent
	}
	return tallies
}

// around returns the spots that span a line, innermost first.
func around(spots []spot, line int) []spot {
	spots = slices.DeleteFunc(slices.Clone(spots), func(at spot) bool { return !at.Spans(line) })
	slices.Reverse(spots)
	return spots
}

// outermost returns the nodes of a file that lie within no other of them.
func outermost(tests *tree.Tree, path string) []tree.ID {
	var ids []tree.ID
	covered := map[tree.ID]bool{}
	for _, node := range tests.Below(tree.Root) {
		if covered[node.ID] = covered[node.Parent] || node.Path == path; covered[node.ID] && !covered[node.Parent] {
			ids = append(ids, node.ID)
		}
	}
	return ids
}
