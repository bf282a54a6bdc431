package history

import (
	"slices"
	"time"

	"footlight/discovery/tree"
)

// Rerun returns the part of a selection whose last outcome was bad, and false if there is none.
// A node that only a run can name is reached through its nearest ancestor in the tree, less what passed there.
func (h *History) Rerun(t *tree.Tree, within tree.Selection) (tree.Selection, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.load()
	rerun := tree.Selection{Exclude: slices.Clone(within.Exclude), Title: within.Title}
	included := map[tree.ID]bool{}
	for id, e := range h.entries {
		if !e.Result.Outcome.Bad() {
			continue
		}
		for _, id := range overlap(t, nearest(t, h.lineage(id)), within.Include) {
			if !included[id] {
				included[id] = true
				rerun.Include = append(rerun.Include, id)
			}
		}
	}
	for id, e := range h.entries {
		if e.Result.Outcome == "" || e.Result.Outcome.Bad() || included[id] {
			continue
		}
		// An ancestor's own failure may come from any test in it.
		lineage := h.lineage(id)
		if slices.ContainsFunc(lineage, func(above entry) bool { return included[above.Node.ID] }) &&
			!slices.ContainsFunc(lineage, func(above entry) bool { return above.Result.Outcome.Bad() && len(above.Result.Failures) > 0 }) {
			rerun.Exclude = append(rerun.Exclude, id)
		}
	}
	slices.Sort(rerun.Include)
	return rerun, len(rerun.Include) > 0
}

// ForgetMissing follows a run of Rerun's selection in which all went well. The failures that it did not meet are of tests that are gone.
func (h *History) ForgetMissing(t *tree.Tree, rerun tree.Selection) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for id, e := range h.entries {
		if e.Result.Outcome.Bad() && rerun.Title == "" && slices.Contains(rerun.Include, nearest(t, h.lineage(id))) {
			h.put(entry{Node: tree.Node{ID: id}, At: time.Now().UnixNano()})
		}
	}
}

// nearest returns the innermost node of a lineage that the tree has, or the root if its file or package is gone.
func nearest(t *tree.Tree, lineage []entry) tree.ID {
	for _, e := range slices.Backward(lineage) {
		if _, ok := t.Node(e.Node.ID); ok {
			return e.Node.ID
		}
		if e.Node.Kind != tree.Test && e.Node.Kind != tree.Suite {
			break
		}
	}
	return tree.Root
}

// overlap returns the nodes that cover what is both below id and below any of the others. No others is everything.
func overlap(t *tree.Tree, id tree.ID, others []tree.ID) []tree.ID {
	below := func(id tree.ID, tops ...tree.ID) bool {
		return slices.ContainsFunc(t.Lineage(id), func(n tree.Node) bool { return slices.Contains(tops, n.ID) })
	}
	switch {
	case id == tree.Root:
		return nil
	case len(others) == 0 || below(id, others...):
		return []tree.ID{id}
	}
	return slices.DeleteFunc(slices.Clone(others), func(other tree.ID) bool { return !below(other, id) })
}
