package regressor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"footlight/discovery/bounded"
	"footlight/discovery/tree"
)

const (
	// lockPatience is far more than a write takes: a process that holds a lock this long is suspended.
	lockPatience = 30 * time.Second
	draftSuffix  = ".tmp"
)

// readBook gives an empty book for a file that does not exist.
func readBook(path string) (book, error) {
	content, err := bounded.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return book{}, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading baselines: %w", err)
	}
	return decode(path, content)
}

// editBook changes a baseline file as it is now, whatever other runs have done to it. One left empty is removed.
func editBook(path string, edit func(book)) error {
	return locked(path, func(path string) error {
		b, err := readBook(path)
		if err != nil {
			return err
		}
		before := b.encode()
		edit(b)
		switch after := b.encode(); {
		case bytes.Equal(before, after):
			return nil
		case len(b) == 0:
			return os.Remove(path)
		default:
			return replace(path, after)
		}
	})
}

// locked calls write with a file's real path, while no other run or review can write the file.
// The lock is in the cache, where it is in nobody's way.
func locked(path string, write func(path string) error) error {
	dir, err := cacheDir("locks")
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err == nil {
		ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
		defer cancel()
		// Files share 256 locks, so that the folder does not grow.
		lock := flock.New(filepath.Join(dir, fileDigest(path)[:2]))
		defer lock.Close()
		_, err = lock.TryLockContext(ctx, 2*time.Millisecond)
	}
	if err != nil {
		return fmt.Errorf("locking %s against other runs: %w", shorten(path), err)
	}
	return write(resolve(path))
}

// replace writes a file whole or not at all, and keeps its permissions. The caller holds its lock.
func replace(path string, content []byte) error {
	draft := path + draftSuffix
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
		return fmt.Errorf("writing %s: %w", shorten(path), err)
	}
	return nil
}

func cacheDir(name string) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "footlight", name), err
}

// resolve follows the links in a path, as far as it exists.
func resolve(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(resolve(dir), filepath.Base(path))
	}
	return path
}

// shorten spells a path for a message.
func shorten(path string) string {
	folder, _ := os.Getwd()
	return tree.Relative([]string{folder, resolve(folder)}, path)
}
