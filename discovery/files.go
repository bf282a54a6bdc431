package discovery

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"footlight/discovery/bounded"
	"footlight/discovery/stamp"
)

// Files is the finders' view of the disk, with unsaved buffers laid over it. It remembers what was
// looked at, but not the content, so that it can tell later what has changed. The watcher's events and
// a run's own check both come down to recheck. Its exported methods are safe for concurrent use.
type Files struct {
	mu      sync.Mutex
	folders map[string]*folder
	buffers map[string][]byte
	// drafts are the buffers that have yet to be saved for the first time.
	drafts map[string]bool
	// walks holds the result of Walk by root, until the workspace is reshaped.
	walks   map[string][]string
	watches watches

	// What has changed since the last complete pass.
	changed  map[string]bool
	reshaped bool
}

// folder is what was looked at in one folder.
type folder struct {
	listing *Listing // nil if only single files were asked for
	// stamps are by path. A nil stamp is never fresh.
	stamps map[string]*stamp.Set
	// alone are the stamps of files that bear on no unit but their own.
	alone map[string]*stamp.Set
	// listed is the folder's own state when it was listed, if that can vouch for the listing.
	listed stamp.Folder
}

// Listing is the sorted names in a folder. A link to a file is a file; a link to a folder is left out,
// so that no walk can go in circles.
type Listing struct {
	Files, Dirs []string
	Exists      bool
}

func newFiles() *Files {
	return &Files{
		folders: map[string]*folder{}, buffers: map[string][]byte{}, drafts: map[string]bool{},
		walks: map[string][]string{}, changed: map[string]bool{}, reshaped: true,
	}
}

// List returns the names in a folder. The caller must not change them.
func (f *Files) List(dir string) Listing {
	f.mu.Lock()
	defer f.mu.Unlock()
	listing := *f.list(dir)
	for draft := range f.drafts {
		if name := filepath.Base(draft); filepath.Dir(draft) == dir && !has(listing.Files, name) {
			listing.Files = append(slices.Clone(listing.Files), name)
			slices.Sort(listing.Files)
		}
	}
	return listing
}

// Has reports whether a file or folder is on the disk.
func (f *Files) Has(path string) bool {
	f.mu.Lock()
	dir := f.folders[filepath.Dir(path)]
	if dir != nil && dir.listing != nil {
		defer f.mu.Unlock()
		return has(dir.listing.Files, filepath.Base(path)) || has(dir.listing.Dirs, filepath.Base(path))
	}
	f.mu.Unlock()
	f.stamp(path)
	_, err := os.Stat(path)
	return err == nil
}

// Read returns a file as the user sees it: its unsaved buffer, if it has one.
func (f *Files) Read(path string) ([]byte, error) {
	if text, open := f.buffer(path); open {
		return text, nil
	}
	return f.ReadSaved(path)
}

// ReadAlone is Read for a file that bears on no unit but itself, so that a run of another need not check it.
func (f *Files) ReadAlone(path string) ([]byte, error) {
	if text, open := f.buffer(path); open {
		return text, nil
	}
	f.mu.Lock()
	f.watches.add(filepath.Dir(path))
	stamps := f.folder(filepath.Dir(path)).alone
	f.mu.Unlock()
	f.stampIn(stamps, path)
	return bounded.ReadFile(path)
}

// ReadSaved returns a file as it is on the disk. Settings are read so, since runs must agree with them.
func (f *Files) ReadSaved(path string) ([]byte, error) {
	f.Follow(path)
	return bounded.ReadFile(path)
}

// Follow has a file watched that something else reads.
func (f *Files) Follow(path string) {
	f.mu.Lock()
	f.watches.add(filepath.Dir(path))
	f.mu.Unlock()
	f.stamp(path)
}

func (f *Files) buffer(path string) (text []byte, open bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	text, open = f.buffers[path]
	return text, open
}

// Doubt has a file count as changed when its folder is next checked, whatever the disk says.
func (f *Files) Doubt(path string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.folder(filepath.Dir(path)).stamps[path] = nil
}

func (f *Files) stamp(path string) {
	f.mu.Lock()
	stamps := f.folder(filepath.Dir(path)).stamps
	f.mu.Unlock()
	f.stampIn(stamps, path)
}

// stampIn keeps a path's first stamp, so that a change between two readers is seen by both.
func (f *Files) stampIn(stamps map[string]*stamp.Set, path string) {
	f.mu.Lock()
	if _, known := stamps[path]; !known {
		stamps[path] = stamp.New()
	}
	set := stamps[path]
	f.mu.Unlock()
	if set != nil {
		set.Add(path)
	}
}

func (f *Files) folder(dir string) *folder {
	if f.folders[dir] == nil {
		f.folders[dir] = &folder{stamps: map[string]*stamp.Set{}, alone: map[string]*stamp.Set{}}
	}
	return f.folders[dir]
}

func (f *Files) list(dir string) *Listing {
	known := f.folder(dir)
	if known.listing != nil {
		return known.listing
	}
	// The watch comes first, so that nothing is missed between the two.
	f.watches.add(dir)
	known.listed = stamp.NewFolder(dir)
	known.listing = readListing(dir)
	if parent := filepath.Dir(dir); !known.listing.Exists && parent != dir {
		// A missing folder is awaited in the nearest one above it, where it may have just been made.
		f.list(parent)
		f.watches.add(dir)
		known.listing = readListing(dir)
	}
	return known.listing
}

func readListing(dir string) *Listing {
	entries, err := os.ReadDir(dir)
	listing := &Listing{Exists: err == nil}
	for _, entry := range entries {
		switch {
		case entry.IsDir():
			listing.Dirs = append(listing.Dirs, entry.Name())
		case entry.Type().IsRegular(), entry.Type()&fs.ModeSymlink != 0 && isFile(filepath.Join(dir, entry.Name())):
			listing.Files = append(listing.Files, entry.Name())
		}
	}
	return listing
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func has(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

// The methods below are the workspace's. It calls them between passes, when no finder runs.

// setBuffer lays text over a file, or with nil takes it away.
func (f *Files) setBuffer(path string, text []byte) {
	if text == nil {
		delete(f.buffers, path)
	} else {
		f.buffers[path] = text
	}
	if draft := text != nil && !isFile(path); draft != f.drafts[path] {
		f.drafts[path] = true
		if !draft {
			delete(f.drafts, path)
		}
		f.reshaped = true
	}
	f.changed[path] = true
}

// recheck compares all that was looked at in a folder with the disk.
func (f *Files) recheck(dir string) {
	if known := f.folders[dir]; known != nil {
		known.listed = stamp.Folder{}
		for path := range known.alone {
			f.recheckAlone(path)
		}
		f.recheckShared(dir)
	}
}

func (f *Files) recheckAlone(path string) {
	known := f.folders[filepath.Dir(path)]
	if known == nil || known.alone[path] == nil || known.alone[path].Fresh() {
		return
	}
	delete(known.alone, path)
	f.changed[path] = true
	f.reshaped = f.reshaped || known.listing == nil && !isFile(path)
}

// recheckShared leaves out the files that were read alone, and so takes no longer in a folder of thousands.
func (f *Files) recheckShared(dir string) {
	known := f.folders[dir]
	if known == nil {
		return
	}
	if was := known.listing; was != nil && !known.listed.Fresh() {
		known.listed = stamp.NewFolder(dir)
		now := readListing(dir)
		if now.Exists != was.Exists {
			f.forget(dir)
			return
		}
		known.listing = now
		for _, name := range differing(was.Dirs, now.Dirs) {
			f.forget(filepath.Join(dir, name))
			f.reshaped = true
		}
		for _, name := range differing(was.Files, now.Files) {
			path := filepath.Join(dir, name)
			delete(f.drafts, path)
			f.changed[path], f.reshaped = true, true
		}
	}
	for path, set := range known.stamps {
		if set == nil || !set.Fresh() {
			delete(known.stamps, path)
			f.changed[path] = true
			// Where there is no listing, a stamp is all that tells of a file that came or went.
			f.reshaped = f.reshaped || known.listing == nil || shapesWorkspace(path)
		}
	}
}

func (f *Files) recheckAll() {
	for _, dir := range slices.Collect(maps.Keys(f.folders)) {
		f.recheck(dir)
	}
}

// doubtAll checks everything, and has the finders survey the workspace even if it is as it was.
func (f *Files) doubtAll() {
	f.recheckAll()
	f.reshaped = true
}

// forget drops all that is known at and below a folder, and its watches.
func (f *Files) forget(root string) {
	for dir, known := range f.folders {
		if !Within(root, dir) {
			continue
		}
		for _, stamps := range []map[string]*stamp.Set{known.stamps, known.alone} {
			for path := range stamps {
				f.changed[path] = true
			}
		}
		f.watches.remove(dir)
		delete(f.folders, dir)
		f.reshaped = true
	}
}

// differing returns the names that are in only one of two sorted lists.
func differing(a, b []string) []string {
	if slices.Equal(a, b) {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(a, b), func(name string) bool { return has(a, name) && has(b, name) })
}
