// Package shard divides a suite among machines, and puts their streams of events together again.
package shard

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"footlight/discovery/tree"
)

// Part is one shard's share of a selection.
type Part struct {
	tree.Selection
	// Suite is the same for all parts of one selection, on any machine.
	Suite string
	// Units is the number that the part has, and Total that of all parts.
	Units, Total int
	// TestsElsewhere is set if another part is known to have a selected test.
	TestsElsewhere bool
}

// Take returns part index of count, from 1. The selected units are dealt out whole, in the order of their ids:
// what is below a unit depends on what a machine has listed or run, and so has no say.
func Take(t *tree.Tree, selection tree.Selection, index, count int) Part {
	var units []tree.ID
	for _, unit := range t.Units() {
		units = append(units, unit.ID)
	}
	unitOf := func(id tree.ID) tree.ID {
		for _, node := range t.Lineage(id) {
			if node.Unit != nil {
				return node.ID
			}
		}
		return id
	}
	within, _ := selection.Within(t, units)
	selected := make([]tree.ID, len(within.Include))
	for i, id := range within.Include {
		selected[i] = unitOf(id)
	}
	slices.Sort(selected)
	selected = slices.Compact(selected)

	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q", slices.Compact(slices.Sorted(slices.Values(within.Include))), selection.Title))
	part := Part{Suite: fmt.Sprintf("%x", digest[:8]), Total: len(selected)}
	// Leaving out the others' units keeps what is above them, such as a project's broken config, in every part.
	part.Selection = tree.Selection{Exclude: slices.Clone(selection.Exclude), Title: selection.Title}
	others := map[tree.ID]bool{}
	for i, unit := range selected {
		if i%count == index-1 {
			part.Units++
			continue
		}
		others[unit], part.Exclude = true, append(part.Exclude, unit)
		part.TestsElsewhere = part.TestsElsewhere || hasTitled(t, selection, unit, nil)
	}
	for _, id := range selection.Include {
		if unit := unitOf(id); others[unit] {
			id = unit // an included test would win over its excluded unit
		}
		part.Include = append(part.Include, id)
	}
	return part
}

// hasTitled reports whether a test below the node passes the title filter. The names are those of its suites.
func hasTitled(t *tree.Tree, selection tree.Selection, id tree.ID, names []string) bool {
	return slices.ContainsFunc(t.Children(id), func(node tree.Node) bool {
		title := append(slices.Clip(names), node.Name)
		return node.Kind == tree.Test && selection.MatchesTitle(title, node.Key) || hasTitled(t, selection, node.ID, title)
	})
}
