package tree

import "strings"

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
