package rust

import (
	"cmp"
	"encoding/gob"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// cacheBytes bounds the bound modules that are kept on disk. Each edit makes one, so their age is no bound.
const cacheBytes = 256 << 20

// recall returns nil for an entry that is missing or cut short.
func recall(entry string) bindings {
	file, err := os.Open(entry)
	if err != nil {
		return nil
	}
	defer file.Close()
	var files bindings
	if gob.NewDecoder(file).Decode(&files) != nil {
		return nil
	}
	_ = os.Chtimes(entry, time.Time{}, time.Now())
	return files
}

// remember adds an entry, and drops those that were used longest ago. A failure costs only the time to bind again.
func remember(entry string, files bindings) {
	cache := filepath.Dir(entry)
	_ = os.MkdirAll(cache, 0o700)
	draft, err := os.CreateTemp(cache, "draft")
	if err != nil {
		return
	}
	if cmp.Or(gob.NewEncoder(draft).Encode(files), draft.Close()) == nil {
		_ = os.Rename(draft.Name(), entry)
	}
	var kept []fs.FileInfo
	entries, _ := os.ReadDir(cache)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			kept = append(kept, info)
		}
	}
	slices.SortFunc(kept, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for _, info := range kept {
		if size += info.Size(); size > cacheBytes {
			_ = os.Remove(filepath.Join(cache, info.Name()))
		}
	}
}
