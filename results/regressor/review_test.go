package regressor

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"footlight/discovery/project"
	"footlight/discovery/tree"
	"footlight/results"
)

type unwatched struct{}

func (unwatched) Reading(string) {}
func (unwatched) Writing(string) {}

// newTestFile also gives the test a cache of its own, on each system.
func newTestFile(t *testing.T) string {
	cache := t.TempDir()
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, cache)
	}
	path := filepath.Join(t.TempDir(), "a.test.js")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// visit is a run of one file in one page.
type visit struct {
	*Page
	ledger *results.Ledger
}

func newVisit(path string) visit {
	tests := tree.New()
	tests.Put(tree.Node{ID: "file", Kind: tree.File, Unit: &project.Unit{Path: path}})
	ledger := results.NewLedger(tests, tree.Selection{}, func(results.Event) {})
	return visit{NewRun(ledger, Options{}).Page(unwatched{}), ledger}
}

// test runs a test that gives one text, and inherits from its sibling "Base" if there is one.
func (v visit) test(title, text string) results.Result {
	id := tree.ID(title)
	v.ledger.Register(tree.Node{ID: id, Parent: "file", Kind: tree.Test, Name: title, Key: title})
	check := Check{Key: "1", Text: text, Locate: func(message string) results.Failure { return results.Failure{Message: message} }}
	if title != "Base" {
		texts, _ := v.Load(id, new("Base"), []string{"1"})
		check.Inherits = texts["1"]
	}
	v.Check(id, check)
	return v.Judge(id, results.Result{Outcome: results.Passed})
}

func wantStored(t *testing.T, path string, want book) {
	t.Helper()
	got, err := readBook(path + Suffix)
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Fatal(diff, err)
	}
}

func TestProcessesLoseNoBaseline(t *testing.T) {
	const processes, each = 3, 10
	if path := os.Getenv("WRITE_BASELINES_OF"); path != "" {
		var runs sync.WaitGroup
		for i := range each {
			runs.Go(func() {
				v := newVisit(path)
				v.test(fmt.Sprint(os.Getpid(), " ", i), "text")
				v.Save()
			})
		}
		runs.Wait()
		return
	}
	path := newTestFile(t)
	var writers sync.WaitGroup
	for range processes {
		writers.Go(func() {
			writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
			writer.Env = append(os.Environ(), "WRITE_BASELINES_OF="+path)
			if out, err := writer.CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	writers.Wait()
	if b, err := readBook(path + Suffix); len(b) != processes*each {
		t.Errorf("%d baselines are left, %v", len(b), err)
	}
}

func TestAFirstBaselineDoesNotReplaceAnotherRuns(t *testing.T) {
	path := newTestFile(t)
	slow, quick := newVisit(path), newVisit(path)
	slow.test("a", "slow")
	quick.test("a", "quick")
	quick.Save()
	if slow.Save(); slow.ledger.End(results.Result{Outcome: results.Passed}).OK {
		t.Error("the run whose value was not stored is green")
	}
	wantStored(t, path, book{{`"a"`, "1"}: "quick"})
}

func TestAFileDamagedDuringARunIsNotOverwritten(t *testing.T) {
	path := newTestFile(t)
	v := newVisit(path)
	v.test("a", "text")
	if err := os.WriteFile(path+Suffix, []byte("<<<<<<< ours"), 0o600); err != nil {
		t.Fatal(err)
	}
	v.Save()
	if content, _ := os.ReadFile(path + Suffix); string(content) != "<<<<<<< ours" || v.ledger.End(results.Result{Outcome: results.Passed}).OK {
		t.Errorf("the run is green, or the file has become %q", content)
	}
}

func TestOnlyTheDiffThatWasSeenIsAccepted(t *testing.T) {
	path := newTestFile(t)
	var ids []string
	for i := range 3 {
		v := newVisit(path)
		for _, failure := range v.test("a", strconv.Itoa(i)).Failures {
			ids = append(ids, failure.Change)
		}
		v.Save()
	}
	review := Open(filepath.Dir(path))
	for _, id := range []string{ids[0], "", "../" + ids[1]} {
		if err := review.Accept(id); !errors.Is(err, ErrNotPending) {
			t.Errorf("accepting %q gave %v", id, err)
		}
	}
	if elsewhere, _ := Open(t.TempDir()).Pending(); len(elsewhere) > 0 {
		t.Errorf("another folder has %v", elsewhere)
	}
	if err := review.Accept(ids[1]); err != nil {
		t.Fatal(err)
	}
	wantStored(t, path, book{{`"a"`, "1"}: "2"})
}

func TestAClassKeepsOnlyItsOwnDifference(t *testing.T) {
	path := newTestFile(t)
	runAndAccept := func(base, sub string) {
		t.Helper()
		v := newVisit(path)
		failures := slices.Concat(v.test("Base", base).Failures, v.test("A sub", sub).Failures)
		v.Save()
		var ids []string
		for _, failure := range failures {
			ids = append([]string{failure.Change}, ids...)
		}
		if err := Open(filepath.Dir(path)).Accept(ids...); err != nil {
			t.Fatal(err)
		}
	}
	runAndAccept("old", "old")
	runAndAccept("new", "new")
	wantStored(t, path, book{{`"Base"`, "1"}: "new"})
	runAndAccept("newer", "own")
	wantStored(t, path, book{{`"Base"`, "1"}: "newer", {`"A sub"`, "1"}: "own"})
	runAndAccept("newer", "newer")
	wantStored(t, path, book{{`"Base"`, "1"}: "newer"})
}
