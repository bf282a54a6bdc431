package results_test

import (
	"maps"
	"testing"

	"pgregory.net/rapid"

	"footlight/discovery/tree"
	"footlight/results"
)

func TestAnyStreamsLeaveEachTestOneOutcomeInEachBrowser(t *testing.T) {
	browsers := []string{"a", "b"}
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		var events []results.Event
		ledgers := results.NewLedgers(w.tree, tree.Selection{}, browsers, func(e results.Event) { events = append(events, e) })
		saidPassed := map[[2]string]bool{}
		for range rapid.IntRange(0, 40).Draw(t, "steps") {
			i, node := rapid.IntRange(0, 1).Draw(t, "browser"), rapid.SampledFrom(w.nodes[1:]).Draw(t, "node")
			switch ledger := ledgers.Each[i]; rapid.IntRange(0, 4).Draw(t, "step") {
			case 0, 1:
				ledger.Register(node)
			case 2:
				saidPassed[[2]string{browsers[i], string(node.ID)}] = true
				ledger.Finish(node.ID, results.Result{Outcome: results.Passed})
			case 3:
				ledger.Finish(node.ID, results.Result{Outcome: results.Failed})
			case 4:
				ledger.Conclude(node.ID)
			}
		}
		summary := ledgers.End(results.Result{Outcome: results.Errored})

		kinds, removed, ends := map[tree.ID]tree.Kind{}, map[tree.ID]bool{}, map[tree.ID]map[string]int{}
		counts := results.Counts{}
		for i, e := range events {
			switch {
			case (e.Kind == results.EndEvent) != (i == len(events)-1):
				t.Fatalf("event %d of %d is %s", i+1, len(events), e.Kind)
			case e.Kind == results.NodeEvent && kinds[e.ID] != "":
				t.Fatalf("%s is announced twice", e.ID)
			case e.Kind == results.NodeEvent:
				kinds[e.ID], ends[e.ID] = e.Node.Kind, map[string]int{}
			case e.Kind == results.RemovedEvent:
				removed[e.ID] = true
			case e.Result.Outcome == results.Passed && !saidPassed[[2]string{e.Browser, string(e.ID)}]:
				t.Fatalf("%s passed in %s without running", e.ID, e.Browser)
			case e.Kind == results.ResultEvent && kinds[e.ID] == tree.Test:
				ends[e.ID][e.Browser]++
				counts[e.Result.Outcome]++
			}
		}
		for id, kind := range kinds {
			want := map[string]int{"a": 1, "b": 1}
			if removed[id] || kind != tree.Test {
				want = nil
			}
			if _, inTree := w.tree.Node(id); !maps.Equal(ends[id], want) || removed[id] == inTree {
				t.Fatalf("%s has the results %v (removed: %t, in the tree: %t)", id, ends[id], removed[id], inTree)
			}
		}
		if !maps.Equal(counts, summary.Counts) || !maps.Equal(counts, events[len(events)-1].Counts) {
			t.Fatalf("the results are %v, but the summary is %+v", counts, summary)
		}
	})
}
