package script

import (
	"context"
	"crypto/sha256"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"footlight/discovery"
	"footlight/discovery/script/jstests"
)

// source is one version of a script. Its text is not kept.
type source struct {
	sum [sha256.Size]byte
	// doubted is set from when the file may have changed until it is found not to have.
	doubted bool
	// The rest is from the last version that had no syntax error. If there was none, tests is nil.
	tests *jstests.File
	kind
	imports []string
	usesDOM bool
	// contexts are its calls of require.context.
	contexts []jstests.Context
}

// kind is what decides whether a file is a unit, and how it is loaded.
type kind struct {
	jstests.Hints
	parsed, hasTests, forOtherRunner bool
}

func kindOf(file *jstests.File) kind {
	if file == nil {
		return kind{}
	}
	return kind{Hints: file.Hints, parsed: true, hasTests: file.HasTests(), forOtherRunner: slices.ContainsFunc(file.Imports, isOtherRunner)}
}

// mayHaveTests is also true of a file that has never been parsed: running it shows the user why.
func (k kind) mayHaveTests() bool { return k.hasTests || !k.parsed }

// sources are the scripts that have been read, by path.
type sources struct {
	files  *discovery.Files
	byPath map[string]*source
}

// get returns the current version of a file.
func (s *sources) get(path string) *source {
	if src := s.byPath[path]; src == nil || src.doubted {
		s.byPath[path] = s.read(path, src)
	}
	return s.byPath[path]
}

// load reads files on all processors, ahead of get.
func (s *sources) load(ctx context.Context, paths []string) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	loaded := make([]*source, len(paths))
	for i, path := range paths {
		if old := s.byPath[path]; (old == nil || old.doubted) && ctx.Err() == nil {
			group.Go(func() error { loaded[i] = s.read(path, old); return nil })
		}
	}
	_ = group.Wait()
	for i, src := range loaded {
		if src != nil {
			s.byPath[paths[i]] = src
		}
	}
}

func (s *sources) read(path string, old *source) *source {
	src := &source{}
	if old != nil {
		*src = *old
	}
	// A file that cannot be read is like one with a syntax error: a run will say what is wrong.
	text, err := s.files.ReadAlone(path)
	src.sum, src.doubted = sha256.Sum256(text), false
	if err != nil || old != nil && old.parsed && old.sum == src.sum {
		return src
	}
	if file, err := jstests.Parse(path, text); err == nil {
		src.tests, src.kind, src.imports, src.usesDOM = file, kindOf(file), file.Imports, usesDOM(text)
		src.contexts = jstests.Contexts(path, text)
	}
	return src
}

func (s *sources) doubt(path string) {
	if src := s.byPath[path]; src != nil {
		src.doubted = true
	}
}

// changedKind reads a known file again, and reports whether a survey could now come out otherwise.
func (s *sources) changedKind(path string, isEvidence bool) bool {
	old := s.byPath[path]
	if old == nil {
		return false
	}
	now := s.get(path)
	return old.kind != now.kind || !slices.Equal(old.contexts, now.contexts) ||
		isEvidence && (old.usesDOM != now.usesDOM || !slices.Equal(old.imports, now.imports))
}
