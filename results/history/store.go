package history

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	// maxSegments is how many saves pile up before they are made one.
	maxSegments = 8
	// maxAge is how long a result, or a workspace's whole history, is kept unused.
	maxAge = 30 * 24 * time.Hour
	// screenshotGrace keeps a picture that no last result names, for a run under way and a report still being read.
	screenshotGrace = time.Hour

	segmentSuffix = ".results"
)

// store is a folder of segments: files of entries that are written once. So a save costs only
// what its run added, and processes need no lock.
type store struct {
	// dir is empty where the user has no cache folder.
	dir, screenshots string
	// seen names the segments whose entries the history has.
	seen   map[string]bool
	loaded bool
}

func newStore(folder string) store {
	s := store{seen: map[string]bool{}}
	if cache, err := os.UserCacheDir(); err == nil {
		sum := sha256.Sum256([]byte(filepath.Clean(folder)))
		s.dir = filepath.Join(cache, "footlight", "history", hex.EncodeToString(sum[:8]))
		s.screenshots = filepath.Join(s.dir, "screenshots")
	}
	return s
}

func (s *store) segments() []string {
	var names []string
	files, _ := os.ReadDir(s.dir)
	for _, file := range files {
		if strings.HasSuffix(file.Name(), segmentSuffix) {
			names = append(names, file.Name())
		}
	}
	return names
}

func (s *store) unread() []entry {
	s.loaded = true
	var all []entry
	for _, name := range s.segments() {
		if s.seen[name] {
			continue
		}
		s.seen[name] = true
		content, err := os.ReadFile(filepath.Join(s.dir, name))
		var entries []entry
		if errors.Is(err, os.ErrNotExist) {
			return append(all, s.unread()...) // another process has merged it into a new one
		} else if err == nil && gob.NewDecoder(bytes.NewReader(content)).Decode(&entries) == nil {
			all = append(all, entries...)
		}
	}
	return all
}

func (s *store) add(entries []entry) error {
	if s.dir == "" {
		return nil
	}
	var content bytes.Buffer
	name := strings.ToLower(rand.Text()) + segmentSuffix
	path := filepath.Join(s.dir, name)
	err := errors.Join(gob.NewEncoder(&content).Encode(entries), os.MkdirAll(s.dir, 0o700))
	if err == nil {
		err = os.WriteFile(path+".part", content.Bytes(), 0o600)
	}
	if err == nil {
		err = os.Rename(path+".part", path)
	}
	if err != nil {
		_ = os.Remove(path + ".part")
		return fmt.Errorf("saving the results for later runs: %w", err)
	}
	s.seen[name] = true
	return nil
}

// replace makes one segment of those that have been seen, and removes what is of no more use.
func (s *store) replace(entries []entry) error {
	merged := s.seen
	s.seen = map[string]bool{}
	if err := s.add(entries); err != nil {
		s.seen = merged
		return err
	}
	for name := range merged {
		_ = os.Remove(filepath.Join(s.dir, name))
	}
	named := map[string]bool{}
	for _, e := range entries {
		named[e.Result.Screenshot] = true
	}
	prune(s.screenshots, screenshotGrace, named)
	prune(filepath.Dir(s.dir), maxAge, nil)
	return nil
}

func prune(dir string, age time.Duration, keep map[string]bool) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		path := filepath.Join(dir, file.Name())
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > age && !keep[path] {
			_ = os.RemoveAll(path)
		}
	}
}
