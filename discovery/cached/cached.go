// Package cached names the entries of the user's cache that can be made again, and removes those that nothing uses.
package cached

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// lifetime is how long an entry outlasts its last use.
const lifetime = 30 * 24 * time.Hour

// Path returns the place of the file or folder for a key, among those of its kind, and notes that it is used.
// A kind grows only by a new entry, so that is when the old ones go.
func Path(kind string, key ...any) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir, sum := filepath.Join(cache, "footlight", kind), sha256.Sum256(fmt.Appendln(nil, key...))
	path, now := filepath.Join(dir, fmt.Sprintf("%x", sum[:16])), time.Now()
	if os.Chtimes(path, now, now) == nil {
		return path, nil
	}
	entries, _ := os.ReadDir(dir) // the first entry has no folder yet
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) > lifetime {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name())) // the next new entry tries again
		}
	}
	return path, os.MkdirAll(dir, 0o700)
}
