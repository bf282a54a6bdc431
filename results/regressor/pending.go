package regressor

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"footlight/results/userfile"
)

// Pending changes are files in one folder of the user's cache, so they need no lock, and a review finds them from
// whichever folder the tests were run. A file's name is its slot: the digests of the baseline's file, test and key.
// A change's id is its slot and the digest of its texts.
const (
	digestLength = 16
	slotLength   = 3 * digestLength
)

// record is an edit as its slot holds it.
type record struct {
	Edit
	FormatName string
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:digestLength/2])
}

func fileDigest(path string) string { return digest(userfile.Resolve(path)) }

func slotOf(fileDigest string, n name) string { return fileDigest + digest(n.Test) + digest(n.Key) }

func slotPath(slot string) (string, error) {
	dir, err := userfile.CacheDir("changes")
	return filepath.Join(dir, slot), err
}

// slots lists those that hold a change.
func slots() ([]string, error) {
	dir, err := userfile.CacheDir("changes")
	if err != nil {
		return nil, nil // with no cache, none was kept
	}
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("listing pending changes: %w", err)
	}
	var names []string
	for _, file := range files {
		if len(file.Name()) == slotLength {
			names = append(names, file.Name())
		}
	}
	return names, nil
}

// keep puts a change in its slot, in place of any other, and returns its id.
func keep(slot string, e Edit) (string, error) {
	e.ID = slot + digest(digest(e.Old)+e.New)
	path, err := slotPath(slot)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	var draft *os.File
	if err == nil {
		draft, err = os.CreateTemp(filepath.Dir(path), "draft")
	}
	if err == nil {
		if err = errors.Join(json.NewEncoder(draft).Encode(record{e, e.Format.Name()}), draft.Close()); err == nil {
			err = os.Rename(draft.Name(), path)
		}
		if err != nil {
			_ = os.Remove(draft.Name())
		}
	}
	if err != nil {
		return "", fmt.Errorf("keeping a change for review: %w", err)
	}
	return e.ID, nil
}

// kept returns the change in a slot. One that cannot be read is none: the next run makes it again.
func kept(slot string) (e record, ok bool) {
	path, err := slotPath(slot)
	if err != nil {
		return e, false
	}
	content, err := os.ReadFile(path)
	ok = err == nil && json.Unmarshal(content, &e) == nil && strings.HasPrefix(e.ID, slot) && e.FormatName != ""
	return e, ok
}

func drop(slot string) error {
	path, err := slotPath(slot)
	if err == nil {
		err = os.Remove(path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("dropping a pending change: %w", err)
	}
	return nil
}
