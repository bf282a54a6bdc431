// Package history keeps the last result of each test of a workspace, across processes.
package history

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"footlight/discovery/tree"
	"footlight/results"
)

// History is the last results of one workspace folder. It is safe for concurrent use.
type History struct {
	mu    sync.Mutex
	store store
	// entries is all that is known. It lacks what is on disk until something is asked.
	entries map[tree.ID]entry
	unsaved map[tree.ID]bool
	// announced has the nodes of runs, each with its rank in the order in which they came.
	announced map[tree.ID]entry
}

// entry is what is known of a node. Of two for one node the later holds, so merging needs no order.
type entry struct {
	Node tree.Node
	Rank int
	// Result has no outcome for a node that only holds others, or that is gone.
	Result results.Result
	At     int64
}

// Open returns the history of a workspace folder. A missing or damaged one is empty.
func Open(folder string) *History {
	return &History{store: newStore(folder), entries: map[tree.ID]entry{}, unsaved: map[tree.ID]bool{}, announced: map[tree.ID]entry{}}
}

// Record takes in one event of a run. A test that was cancelled keeps its earlier result.
func (h *History) Record(event results.Event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	result := event.Result
	switch {
	case event.Kind == results.NodeEvent:
		event.Node.Unit = nil
		h.announced[event.Node.ID] = entry{Node: event.Node, Rank: cmp.Or(h.announced[event.Node.ID].Rank, len(h.announced)+1)}
	case event.Kind == results.RemovedEvent:
		h.put(entry{Node: tree.Node{ID: event.ID}, At: time.Now().UnixNano()})
	case event.Kind == results.ResultEvent && !result.Retried && (result.Outcome != results.Aborted || len(result.Failures) > 0):
		h.ended(event.ID, result)
	}
}

func (h *History) ended(id tree.ID, result results.Result) {
	e, known := h.announced[id]
	if !known {
		return
	}
	e.Result, e.At = result, time.Now().UnixNano()
	h.put(e)
	for above, ok := h.announced[e.Node.Parent]; ok; above, ok = h.announced[above.Node.Parent] {
		// A suite or file has a result only when it has an error, which is reported after its tests' results.
		if above.Node.Kind != tree.Test && e.Node.Kind == tree.Test {
			above.At = e.At
		}
		h.put(above)
	}
}

func (h *History) put(e entry) {
	if h.merge(e) {
		h.unsaved[e.Node.ID] = true
	}
}

func (h *History) merge(e entry) bool {
	if last, ok := h.entries[e.Node.ID]; ok && last.At > e.At {
		return false
	}
	h.entries[e.Node.ID] = e
	return true
}

// load takes in what any process has saved since the last call.
func (h *History) load() {
	for _, e := range h.store.unread() {
		h.merge(e)
	}
}

// Save writes what has been recorded since the last call, and now and then prunes old results and screenshots.
func (h *History) Save() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.unsaved) == 0 {
		return nil
	}
	entries := make([]entry, 0, len(h.unsaved))
	for id := range h.unsaved {
		entries = append(entries, h.entries[id])
	}
	if err := h.store.add(entries); err != nil {
		return err
	}
	clear(h.unsaved)
	if len(h.store.segments()) <= maxSegments {
		return nil
	}
	h.load()
	limit := time.Now().Add(-maxAge).UnixNano()
	maps.DeleteFunc(h.entries, func(_ tree.ID, e entry) bool { return e.At != 0 && e.At < limit })
	return h.store.replace(slices.Collect(maps.Values(h.entries)))
}

// Last returns a node's last result. It sees other processes' results as of the last call of Failed or Nodes.
func (h *History) Last(id tree.ID) (results.Result, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.store.loaded {
		h.load()
	}
	result := h.entries[id].Result
	return result, result.Outcome != ""
}

// Failed returns the nodes whose last outcome was bad. The tree may not have them: see Rerun.
func (h *History) Failed() []tree.ID {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.load()
	var ids []tree.ID
	for id, e := range h.entries {
		if e.Result.Outcome.Bad() {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// Nodes returns the nodes that have a result, and their ancestors, parents first. None has a Unit.
func (h *History) Nodes() []tree.Node {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.load()
	var nodes []tree.Node
	listed := map[tree.ID]bool{}
	for _, e := range slices.SortedFunc(maps.Values(h.entries), func(a, b entry) int { return a.Rank - b.Rank }) {
		if e.Result.Outcome == "" {
			continue
		}
		for _, step := range h.lineage(e.Node.ID) {
			if !listed[step.Node.ID] {
				listed[step.Node.ID] = true
				nodes = append(nodes, step.Node)
			}
		}
	}
	return nodes
}

// lineage returns a node's ancestors, outermost first, and then the node. It is empty if any of them is gone.
func (h *History) lineage(id tree.ID) []entry {
	var lineage []entry
	for id != tree.Root {
		e := h.entries[id]
		if e.Node.Kind == "" || len(lineage) > len(h.entries) {
			return nil
		}
		lineage, id = append(lineage, e), e.Node.Parent
	}
	slices.Reverse(lineage)
	return lineage
}

// ScreenshotDir is the folder for this workspace's screenshots. It may not exist yet, and is empty if there is no cache folder.
func (h *History) ScreenshotDir() string {
	return h.store.screenshots
}
