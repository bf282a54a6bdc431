package tree

import (
	"slices"
	"strings"
)

// Selection says which tests to run. It also decides on tests that only register during the run.
type Selection struct {
	// Include selects these nodes and all below them. Empty is everything.
	Include []ID
	// Exclude leaves out these nodes and all below them, except what Include names there.
	Exclude []ID
	// Title, if not empty, keeps only the tests whose full title contains it.
	Title string
}

// MatchesTitle reports whether a test passes the title filter. The names are those of its suites, outermost
// first, and its own. Frameworks join them with spaces or slashes, and users type what they know.
func (s Selection) MatchesTitle(names []string, key string) bool {
	return strings.Contains(key, s.Title) ||
		strings.Contains(strings.Join(names, " "), s.Title) ||
		strings.Contains(strings.Join(names, "/"), s.Title)
}

// Within returns the part of the selection that lies in the units, and false if there is none.
func (s Selection) Within(t *Tree, units []ID) (Selection, bool) {
	inUnit := map[ID][]ID{}
	for _, id := range s.Include {
		lineage := t.Lineage(id)
		if i := slices.IndexFunc(lineage, func(n Node) bool { return n.Unit != nil }); i >= 0 && i < len(lineage)-1 {
			inUnit[lineage[i].ID] = append(inUnit[lineage[i].ID], id)
		}
	}
	part := Selection{Exclude: s.Exclude, Title: s.Title}
	for _, unit := range units {
		lineage := t.Lineage(unit)
		covered := len(s.Include) == 0 && len(lineage) > 0
		for _, node := range lineage {
			covered = (covered || slices.Contains(s.Include, node.ID)) && !slices.Contains(s.Exclude, node.ID)
		}
		if covered {
			part.Include = append(part.Include, unit)
		}
		part.Include = append(part.Include, inUnit[unit]...)
	}
	return part, len(part.Include) > 0
}
