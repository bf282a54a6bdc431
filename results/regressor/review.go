package regressor

import (
	"cmp"
	"encoding/hex"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"footlight/results/userfile"
)

// ErrNotPending is the error of an id whose change has been decided, or replaced by a later run.
var ErrNotPending = errors.New("the change no longer waits; run its test again")

// Review is the pending changes of one folder. They outlive the process. It is safe for concurrent use.
type Review struct {
	folder, real string
	formats      []Format
}

// Open returns the review of the files in a folder, or of one file. The path is absolute.
// It can store changes of baseline files, of source code, and of the formats given.
func Open(folder string, formats ...Format) *Review {
	return &Review{folder: folder, real: userfile.Resolve(folder), formats: append([]Format{books{}, sources{}}, formats...)}
}

// Pending returns the changes that wait, in the order of their files and lines.
func (r *Review) Pending() ([]Change, error) {
	all, err := slots()
	var edits []Edit
	elsewhere := map[string]bool{}
	for _, slot := range all {
		if elsewhere[slot[:digestLength]] {
			continue
		}
		e, ok := kept(slot)
		if !ok {
			continue
		}
		if _, gone := os.Stat(strings.TrimSuffix(e.File, Suffix)); errors.Is(gone, fs.ErrNotExist) {
			_ = drop(slot) // its test is gone
			continue
		}
		var fileIsHere, callIsHere bool
		e.File, fileIsHere = r.respell(e.File)
		e.Path, callIsHere = r.respell(e.Path)
		// A file that tests share may lie above them all.
		if fileIsHere || callIsHere && e.Entry != "" {
			edits = append(edits, e.Edit)
		} else if e.Entry == "" {
			elsewhere[slot[:digestLength]] = true
		}
	}
	slices.SortFunc(edits, func(a, b Edit) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, bySource(a, b), a.Name.compare(b.Name), strings.Compare(a.Entry, b.Entry))
	})
	changes := make([]Change, len(edits))
	for i, e := range edits {
		changes[i] = e.Change
	}
	return changes, err
}

// respell spells a path through the folder, which the run may have reached by other links, if it is in there.
func (r *Review) respell(path string) (string, bool) {
	if rel, err := filepath.Rel(r.folder, path); err == nil && filepath.IsLocal(rel) {
		return path, true
	}
	if rel, err := filepath.Rel(r.real, userfile.Resolve(path)); err == nil && filepath.IsLocal(rel) {
		return filepath.Join(r.folder, rel), true
	}
	return path, false
}

// Accept stores changes. It refuses one whose baseline is no longer Old, which then waits no more, and goes on
// with the others.
func (r *Review) Accept(ids ...string) error {
	_, err := r.Store(ids)
	return err
}

// Store is Accept, and also counts the changes that it has stored.
func (r *Review) Store(ids []string) (stored int, err error) {
	edits, err := r.find(ids)
	errs := []error{err}
	byFile := map[string][]Edit{}
	for _, e := range edits {
		byFile[e.File] = append(byFile[e.File], e)
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		made, err := apply(file, byFile[file])
		stored += len(made)
		if errs = append(errs, err); err == nil || errors.Is(err, errStale) {
			errs = append(errs, dropAll(byFile[file]))
		}
	}
	return stored, errors.Join(errs...)
}

// Reject drops changes, and leaves their baselines as they are.
func (r *Review) Reject(ids ...string) error {
	edits, err := r.find(ids)
	return errors.Join(err, dropAll(edits))
}

func (r *Review) find(ids []string) (edits []Edit, err error) {
	for _, id := range ids {
		var e record
		if _, malformed := hex.DecodeString(id); malformed == nil && len(id) > slotLength {
			e, _ = kept(id[:slotLength])
		}
		known := slices.IndexFunc(r.formats, func(format Format) bool { return format.Name() == e.FormatName })
		if e.ID == id && known >= 0 {
			e.Format = r.formats[known]
			edits = append(edits, e.Edit)
		} else {
			err = ErrNotPending
		}
	}
	return edits, err
}

func dropAll(edits []Edit) error {
	for _, e := range edits {
		if err := drop(e.ID[:slotLength]); err != nil {
			return err
		}
	}
	return nil
}
