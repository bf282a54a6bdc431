package regressor

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"footlight/discovery/tree"
	"footlight/results"
	"footlight/results/userfile"
)

// mostListed keeps a notice short. Removed baselines are all in the version control's diff.
const mostListed = 20

// census is what a run has shown of the tests that one baseline file belongs to.
type census struct {
	// incomplete is set if any of them did not run, or did not pass.
	incomplete bool
	// skipped has those whose baselines are kept unused.
	skipped       map[string]bool
	skippedTitles [][]string
}

// Sweep lists the baselines that no test has asked for, in the files whose tests have all passed or been skipped,
// and the orphans, which Orphans has found. It removes them if the run prunes.
func (r *Run) Sweep(units []tree.Node, orphans []string, watcher Watcher) {
	files, complete := r.takeCensus(units)
	prune := r.options.Prune && !r.options.ReadOnly
	var listed, removed []string
	record := func(done bool, lines ...string) {
		if done {
			removed = append(removed, lines...)
		} else {
			listed = append(listed, lines...)
		}
	}
	maps.DeleteFunc(files, func(_ string, c *census) bool { return c.incomplete })
	for _, path := range slices.Sorted(maps.Keys(files)) {
		r.withdrawAllBut(path, files[path].skipped)
		if unused := r.unused(path, files[path]); len(unused) > 0 {
			record(prune && r.prune(path, unused, watcher), describe(path, unused)...)
		}
		done, lines := r.sweepForeign(path, files[path], prune, watcher)
		record(done, lines...)
	}
	for _, path := range orphans {
		if all, err := readBook(path); err == nil && len(all) > 0 {
			record(prune && complete && r.prune(path, all, watcher), userfile.Shorten(path)+", whose test file is gone")
		}
	}
	r.list("Removed obsolete baselines:", removed)
	r.list("Obsolete baselines, which `footlight run --prune` removes after a complete run:", listed)
	if prune && !complete {
		r.ledger.Notice("Baselines were not pruned where a test was left out or did not pass.")
	}
}

// takeCensus also reports whether each unit that the run has touched is complete.
func (r *Run) takeCensus(units []tree.Node) (files map[string]*census, complete bool) {
	files, complete = map[string]*census{}, len(r.ledger.Broken()) == 0
	of := func(path string) *census {
		if files[path] == nil {
			files[path] = &census{skipped: map[string]bool{}}
		}
		return files[path]
	}
	// Which sources an output has is known only when it runs, and several may share one.
	sourcesInDoubt := !r.options.Whole
	var sources []*census
	for _, unit := range units {
		if unit.Unit.Project.Page == nil {
			continue // its tests cannot import the module
		}
		standing, touched := r.ledger.Standing(unit.ID)
		whole := touched && standing.Covered && !standing.Outcome.Bad()
		for _, node := range r.ledger.Below(unit.ID) {
			isTest := node.Kind == tree.Test
			whole = whole && !node.Outcome.Bad() && (!isTest || node.Selected && node.Outcome != "")
			if skipped := isTest && node.Outcome != results.Passed; whole && (skipped || isTest && unit.Unit.Output) {
				s := subjectOf(r.ledger.Lineage(node.ID))
				if skipped {
					of(s.path).skippedTitles = append(of(s.path).skippedTitles, s.titles)
				}
				if of(s.path).skipped[s.test] = skipped; unit.Unit.Output {
					sources = append(sources, of(s.path))
				}
			}
		}
		own := of(unit.Unit.Path + Suffix)
		own.incomplete = own.incomplete || !whole
		complete = complete && (whole || !touched)
		sourcesInDoubt = sourcesInDoubt || !whole && unit.Unit.Output
	}
	for _, c := range sources {
		c.incomplete = c.incomplete || sourcesInDoubt
	}
	return files, complete
}

func (r *Run) unused(path string, c *census) book {
	b, err := readBook(path)
	if err != nil {
		r.ledger.Notice(err.Error())
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(b, func(n name, _ string) bool { return r.used[path][n] || c.skipped[n.Test] })
	return b
}

// withdrawAllBut drops the changes of tests that have passed, or are gone.
func (r *Run) withdrawAllBut(path string, skipped map[string]bool) {
	if len(r.earlier()) == 0 {
		return
	}
	prefix := fileDigest(path)
	for slot := range r.earlier() {
		if strings.HasPrefix(slot, prefix) {
			if e, ok := kept(slot); ok && !skipped[e.Name.Test] {
				r.withdraw(slot)
			}
		}
	}
}

func (r *Run) prune(path string, obsolete book, watcher Watcher) bool {
	announceWrite(watcher, path)
	err := editBook(path, func(b book) {
		maps.DeleteFunc(b, func(n name, text string) bool { was, ok := obsolete[n]; return ok && was == text })
	})
	if err != nil {
		r.ledger.Notice("Could not prune: " + err.Error())
	}
	return err == nil
}

func describe(path string, b book) []string {
	var lines []string
	path = userfile.Shorten(path)
	for _, n := range slices.SortedFunc(maps.Keys(b), name.compare) {
		lines = append(lines, path+": "+n.String())
	}
	return lines
}

func (r *Run) list(heading string, lines []string) {
	if more := len(lines) - mostListed; more > 0 {
		lines = append(lines[:mostListed], "and "+count(more, "other"))
	}
	if len(lines) > 0 {
		r.ledger.Notice(heading + "\n  " + strings.Join(lines, "\n  "))
	}
}

// Orphans finds the files in the folders that are named like baseline files, and whose test files are gone.
func Orphans(ctx context.Context, folders []string) []string {
	var orphans []string
	seen := map[string]bool{}
	for _, folder := range folders {
		// The separator has a folder that is a link followed.
		_ = filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return nil // what cannot be listed is left alone
			}
			if path = filepath.Clean(path); entry.IsDir() {
				foreign := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || entry.Name() == "testdata"
				if seen[path] || foreign && path != folder {
					return fs.SkipDir
				}
				seen[path] = true
			} else if test, ok := strings.CutSuffix(path, Suffix); ok {
				if _, err := os.Lstat(test); errors.Is(err, fs.ErrNotExist) {
					orphans = append(orphans, path)
				}
			}
			return ctx.Err()
		})
	}
	return orphans
}
