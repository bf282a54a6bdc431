package adapter

import (
	"maps"
	"slices"
	"sync"
	"time"

	"footlight/discovery/tree"
	"footlight/results"
)

// board is each node's last result, and the runs under way. It keeps the results of nodes that leave the tree,
// since a test is often gone for a moment while it is being edited.
type board struct {
	// changed is called after each change, and must not block.
	changed func()

	mu       sync.Mutex
	verdicts map[tree.ID]verdict
	failed   map[tree.ID]bool
	rounds   map[*round]bool
}

// verdict is a node's last result.
type verdict struct {
	results.Result
	output   string
	outdated bool
	// lineage ends with the node. It is as it was in the run, whose lines the failures have.
	lineage []tree.Node
	// began is when that run did.
	began time.Time
}

// round is one run of the executor.
type round struct {
	began   time.Time
	nodes   map[tree.ID]tree.Node
	pending map[tree.ID]bool
	output  map[tree.ID][]byte
	// saved has the units that a save reached during the round, and is true for those saved after it began.
	saved map[tree.ID]bool
}

func newBoard(changed func()) *board {
	return &board{changed: changed, verdicts: map[tree.ID]verdict{}, failed: map[tree.ID]bool{}, rounds: map[*round]bool{}}
}

func (b *board) update(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	b.changed()
}

func (b *board) begin() *round {
	r := &round{
		began: time.Now(), nodes: map[tree.ID]tree.Node{},
		pending: map[tree.ID]bool{}, output: map[tree.ID][]byte{}, saved: map[tree.ID]bool{},
	}
	b.update(func() { b.rounds[r] = true })
	return r
}

// end returns the nodes that saves during the round have left outdated.
func (b *board) end(r *round) (outdated []tree.ID) {
	b.update(func() {
		delete(b.rounds, r)
		if len(r.saved) == 0 {
			return
		}
		for id, v := range b.verdicts {
			if _, reached := r.saved[v.unit()]; reached && v.outdated && v.node().Kind == tree.Test {
				outdated = append(outdated, id)
			}
		}
	})
	return outdated
}

func (b *board) observe(r *round, event results.Event) {
	b.update(func() {
		switch id := event.ID; event.Kind {
		case results.NodeEvent:
			if _, known := r.nodes[id]; !known && event.Node.Kind == tree.Test {
				r.pending[id] = true
			}
			r.nodes[id] = event.Node
		case results.StartedEvent:
			delete(r.output, id)
			// A suite or a file gets no result when all is well, so its old error ends with a test that starts.
			for above, ok := r.nodes[id]; ok; above, ok = r.nodes[above.Parent] {
				if above.Kind != tree.Test && b.verdicts[above.ID].began.Before(r.began) {
					b.forget(above.ID)
				}
			}
		case results.OutputEvent:
			r.output[id] = append(r.output[id], event.Text...)
		case results.ResultEvent:
			b.settle(r, id, event.Result)
		case results.RemovedEvent:
			delete(r.pending, id)
			b.forget(id)
		}
	})
}

func (b *board) settle(r *round, id tree.ID, result results.Result) {
	if result.Retried {
		return
	}
	delete(r.pending, id)
	if cancelled := result.Outcome == results.Aborted && len(result.Failures) == 0; cancelled && b.verdicts[id].Outcome != "" {
		return
	}
	v := verdict{Result: result, output: string(r.output[id]), lineage: lineageIn(r.nodes, id), began: r.began}
	v.outdated = r.saved[v.unit()]
	b.put(id, v)
}

func (b *board) put(id tree.ID, v verdict) {
	b.forget(id)
	b.verdicts[id] = v
	if v.Outcome.Bad() && (v.Outcome != results.Aborted || len(v.Failures) > 0) {
		b.failed[id] = true
	}
}

func (b *board) forget(id tree.ID) {
	delete(b.verdicts, id)
	delete(b.failed, id)
}

// restore takes in a result from before the server started. Nothing says that the files are still the same.
func (b *board) restore(lineage []tree.Node, result results.Result) {
	b.update(func() {
		v := verdict{Result: result, lineage: lineage, outdated: true}
		if _, newer := b.verdicts[v.node().ID]; !newer {
			b.put(v.node().ID, v)
		}
	})
}

// outdate marks the results in units whose files were written at the given time. An editor saves and then asks for
// a run, which may well begin before the watcher reports the save: it reports whether such a run is under way.
func (b *board) outdate(units []tree.ID, written time.Time) (overtaken bool) {
	b.update(func() {
		reached, fresh := map[tree.ID]bool{}, map[time.Time]bool{}
		for _, unit := range units {
			reached[unit] = true
		}
		for r := range b.rounds {
			fresh[r.began] = r.began.After(written)
			overtaken = overtaken || fresh[r.began]
			for _, unit := range units {
				r.saved[unit] = r.saved[unit] || !fresh[r.began]
			}
		}
		for id, v := range b.verdicts {
			if !v.outdated && reached[v.unit()] && !fresh[v.began] {
				v.outdated = true
				b.verdicts[id] = v
			}
		}
	})
	return overtaken
}

// last returns a node's verdict, which is zero if it has none, and whether a run is about to replace it.
func (b *board) last(id tree.ID) (v verdict, running bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for r := range b.rounds {
		running = running || r.pending[id]
	}
	return b.verdicts[id], running
}

// failures returns the nodes whose last result was bad, without those that were only cancelled.
func (b *board) failures() []tree.ID {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Sorted(maps.Keys(b.failed))
}

func lineageIn(nodes map[tree.ID]tree.Node, id tree.ID) []tree.Node {
	var lineage []tree.Node
	for node, ok := nodes[id]; ok; node, ok = nodes[node.Parent] {
		lineage = append(lineage, node)
	}
	slices.Reverse(lineage)
	return lineage
}

func (v verdict) node() tree.Node {
	return v.lineage[len(v.lineage)-1]
}

func (v verdict) unit() tree.ID {
	for _, node := range v.lineage {
		if node.Unit != nil {
			return node.ID
		}
	}
	return tree.Root
}

// moved returns the result with each failure as far up or down as the test or suite around it has moved since.
func (v verdict) moved(tests *tree.Tree) results.Result {
	result := v.Result
	result.Failures = slices.Clone(result.Failures)
	for i := range result.Failures {
		at := &result.Failures[i].Location
		// A node that only a run has seen does not follow edits, so one that has not moved defers to its parent.
		for _, was := range slices.Backward(v.lineage) {
			now, ok := tests.Node(was.ID)
			if ok && was.Path == at.Path && was.Spans(at.Line) && now.Path == was.Path && now.Line > 0 && now.Line != was.Line {
				at.Line += now.Line - was.Line
				if at.EndLine > 0 {
					at.EndLine += now.Line - was.Line
				}
				break
			}
		}
	}
	return result
}
