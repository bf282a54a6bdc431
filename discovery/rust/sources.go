package rust

import (
	"crypto/sha256"
	"path/filepath"
	"slices"

	"footlight/discovery"
	"footlight/discovery/rust/rusttests"
)

// source is one version of a Rust file. Its text is not kept.
type source struct {
	sum [sha256.Size]byte
	// doubted is set from when the file may have changed until it is found not to have.
	doubted bool
	broken  bool
	// outline is from the last version that was not broken, if there was one.
	outline *rusttests.File
	err     error
}

// sources are the Rust files that have been read, by path.
type sources struct {
	files  *discovery.Files
	byPath map[string]*source
}

func (s *sources) doubt(path string) {
	if src := s.byPath[path]; src != nil {
		src.doubted = true
	}
}

// get returns the current version of a file: the same pointer for as long as its text is the same.
// It returns nil if there is no such file.
func (s *sources) get(path string) *source {
	if _, there := slices.BinarySearch(s.files.List(filepath.Dir(path)).Files, filepath.Base(path)); !there {
		delete(s.byPath, path)
		return nil
	}
	old := s.byPath[path]
	if old != nil && !old.doubted {
		return old
	}
	text, err := s.files.Read(path)
	src := &source{sum: sha256.Sum256(text), err: err}
	if old != nil && old.sum == src.sum && old.err == nil && err == nil {
		old.doubted = false
		return old
	}
	if err == nil {
		src.outline, src.err = rusttests.ParseFile(path, text)
	}
	src.broken = src.outline != nil && src.outline.Broken
	if src.broken && old != nil && old.outline != nil && !old.outline.Broken {
		src.outline = old.outline
	}
	s.byPath[path] = src
	return src
}
