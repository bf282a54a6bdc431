//go:build unix

package executor_test

import (
	"slices"
	"testing"

	"footlight/executor"
	"footlight/results"
	"footlight/results/coverage"
)

func TestCoverageAndPlainBuildsStayApart(t *testing.T) {
	b := newBench(t, executor.Options{})
	b.write("cart/cart.go", "package cart\n\nfunc add() { println() }\n")
	b.write("cart/cart_test.go", `//go:build js

package cart

import "testing"

func TestPlain(t *testing.T) {
	if add(); testing.CoverMode() != "" {
		t.Skip()
	}
}
`)
	b.must(b.workspace.Refresh(t.Context(), nil))
	for range 2 {
		b.expect(results.Passed)
		report := coverage.New()
		summary, err := b.executor.Run(t.Context(), b.workspace.Tree(), executor.Request{Coverage: report}, func(results.Event) {})
		b.must(err)
		if files := report.Files(); summary.Counts[results.Skipped] != 1 || len(files) != 1 || !slices.Equal(files[0].Lines, []coverage.Line{{Number: 3, Hits: 1}}) {
			t.Fatalf("got %v and %v, want a skipped test and one hit on line 3", summary.Counts, files)
		}
	}
}
