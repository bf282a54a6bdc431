package regressor

import (
	"fmt"
	"os"
	"slices"
	"time"

	"footlight/discovery/bounded"
	"footlight/discovery/tree"
	"footlight/results"
	"footlight/results/userfile"
)

// Comparison is a difference that a framework has found, between a text and a snapshot in its own format.
// The framework gives the verdict too, so its tests may catch such a failure, or try again.
type Comparison struct {
	Edit
	// First is set if there was no snapshot.
	First bool
	// Caused tells the failure that the difference has made. It is nil if the framework has let the text pass,
	// which is then stored if the test passes.
	Caused func(results.Failure) bool
}

// Leftovers are the snapshots of a test file that a page has not asked for.
type Leftovers struct {
	// Removals have their snapshots' keys as entries, and are all of one file.
	Removals []Edit
	// Belongs reports whether a key may be that of the test with these titles.
	Belongs func(key string, titles []string) bool
}

// Compares says that the page's framework compares snapshots. Each test's waiting changes then last until it runs again.
func (p *Page) Compares() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.comparisons == nil {
		p.comparisons = map[tree.ID][]Comparison{}
	}
}

// Compared notes a difference that a running test has met.
func (p *Page) Compared(c Comparison) {
	p.Compares()
	p.mu.Lock()
	defer p.mu.Unlock()
	c.first = c.First
	p.comparisons[c.Test] = append(p.comparisons[c.Test], c)
}

// Retries forgets the differences of a test that its framework tries again.
func (p *Page) Retries(test tree.ID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.comparisons, test)
}

// Disputed takes back the edits of an entry for which tests have given different texts.
func (p *Page) Disputed(path, entry string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	same := func(e Edit) bool { return e.File == path && e.Entry == entry }
	if f := p.files[path]; f != nil {
		f.edits = slices.DeleteFunc(f.edits, same)
	}
	for test, all := range p.comparisons {
		p.comparisons[test] = slices.DeleteFunc(all, func(c Comparison) bool { return c.Caused == nil && same(c.Edit) })
	}
	p.Agrees(path, entry)
}

func (p *Page) judgeComparisons(test tree.ID, result results.Result) results.Result {
	comparisons := p.comparisons[test]
	delete(p.comparisons, test)
	if p.comparisons == nil || result.Outcome != results.Passed && result.Outcome != results.Failed {
		return result
	}
	lineage := p.run.ledger.Lineage(test)
	if !slices.ContainsFunc(lineage, func(s results.Standing) bool { return s.Unit != nil }) {
		return result
	}
	s := subjectOf(lineage)
	p.run.disown(s.path, func(owner tree.ID) bool { return owner == test })
	for _, c := range slices.Backward(comparisons) {
		if c.Owner = s.path; c.Caused == nil {
			if result.Outcome == results.Passed {
				p.submit(c.Edit, true)
			}
			continue
		}
		if i := slices.IndexFunc(result.Failures, func(f results.Failure) bool { return f.Change == "" && c.Caused(f) }); i >= 0 {
			if c.First && !p.Writable() {
				result.Failures[i].Message += "\nIt has not been stored, and CI stores none; run the test locally and commit " + userfile.Shorten(c.File)
			}
			result.Failures[i].Diff = &results.Diff{Expected: c.Old, Actual: c.New}
			result.Failures[i].Change = p.submit(c.Edit, false)
			p.run.own(c.slot(fileDigest(c.File)), c.Edit)
		}
	}
	return result
}

// owners has the test of each slot, by Edit.Owner. It needs the lock.
func (r *Run) owners(owner string) map[string]tree.ID {
	if r.owned == nil {
		r.owned = map[string]map[string]tree.ID{}
		for slot := range r.earlier() {
			if e, ok := kept(slot); ok && e.Owner != "" {
				r.owners(e.Owner)[slot] = e.Test
			}
		}
	}
	if r.owned[owner] == nil {
		r.owned[owner] = map[string]tree.ID{}
	}
	return r.owned[owner]
}

func (r *Run) own(slot string, e Edit) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.owners(e.Owner)[slot] = e.Test
}

// disown drops the waiting changes of some of a file's tests.
func (r *Run) disown(owner string, chosen func(test tree.ID) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	slots := r.owners(owner)
	for slot, test := range slots {
		if chosen(test) {
			r.drop(slot)
			delete(slots, slot)
		}
	}
}

// Source returns a file as it was when the run began, so that positions in the run's builds hold for it.
func (p *Page) Source(path string) (string, error) {
	r := p.run
	r.mu.Lock()
	defer r.mu.Unlock()
	if source, ok := r.sources[path]; ok {
		return source, nil
	}
	content, err := bounded.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("reading the source of a snapshot: %w", err)
	}
	// A time in the future comes from another machine's clock.
	if info, err := os.Stat(path); err != nil || info.ModTime().After(r.began) && !info.ModTime().After(time.Now()) {
		return "", fmt.Errorf("%s %w", userfile.Shorten(path), errStale)
	}
	r.sources[path] = string(content)
	return r.sources[path], nil
}

// Left notes what a page has left over when a test file has ended. What is obsolete is left by every such page.
func (p *Page) Left(testFile string, left Leftovers) {
	r := p.run
	r.mu.Lock()
	defer r.mu.Unlock()
	if earlier, ok := r.leftovers[testFile+Suffix]; ok {
		unused := map[string]bool{}
		for _, e := range earlier.Removals {
			unused[e.Entry] = true
		}
		left.Removals = slices.DeleteFunc(left.Removals, func(e Edit) bool { return !unused[e.Entry] })
	}
	r.leftovers[testFile+Suffix] = left
}

// sweepForeign returns the obsolete snapshots of a file whose tests have all passed or been skipped,
// and reports whether it has removed them.
func (r *Run) sweepForeign(path string, c *census, prune bool, watcher Watcher) (removed bool, lines []string) {
	if r.owned != nil {
		r.disown(path, func(test tree.ID) bool { _, known := r.ledger.Standing(test); return !known })
	}
	left := r.leftovers[path]
	obsolete := slices.DeleteFunc(left.Removals, func(e Edit) bool {
		return slices.ContainsFunc(c.skippedTitles, func(titles []string) bool { return left.Belongs(e.Entry, titles) })
	})
	if len(obsolete) == 0 {
		return false, nil
	}
	for _, e := range obsolete {
		lines = append(lines, userfile.Shorten(e.File)+": "+quote(e.Entry))
	}
	if prune {
		announceWrite(watcher, obsolete[0].File)
		if _, err := apply(obsolete[0].File, obsolete); err != nil {
			r.ledger.Notice("Could not prune: " + err.Error())
			return false, lines
		}
	}
	return prune, lines
}
