package history_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"footlight/discovery/tree"
	"footlight/results"
	"footlight/results/history"
)

func useNewCache(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, dir)
	}
}

func nodes() []tree.Node {
	return []tree.Node{
		{ID: "file", Kind: tree.File}, {ID: "a", Parent: "file", Kind: tree.Test}, {ID: "b", Parent: "file", Kind: tree.Test},
	}
}

// save is a run in another process.
func save(t *testing.T, id tree.ID, result results.Result) {
	t.Helper()
	h := history.Open("/shop")
	for _, node := range nodes() {
		h.Record(results.Event{Kind: results.NodeEvent, ID: node.ID, Node: node})
	}
	h.Record(results.Event{Kind: results.ResultEvent, ID: id, Result: result})
	if err := h.Save(); err != nil {
		t.Fatal(err)
	}
}

func failed() results.Result {
	return results.Result{Outcome: results.Failed, Failures: []results.Failure{{Message: "no", Diff: &results.Diff{Expected: "1"}}}}
}

func wantFailed(t *testing.T, h *history.History, want ...tree.ID) {
	t.Helper()
	if got := h.Failed(); !slices.Equal(got, want) {
		t.Errorf("failed: %v, want %v", got, want)
	}
}

func TestTheLastResultOfAnyProcessHolds(t *testing.T) {
	useNewCache(t)
	h := history.Open("/shop")
	save(t, "a", failed())
	save(t, "file", failed())
	wantFailed(t, h, "a", "file")

	save(t, "a", results.Result{Outcome: results.Aborted}) // cancelled
	save(t, "b", results.Result{Outcome: results.Failed, Retried: true})
	save(t, "b", results.Result{Outcome: results.Passed})
	wantFailed(t, h, "a")
	last, _ := history.Open("/shop").Last("a")
	if diff := cmp.Diff(failed(), last); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(nodes(), h.Nodes()); diff != "" {
		t.Error(diff)
	}
	wantFailed(t, history.Open("/other"))
}

func TestManySavesAreMergedAndPruned(t *testing.T) {
	useNewCache(t)
	dir := history.Open("/shop").ScreenshotDir()
	kept, unused := filepath.Join(dir, "kept.png"), filepath.Join(dir, "unused.png")
	for _, path := range []string{kept, unused, filepath.Join(dir, "..", "damaged.results")} {
		old := time.Now().Add(-2 * time.Hour)
		for _, err := range []error{os.MkdirAll(dir, 0o700), os.WriteFile(path, []byte("x"), 0o600), os.Chtimes(path, old, old)} {
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	save(t, "a", results.Result{Outcome: results.Failed, Screenshot: kept})
	for range 30 {
		save(t, "b", results.Result{Outcome: results.Passed})
	}
	wantFailed(t, history.Open("/shop"), "a")
	if left, _ := filepath.Glob(filepath.Join(dir, "*")); !slices.Equal(left, []string{kept}) {
		t.Errorf("screenshots: %v", left)
	}
	if files, _ := os.ReadDir(filepath.Dir(dir)); len(files) > 10 {
		t.Errorf("%d files are left", len(files))
	}
}

func TestAFailureOutsideTheTreeIsRerunThroughItsFileOnce(t *testing.T) {
	useNewCache(t)
	save(t, "a", failed())
	save(t, "b", results.Result{Outcome: results.Passed})
	tests, h := tree.New(), history.Open("/shop")
	tests.Put(nodes()[0])
	rerun, _ := h.Rerun(tests, tree.Selection{})
	if diff := cmp.Diff(tree.Selection{Include: []tree.ID{"file"}, Exclude: []tree.ID{"b"}}, rerun); diff != "" {
		t.Error(diff)
	}
	h.ForgetMissing(tests, rerun)
	wantFailed(t, h)
}
