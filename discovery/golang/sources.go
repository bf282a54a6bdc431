package golang

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"footlight/discovery"
	"footlight/discovery/golang/gotests"
)

// source is one version of a Go file. Its text is not kept.
type source struct {
	path string
	sum  [sha256.Size]byte
	header
	// doubted is set from when the file may have changed until it is found not to have.
	doubted bool
	// fits holds the file's fit by set of build tags.
	fits map[string]fit

	parsed, broken, tooLarge bool
	// tests is from the last version that had no syntax error, if there was one.
	tests *gotests.File
}

// header is the part of a file that decides whether its package is claimed.
type header struct {
	// preamble runs up to the package clause, and so holds the build constraints.
	preamble []byte
	imports  []string
}

// sources are the Go files that have been read, by path.
type sources struct {
	files  *discovery.Files
	byPath map[string]*source
	// cached are the imports of packages in the module cache, by folder and build tags.
	cached map[[2]string][]string
}

func isTestFile(name string) bool { return strings.HasSuffix(name, "_test.go") }

func isOtherFile(name string) bool { return !isTestFile(name) }

// in returns those of a folder's Go files that are wanted and that the target builds.
func (s *sources) in(dir string, t *target, wanted func(name string) bool) []*source {
	var found []*source
	for _, name := range s.files.List(dir).Files {
		if !strings.HasSuffix(name, ".go") || !wanted(name) {
			continue
		}
		if src := s.get(filepath.Join(dir, name)); t.fit(src) != excluded {
			found = append(found, src)
		}
	}
	return found
}

// get returns the current version of a file: the same pointer for as long as its text is the same.
func (s *sources) get(path string) *source {
	old := s.byPath[path]
	if old != nil && !old.doubted {
		return old
	}
	// A file that cannot be read is like one with a syntax error: the build will say what is wrong.
	text, _ := s.files.Read(path)
	src := &source{path: path, sum: sha256.Sum256(text), fits: map[string]fit{}}
	if old != nil && old.sum == src.sum {
		old.doubted = false
		return old
	}
	var whole bool
	src.header, whole = parseHeader(text)
	if old != nil {
		src.tests = old.tests
		if !whole {
			src.header = old.header
		}
	}
	s.byPath[path] = src
	return src
}

func (s *sources) doubt(path string) {
	if src := s.byPath[path]; src != nil {
		src.doubted = true
	}
}

// claimChanged reads a known file again, and reports whether it may now bring other packages into a group.
// A file that nothing has read decides nothing.
func (s *sources) claimChanged(path string, groups map[groupKey]*group) bool {
	old := s.byPath[path]
	if old == nil {
		return false
	}
	now := s.get(path)
	for _, g := range groups {
		fit := g.target.fit(now)
		// Nothing imports a test file, and a specific one claims its package whatever it imports.
		importsCount := fit != specific || !isTestFile(path)
		if fit != g.target.fit(old) || importsCount && !slices.Equal(old.imports, now.imports) {
			return true
		}
	}
	return false
}

// dropDoubted forgets the changed files that a whole survey did not ask for, such as deleted ones.
func (s *sources) dropDoubted() {
	maps.DeleteFunc(s.byPath, func(_ string, src *source) bool { return src.doubted })
}

// parseHeader returns as much of the header as can be read, and whether that is all of it.
func parseHeader(text []byte) (h header, whole bool) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", text, parser.ImportsOnly|parser.SkipObjectResolution)
	end := len(text)
	if file.Package.IsValid() {
		end = positions.File(file.Package).Offset(file.Package)
	}
	h.preamble = bytes.Clone(text[:end])
	for _, spec := range file.Imports {
		if path, err := strconv.Unquote(spec.Path.Value); err == nil {
			h.imports = append(h.imports, path)
		}
	}
	return h, err == nil
}

// parse summarizes the units' test files, on all processors.
func (s *sources) parse(ctx context.Context, units []*unit) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	started := map[*source]bool{}
	for _, u := range units {
		if u.output != nil || ctx.Err() != nil {
			continue
		}
		for _, src := range s.in(u.node.Unit.Path, u.group.target, isTestFile) {
			if !started[src] {
				started[src] = true
				group.Go(func() error { s.summary(src); return nil })
			}
		}
	}
	_ = group.Wait()
	return ctx.Err()
}

// summary returns what a file says about tests, or nil if it has never been free of syntax errors.
func (s *sources) summary(src *source) *gotests.File {
	if !src.parsed {
		text, _ := s.files.Read(src.path)
		tests, err := gotests.ParseFile(src.path, text)
		if err == nil {
			src.tests = tests
		}
		src.parsed, src.broken, src.tooLarge = true, err != nil, errors.Is(err, gotests.ErrTooLarge)
	}
	return src.tests
}
