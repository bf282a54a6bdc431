// Package stamp tells whether the files that something was made from are still as they were.
package stamp

import (
	"hash/maphash"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"footlight/discovery/bounded"
)

// coarsestClock is the step of the coarsest file times in use (FAT's). A file written within it
// can be written again with no change of time, so its content is compared too.
const coarsestClock = 2 * time.Second

// Set is the state of some files and folders. A folder's state is the names in it, and a path
// that does not exist has a state too. It is safe for concurrent use.
type Set struct {
	seed   maphash.Seed
	mu     sync.Mutex
	states map[string]state
	// doubted is set when a file may have changed between its use and its stamp.
	doubted bool
}

type state struct {
	info fs.FileInfo // nil if the path does not exist
	// sum is the hash of the content, kept for folders and while the file's time cannot be trusted.
	sum    uint64
	summed bool
}

// New stamps paths that are about to be read.
func New(paths ...string) *Set {
	s := &Set{seed: maphash.MakeSeed(), states: make(map[string]state, len(paths))}
	s.Add(paths...)
	return s
}

// Add stamps more paths that are about to be read. A path keeps its first stamp.
func (s *Set) Add(paths ...string) {
	for _, path := range paths {
		s.add(path)
	}
}

// AddRead stamps paths that were read at some time after since. If one was written that late,
// nobody knows which content was read, and the set is never fresh.
func (s *Set) AddRead(since time.Time, paths ...string) {
	// File times come from a clock that lags by up to a scheduler tick.
	const tick = 20 * time.Millisecond
	limit := since.Add(-tick).UnixNano()
	for _, path := range paths {
		if st, added := s.add(path); added && st.info != nil && changeTime(st.info) > limit {
			s.Doubt()
		}
	}
}

// Doubt records that there are inputs which cannot be named, so that the set is never fresh.
func (s *Set) Doubt() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.doubted = true
}

// Paths returns the stamped paths.
func (s *Set) Paths() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.states))
}

// Has reports whether the path is stamped.
func (s *Set) Has(path string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, ok := s.states[path]
	return ok
}

// HasBelow reports whether any stamped path is inside the folder.
func (s *Set) HasBelow(dir string) bool {
	return s.anyBelow(dir, func(string) bool { return true })
}

// ChangedBelow reports whether any stamped path inside the folder may no longer be as it was.
func (s *Set) ChangedBelow(dir string) bool {
	return s.anyBelow(dir, func(path string) bool { return s.doubted || s.changed(path) })
}

func (s *Set) anyBelow(dir string, matches func(path string) bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	prefix := dir + string(os.PathSeparator)
	for path := range s.states {
		if strings.HasPrefix(path, prefix) && matches(path) {
			return true
		}
	}
	return false
}

// Fresh reports whether every path is as it was stamped. It asks the disk, not a watcher, which may be behind.
func (s *Set) Fresh() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.doubted {
		return false
	}
	for path := range s.states {
		if s.changed(path) {
			return false
		}
	}
	return true
}

// Changed reports whether a path is stamped, and may no longer be as it was.
func (s *Set) Changed(path string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, stamped := s.states[path]
	return stamped && (s.doubted || s.changed(path))
}

func (s *Set) changed(path string) bool {
	was := s.states[path]
	now := s.read(path, was.summed)
	if !now.equal(was) {
		return true
	}
	if now.summed {
		now.summed = now.info.IsDir() || recent(now.info)
		s.states[path] = now
	}
	return false
}

func (s *Set) add(path string) (st state, added bool) {
	if s.Has(path) {
		return state{}, false
	}
	st = s.read(path, false)
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, raced := s.states[path]; raced {
		return state{}, false
	}
	s.states[path] = st
	return st, true
}

func (s *Set) read(path string, withSum bool) state {
	info, err := os.Stat(path)
	if err != nil {
		return state{}
	}
	st := state{info: info, summed: info.IsDir() || info.Mode().IsRegular() && (withSum || recent(info))}
	if !st.summed {
		return st
	}
	// What cannot be read sums as empty, and so differs once it can be.
	var h maphash.Hash
	h.SetSeed(s.seed)
	if info.IsDir() {
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			_, _ = h.WriteString(entry.Name() + "/")
		}
	} else {
		content, _ := bounded.ReadFile(path)
		_, _ = h.Write(content)
	}
	st.sum = h.Sum64()
	return st
}

func recent(info fs.FileInfo) bool {
	return time.Since(time.Unix(0, changeTime(info))) < coarsestClock
}

func (now state) equal(was state) bool {
	switch {
	case now.info == nil || was.info == nil:
		return now.info == was.info
	case was.summed:
		return now.summed && now.sum == was.sum
	default:
		return os.SameFile(now.info, was.info) && now.info.Size() == was.info.Size() && changeTime(now.info) == changeTime(was.info)
	}
}

// Written returns when a file last changed, whatever time a copy has given it. It is zero for a missing file.
func Written(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return time.Unix(0, changeTime(info))
}
