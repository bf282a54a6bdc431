// Package scratch makes the temporary folders that hold all of Footlight's temporary files.
package scratch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

const (
	prefix = "footlight-"
	// The owner holds a lock on lockName for as long as it lives, and makes ownedName once it has the lock.
	lockName  = "lock"
	ownedName = "owned"
)

// Dir is a temporary folder that is removed by Close or, if its process is killed, by the next one's Sweep.
type Dir struct {
	path string
	lock *flock.Flock
}

// New makes the folder.
func New() (*Dir, error) {
	path, err := os.MkdirTemp("", prefix)
	if err != nil {
		return nil, fmt.Errorf("making a temporary folder: %w", err)
	}
	d := &Dir{path: path, lock: flock.New(filepath.Join(path, lockName))}
	if err := errors.Join(d.lock.Lock(), os.WriteFile(filepath.Join(path, ownedName), nil, 0o600)); err != nil {
		return nil, errors.Join(fmt.Errorf("claiming %s: %w", path, err), d.Close())
	}
	return d, nil
}

// Path is where the folder is.
func (d *Dir) Path() string { return d.path }

// Sub makes a new folder inside. Its name is short, because a socket's path is limited to about 100 bytes.
func (d *Dir) Sub() (string, error) {
	return os.MkdirTemp(d.path, "")
}

// Close removes the folder and all in it.
func (d *Dir) Close() error {
	return errors.Join(d.lock.Close(), Remove(d.path))
}

// Sweep removes the folders of Footlight processes that died without doing so.
func Sweep() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		path := filepath.Join(os.TempDir(), entry.Name())
		if _, err := os.Stat(filepath.Join(path, ownedName)); err != nil {
			continue
		}
		orphan := Dir{path: path, lock: flock.New(filepath.Join(path, lockName), flock.SetFlag(os.O_RDWR))}
		if free, _ := orphan.lock.TryLock(); free {
			_ = orphan.Close() // the next sweep tries again
		}
	}
}

// Remove is os.RemoveAll for a folder in which tests may have taken permissions away.
func Remove(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(at string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(at, 0o700) // RemoveAll reports what this cannot mend
		}
		return nil
	})
	return os.RemoveAll(path)
}
