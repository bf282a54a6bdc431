package regressor

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"footlight/discovery/tree"
	"footlight/results"
	"footlight/results/userfile"
)

// Options says what a run may write.
type Options struct {
	// Update accepts each change at once. Prune removes obsolete baselines.
	Update, Prune bool
	// ReadOnly overrides both, and has a missing baseline fail.
	ReadOnly bool
	// Whole is set for a run of the whole workspace.
	Whole bool
	// Leader, if set, is the browser that has run the same tests first, and alone changes the baselines that exist.
	Leader string
}

// Run is one run's use of baselines. It is safe for concurrent use.
type Run struct {
	ledger  *results.Ledger
	options Options
	began   time.Time
	// earlier has the slots that held a change before the run made any.
	earlier func() map[string]bool

	mu sync.Mutex
	// used has, by file, the baselines that tests have asked for.
	used map[string]map[name]bool
	// waiting has the slots of the run's own changes.
	waiting map[string]bool
	// shared has, by slot, the edits of the entries that tests share. written has the slots that were stored.
	shared  map[string]Edit
	written map[string]bool
	// added and updated count what was stored, by file.
	added, updated tally
	// owned, sources and leftovers are for the snapshots that frameworks compare.
	owned     map[string]map[string]tree.ID
	sources   map[string]string
	leftovers map[string]Leftovers
}

// NewRun begins a run. Report ends it.
func NewRun(ledger *results.Ledger, options Options) *Run {
	return &Run{
		ledger: ledger, options: options, used: map[string]map[name]bool{}, waiting: map[string]bool{}, added: tally{}, updated: tally{},
		shared: map[string]Edit{}, written: map[string]bool{}, began: time.Now(), sources: map[string]string{}, leftovers: map[string]Leftovers{},
		earlier: sync.OnceValue(func() map[string]bool {
			held := map[string]bool{}
			all, _ := slots() // what cannot be listed is not offered for review either
			for _, slot := range all {
				held[slot] = true
			}
			return held
		}),
	}
}

func (r *Run) use(path string, n name) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.used[path] == nil {
		r.used[path] = map[name]bool{}
	}
	r.used[path][n] = true
}

// propose has a change wait, and returns its id if it does.
func (r *Run) propose(slot string, e Edit) string {
	if r.options.ReadOnly {
		return ""
	}
	if leader := r.options.Leader; leader != "" {
		r.ledger.Advise("All browsers are held against the same baselines. Only the first, " + leader + ", updates them or has a change wait for review.")
		return ""
	}
	id, err := keep(slot, e)
	if err != nil {
		r.ledger.Notice("Changes cannot be kept for review, because the user's cache folder cannot be written.")
		return ""
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.waiting[slot] = true
	return id
}

// withdraw drops the change in a slot, unless it is a shared one that a test of this run has asked for.
func (r *Run) withdraw(slot string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, wanted := r.shared[slot]; !wanted {
		r.drop(slot)
	}
}

// drop needs the lock.
func (r *Run) drop(slot string) {
	if !r.options.ReadOnly && r.options.Leader == "" && (r.waiting[slot] || r.earlier()[slot]) && drop(slot) == nil {
		delete(r.waiting, slot)
	}
}

func (r *Run) stored(f *file, edits []Edit) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range edits {
		slot := e.slot(f.digest)
		r.drop(slot)
		switch {
		case r.written[slot]:
		case e.first:
			r.added[f.path]++
		default:
			r.updated[f.path]++
		}
		r.written[slot] = true
	}
}

// Stored counts the baselines that the run has written so far.
func (r *Run) Stored() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.written)
}

// Report tells the user what was stored and what waits.
func (r *Run) Report() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.added) > 0 {
		r.ledger.Notice("Stored " + r.added.describe("new baseline") + ".")
	}
	if len(r.updated) > 0 {
		r.ledger.Notice("Updated " + r.updated.describe("baseline") + ".")
	}
	if len(r.waiting) > 0 {
		r.ledger.Advise(count(len(r.waiting), "change") + " waiting for review: run `footlight review`.")
	}
	if r.options.ReadOnly && (r.options.Update || r.options.Prune) {
		r.ledger.Notice("CI is set, so no baseline is written or removed.")
	}
}

// tally counts baselines by file.
type tally map[string]int

func (t tally) describe(noun string) string {
	const mostNamed = 3
	total := 0
	var paths []string
	for _, path := range slices.Sorted(maps.Keys(t)) {
		total, paths = total+t[path], append(paths, userfile.Shorten(path))
	}
	if len(paths) > mostNamed {
		return count(total, noun) + " in " + count(len(paths), "file")
	}
	return count(total, noun) + " in " + strings.Join(paths, ", ")
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
