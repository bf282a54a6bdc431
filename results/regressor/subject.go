package regressor

import (
	"slices"

	"footlight/discovery/tree"
	"footlight/results"
)

// subject is a node as its baseline file knows it.
type subject struct {
	id, unit tree.ID
	location tree.Location
	// path is that of the baseline file.
	path string
	// test and suite are the steps to the node and to its parent.
	test, suite string
	titles      []string
}

// subjectOf takes a unit's or a test's lineage.
func subjectOf(lineage []results.Standing) subject {
	lineage = lineage[slices.IndexFunc(lineage, func(s results.Standing) bool { return s.Unit != nil }):]
	unit, node := lineage[0], lineage[len(lineage)-1]
	s := subject{id: node.ID, unit: unit.ID, location: node.Location, path: unit.Unit.Path + Suffix}
	// A build's folder is seldom committed and often wiped, so an output's baselines are beside its sources.
	if unit.Unit.Output && len(lineage) > 1 && lineage[1].Path != "" {
		s.path = lineage[1].Path + Suffix
	}
	for _, level := range lineage[1:] {
		s.suite, s.test = s.test, step(s.test, level.Key, level.Occurrence)
		s.titles = append(s.titles, level.Name)
	}
	return s
}
