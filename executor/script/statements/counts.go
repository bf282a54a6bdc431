package statements

import (
	"cmp"
	"slices"
	"sort"

	"github.com/chromedp/cdproto/profiler"
)

// Counts is V8's nested ranges of one script, outer ones first.
type Counts []span

type span struct {
	start, end, count int
	// parent is the index of the innermost span around this one, or -1.
	parent     int
	isFunction bool
}

// NewCounts orders the ranges of a script's functions.
func NewCounts(functions []*profiler.FunctionCoverage) Counts {
	var spans Counts
	for _, function := range functions {
		for i, r := range function.Ranges {
			spans = append(spans, span{start: int(r.StartOffset), end: int(r.EndOffset), count: int(r.Count), isFunction: i == 0})
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	for i := range spans {
		parent := i - 1
		for parent >= 0 && spans[parent].end <= spans[i].start {
			parent = spans[parent].parent
		}
		spans[i].parent = parent
	}
	return spans
}

// At returns how often the code at an offset ran. Where a function starts, that is how often it was made, not called.
func (c Counts) At(offset int) int {
	for i := sort.Search(len(c), func(i int) bool { return c[i].start > offset }) - 1; i >= 0; i = c[i].parent {
		if s := c[i]; offset < s.end && (!s.isFunction || s.start < offset || s.parent < 0) {
			return s.count
		}
	}
	return 0
}
