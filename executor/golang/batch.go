package golang

import (
	"regexp"
	"slices"
	"strings"

	"footlight/discovery/golang/gotests"
	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/results"
)

const (
	// patternBytes is what each of -test.run and -test.skip may take of Go's room for arguments.
	// The rest is left to the environment.
	patternBytes = 2048
	// longestElement is where one level's name is cut, to match as a prefix.
	longestElement = 512
)

// batch is the part of the pending tests that one start of the binary takes.
type batch struct {
	run, skip string
	// asked are the topmost tests that it should run.
	asked []tree.ID
	// unfinished are the tests that run in it, but have subtests left for a later batch.
	unfinished map[string]bool
}

// nextBatch turns what is pending into patterns. The user's own patterns narrow it further.
func nextBatch(attempt *executor.Attempt, userRun, userSkip string) batch {
	unit, _ := attempt.Standing(attempt.Job.Units[0].ID)
	nodes := attempt.Below(unit.ID)
	b := batch{run: userRun, unfinished: map[string]bool{}}
	wanted := topmost(nodes, func(n results.Standing) bool { return n.Selected && n.Pending })
	if len(wanted) == 0 && attempt.Title != "" {
		b.run, b.skip = searchPattern(nodes, attempt.Title), userSkip
		return b
	}

	// Leaving tests out also runs those that discovery does not know. It is the only way beside the user's -test.run.
	skip, fits := skipPattern(nodes, attempt.Culprits, func(string) bool { return true })
	if userRun == "" && (!fits || !unit.Covered || attempt.Title != "") {
		wanted, skip = b.name(nodes, wanted, attempt.Culprits)
	}
	b.skip = alternatives(skip, userSkip)
	for _, test := range wanted {
		b.asked = append(b.asked, test.ID)
	}
	return b
}

// name sets the run pattern to as many of the wanted tests as fit, and returns those and what to skip within them.
func (b *batch) name(nodes, wanted []results.Standing, culprits map[tree.ID]bool) (named []results.Standing, skip string) {
	keys := map[string]bool{}
	for _, test := range wanted {
		keys[test.Key] = true
	}
	skip, _ = skipPattern(nodes, culprits, func(key string) bool {
		return slices.ContainsFunc(prefixes(key), func(prefix string) bool { return keys[prefix] })
	})
	var count int
	b.run, count = pattern(wanted)
	for _, later := range wanted[count:] {
		for _, prefix := range prefixes(later.Key) {
			b.unfinished[prefix] = true
		}
	}
	return wanted[:count], skip
}

// skipPattern matches the tests that would run though they are not pending, and reports whether it has them all.
// If they do not fit, those that merely ended go last: running them again changes no result.
func skipPattern(nodes []results.Standing, culprits map[tree.ID]bool, wouldRun func(key string) bool) (string, bool) {
	// A subtest named "x/y" goes with its sibling "x", which must then run too.
	needed := map[string]bool{}
	for _, node := range nodes {
		if node.Pending {
			needed[node.Key] = true
			for _, prefix := range prefixes(node.Key) {
				needed[prefix] = true
			}
		}
	}
	var must, may []results.Standing
	for _, node := range topmost(nodes, func(n results.Standing) bool { return !needed[n.Key] && wouldRun(n.Key) }) {
		if node.Selected && !culprits[node.ID] {
			may = append(may, node)
		} else {
			must = append(must, node)
		}
	}
	skip, count := pattern(append(must, may...))
	return skip, count == len(must)+len(may)
}

// topmost returns the nodes that match and have no ancestor that does.
func topmost(nodes []results.Standing, matches func(results.Standing) bool) []results.Standing {
	var found []results.Standing
	within := map[tree.ID]bool{}
	for _, node := range nodes {
		if within[node.Parent] {
			within[node.ID] = true
		} else if matches(node) {
			within[node.ID] = true
			found = append(found, node)
		}
	}
	return found
}

// prefixes returns the names above a full name, as go test's patterns see them: one for each slash.
func prefixes(key string) []string {
	var above []string
	for i, c := range key {
		if c == '/' {
			above = append(above, key[:i])
		}
	}
	return above
}

// pattern matches the first count tests, as many as fit. Siblings share their ancestors: ^A$/^(x$|y$).
func pattern(tests []results.Standing) (pattern string, count int) {
	var parents []string
	children := map[string][]string{}
	size := 0
	for _, test := range tests {
		parent, last := "", test.Key
		if i := strings.LastIndexByte(test.Key, '/'); i >= 0 {
			parent, last = exactly(test.Key[:i])+"/", test.Key[i+1:]
		}
		if size += len(element(last)) + len("|"); children[parent] == nil {
			size += len(parent) + len("^()")
		}
		if size > patternBytes && count > 0 {
			break
		}
		if children[parent] == nil {
			parents = append(parents, parent)
		}
		children[parent] = append(children[parent], element(last))
		count++
	}
	// go test takes the first alternative that matches even in part, so the shallow ones go first.
	slices.SortStableFunc(parents, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	for i, parent := range parents {
		parents[i] = parent + "^(" + strings.Join(children[parent], "|") + ")"
	}
	return alternatives(parents...), count
}

func exactly(key string) string {
	elements := strings.Split(key, "/")
	for i, name := range elements {
		elements[i] = "^" + element(name)
	}
	return strings.Join(elements, "/")
}

func element(name string) string {
	if len(name) > longestElement {
		return regexp.QuoteMeta(strings.ToValidUTF8(name[:longestElement], ""))
	}
	return regexp.QuoteMeta(name) + "$"
}

// searchPattern looks for a title among the subtests that are only named at run time.
func searchPattern(nodes []results.Standing, title string) string {
	patterns := []string{"^$"}
	for _, node := range nodes {
		if node.Covered && node.Open {
			name := strings.TrimPrefix(title[strings.LastIndexByte(title, '/')+1:], node.Name+" ")
			patterns = append(patterns, exactly(node.Key)+"/"+regexp.QuoteMeta(gotests.Rewrite(name)))
		}
	}
	return alternatives(patterns...)
}

func alternatives(patterns ...string) string {
	return strings.Join(slices.DeleteFunc(patterns, func(pattern string) bool { return pattern == "" }), "|")
}
