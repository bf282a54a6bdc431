// Package userfile writes files that are users' data: whole or not at all, and one process at a time.
package userfile

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"footlight/discovery/tree"
)

// DraftSuffix ends the name under which a file is written before it takes its place.
const DraftSuffix = ".tmp"

// lockPatience is far more than a write takes: a process that holds a lock this long is suspended.
const lockPatience = 30 * time.Second

// Locked calls write with a file's real path, while no other run or review can write the file.
// The lock is in the cache, where it is in nobody's way. Files share locks, so write must not take another.
func Locked(path string, write func(path string) error) error {
	real := Resolve(path)
	dir, err := CacheDir("locks")
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err == nil {
		ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
		defer cancel()
		// Files share 256 locks, so that the folder does not grow.
		sum := sha256.Sum256([]byte(real))
		lock := flock.New(filepath.Join(dir, hex.EncodeToString(sum[:1])))
		defer lock.Close()
		_, err = lock.TryLockContext(ctx, 2*time.Millisecond)
	}
	if err != nil {
		return fmt.Errorf("locking %s against other runs: %w", Shorten(path), err)
	}
	return write(real)
}

// Replace writes a file whole or not at all, and keeps its permissions. The caller holds its lock.
func Replace(path string, content []byte) error {
	draft := path + DraftSuffix
	_ = os.Remove(draft) // left by a process that was killed
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		if info, missing := os.Stat(path); missing == nil {
			_ = file.Chmod(info.Mode().Perm()) // some file systems have no permissions
		}
		_, err = file.Write(content)
		err = errors.Join(err, file.Sync(), file.Close())
	}
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft)
		return fmt.Errorf("writing %s: %w", Shorten(path), err)
	}
	return nil
}

// CacheDir names a folder for what is kept about users' files, but not among them.
func CacheDir(name string) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "footlight", name), err
}

// Resolve follows the links in a path, as far as it exists.
func Resolve(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(Resolve(dir), filepath.Base(path))
	}
	return path
}

// Shorten spells a path for a message.
func Shorten(path string) string {
	folder, _ := os.Getwd()
	return tree.Relative([]string{folder, Resolve(folder)}, path)
}
