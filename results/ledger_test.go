package results_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"footlight/discovery/project"
	"footlight/discovery/tree"
	"footlight/results"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "2000")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// world is a random tree, of which discovery has guessed only a part.
type world struct {
	tree    *tree.Tree
	nodes   []tree.Node
	guessed map[tree.ID]bool
	parent  map[tree.ID]tree.ID
}

func drawWorld(t *rapid.T) world {
	w := world{tree: tree.New(), guessed: map[tree.ID]bool{tree.Root: true}, parent: map[tree.ID]tree.ID{}}
	add := func(parent tree.ID, kind tree.Kind, guessed bool) {
		name := fmt.Sprint("n", len(w.nodes))
		node := tree.Node{ID: tree.ID(name), Parent: parent, Kind: kind, Name: name, Key: name}
		if kind == tree.File {
			node.Unit = &project.Unit{}
		}
		w.nodes, w.parent[node.ID] = append(w.nodes, node), parent
		if w.guessed[node.ID] = guessed && w.guessed[parent]; w.guessed[node.ID] {
			w.tree.Put(node)
		}
	}
	add(tree.Root, tree.Project, true)
	add("n0", tree.File, true)
	add("n0", tree.File, true)
	for range rapid.IntRange(1, 12).Draw(t, "nodes") {
		parent, kind := rapid.SampledFrom(w.nodes[1:]).Draw(t, "parent"), tree.Test
		if parent.Kind != tree.Test && rapid.Bool().Draw(t, "suite") {
			kind = tree.Suite
		}
		add(parent.ID, kind, rapid.IntRange(0, 3).Draw(t, "guessed") > 0)
	}
	return w
}

func (w world) drawIDs(t *rapid.T, label string) (ids []tree.ID, set map[tree.ID]bool) {
	set = map[tree.ID]bool{}
	for _, node := range rapid.SliceOfN(rapid.SampledFrom(w.nodes), 0, 3).Draw(t, label) {
		if w.guessed[node.ID] {
			ids, set[node.ID] = append(ids, node.ID), true
		}
	}
	return ids, set
}

func TestAnyStreamLeavesEachSelectedTestOneOutcome(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		include, included := w.drawIDs(t, "include")
		exclude, excluded := w.drawIDs(t, "exclude")
		var selected func(tree.ID) bool
		selected = func(id tree.ID) bool {
			if id == tree.Root {
				return len(include) == 0
			}
			return !excluded[id] && (included[id] || selected(w.parent[id]))
		}

		var events []results.Event
		ledger := results.NewLedger(w.tree, tree.Selection{Include: include, Exclude: exclude}, func(e results.Event) { events = append(events, e) })
		saidPassed := map[tree.ID]bool{}
		step := func() {
			node := rapid.SampledFrom(w.nodes[1:]).Draw(t, "node")
			switch rapid.IntRange(0, 11).Draw(t, "step") {
			case 0, 1:
				ledger.Register(node)
			case 2:
				ledger.Start(node.ID)
			case 3:
				ledger.Output(node.ID, "text")
			case 4:
				saidPassed[node.ID] = true
				ledger.Finish(node.ID, results.Result{Outcome: results.Passed})
			case 5:
				ledger.Finish(node.ID, results.Result{Outcome: results.Failed})
			case 6:
				ledger.Conclude(node.ID)
			case 7:
				ledger.Absent(node.ID)
			case 8:
				ledger.Abandon(node.ID, results.Result{Outcome: results.Errored})
			case 9:
				ledger.Release(node.ID)
			case 10:
				ledger.AllowRetry(node.ID)
			case 11:
				ledger.Retry(node.ID)
			}
		}
		for range rapid.IntRange(0, 40).Draw(t, "steps") {
			step()
		}
		summary := ledger.End(results.Result{Outcome: results.Aborted})
		for range 3 {
			step()
		}

		ends := checkStream(t, events, summary)
		for _, node := range w.nodes {
			end, ended := ends[node.ID]
			switch {
			case node.Kind != tree.Test:
			case w.guessed[node.ID] && selected(node.ID) && !ended:
				t.Fatalf("%s was selected and has no outcome", node.ID)
			case included[node.ID] && selected(node.ID) && end.Kind == results.RemovedEvent:
				t.Fatalf("%s was selected by itself and then removed", node.ID)
			case end.Result.Outcome == results.Passed && !saidPassed[node.ID]:
				t.Fatalf("%s passed without running", node.ID)
			case end.Kind == results.ResultEvent && !w.anyAtOrBelow(node.ID, selected):
				t.Fatalf("%s is outside the selection and has a result", node.ID)
			}
		}
	})
}

func (w world) anyAtOrBelow(top tree.ID, matches func(tree.ID) bool) bool {
	for _, node := range w.nodes {
		for id := node.ID; id != tree.Root && matches(node.ID); id = w.parent[id] {
			if id == top {
				return true
			}
		}
	}
	return false
}

// checkStream holds events to their rules, and returns the one that ended each node.
func checkStream(t *rapid.T, events []results.Event, summary results.Summary) map[tree.ID]results.Event {
	kinds := map[tree.ID]tree.Kind{tree.Root: ""}
	ends := map[tree.ID]results.Event{}
	counts, ok := results.Counts{}, true
	for i, e := range events {
		if _, known := kinds[e.Node.Parent]; !known {
			t.Fatalf("%s comes before its parent", e.ID)
		}
		if e.Kind == results.NodeEvent {
			kinds[e.ID] = e.Node.Kind
		} else if _, known := kinds[e.ID]; !known {
			t.Fatalf("%s of %s comes before its node", e.Kind, e.ID)
		}
		if (e.Kind == results.EndEvent) != (i == len(events)-1) {
			t.Fatalf("event %d of %d is %s", i+1, len(events), e.Kind)
		}
		if e.Kind != results.ResultEvent && e.Kind != results.RemovedEvent || e.Result.Retried {
			continue
		}
		if _, again := ends[e.ID]; again {
			t.Fatalf("%s ends twice", e.ID)
		}
		ends[e.ID], ok = e, ok && !e.Result.Outcome.Bad()
		if e.Kind == results.ResultEvent && kinds[e.ID] == tree.Test {
			counts[e.Result.Outcome]++
		}
	}
	if !maps.Equal(counts, summary.Counts) || !maps.Equal(counts, events[len(events)-1].Counts) || ok != summary.OK {
		t.Fatalf("the results are %v (ok: %t), but the summary is %+v", counts, ok, summary)
	}
	return ends
}

func TestOutputKeepsItsStartAndEndAndSaysWhatWasCut(t *testing.T) {
	tests := tree.New()
	tests.Put(tree.Node{ID: "test", Kind: tree.Test})
	var output strings.Builder
	ledger := results.NewLedger(tests, tree.Selection{}, func(e results.Event) { output.WriteString(e.Text) })
	for line := range 1_000_000 {
		ledger.Output("test", fmt.Sprintf("this is line %d\n", line))
	}
	ledger.Finish("test", results.Result{Outcome: results.Passed})

	text := output.String()
	if len(text) > 5<<20 || !strings.HasPrefix(text, "this is line 0\n") || !strings.HasSuffix(text, "this is line 999999\n") ||
		!strings.Contains(text, "[output cut: ") {
		t.Errorf("%d bytes, ending in %q", len(text), text[len(text)-100:])
	}
}
