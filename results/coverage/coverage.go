// Package coverage adds up how often each statement ran, over a run's pages, and writes that for people and tools.
package coverage

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"footlight/discovery"
)

// Report is the coverage of one run. It is safe for concurrent use.
type Report struct {
	folders []string

	mu      sync.Mutex
	sources map[string]*Source
	omitted map[string]bool
	// blocks has the hits of each entry of Go's profile.
	blocks map[Block]int
}

// New returns an empty report for a workspace's folders.
func New(folders ...string) *Report {
	return &Report{folders: folders, sources: map[string]*Source{}, omitted: map[string]bool{}, blocks: map[Block]int{}}
}

// Expects reports whether a source counts even if no test loads it. A project may reach beyond the workspace.
func (r *Report) Expects(path string) bool {
	return len(r.folders) == 0 || slices.ContainsFunc(r.folders, func(folder string) bool { return discovery.Within(folder, path) })
}

// Position is a place in a source file. Lines count from 1, and columns as the file's toolchain counts them.
type Position struct{ Line, Column int }

// Compare orders positions as they come in a file.
func (p Position) Compare(q Position) int {
	return cmp.Or(cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// Statement counts for the Line that it starts on, and has run as often as the code At a position.
type Statement struct {
	Line int
	At   Position
}

// Source is one file's statements.
type Source struct {
	list       sync.Once
	statements []Statement

	mu   sync.Mutex
	hits map[Statement]int
}

// Source returns a file's entry. The first call for a path lists its statements, none of which has run yet.
func (r *Report) Source(path string, list func() []Statement) *Source {
	r.mu.Lock()
	source := r.sources[path]
	if source == nil {
		source = &Source{hits: map[Statement]int{}}
		r.sources[path] = source
	}
	r.mu.Unlock()
	source.list.Do(func() {
		for _, statement := range list() {
			if _, listed := source.hits[statement]; !listed {
				source.statements = append(source.statements, statement)
				source.add(statement, 0)
			}
		}
	})
	return source
}

// Count adds to each statement how often the code at its position ran in one page.
func (s *Source) Count(hits func(Position) int) {
	for _, statement := range s.statements {
		s.add(statement, hits(statement.At))
	}
}

func (s *Source) add(statement Statement, hits int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hits[statement] += hits
}

// Omit keeps a file out of the report, whatever is counted in it.
func (r *Report) Omit(path string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.omitted[path] = true
}

// File is the lines of a source file on which a statement starts, in order.
type File struct {
	// Path is absolute.
	Path  string
	Lines []Line
}

// Line has the hits of the statement that ran most often, among those that start on it. Numbers count from 1.
type Line struct{ Number, Hits int }

// Files returns the files that have statements, in the order of their paths.
func (r *Report) Files() []File {
	r.mu.Lock()
	defer r.mu.Unlock()
	var files []File
	for _, path := range slices.Sorted(maps.Keys(r.sources)) {
		if lines := r.sources[path].lines(); len(lines) > 0 && !r.omitted[path] {
			files = append(files, File{path, lines})
		}
	}
	return files
}

func (s *Source) lines() []Line {
	s.mu.Lock()
	defer s.mu.Unlock()
	most := map[int]int{}
	for statement, hits := range s.hits {
		most[statement.Line] = max(most[statement.Line], hits)
	}
	var lines []Line
	for _, number := range slices.Sorted(maps.Keys(most)) {
		lines = append(lines, Line{number, most[number]})
	}
	return lines
}

// Total counts lines.
type Total struct{ Covered, Lines int }

// Sum returns the total of some files.
func Sum(files ...File) Total {
	var total Total
	for _, file := range files {
		total.Lines += len(file.Lines)
		for _, line := range file.Lines {
			total.Covered += min(line.Hits, 1)
		}
	}
	return total
}

// Percent is the share of lines that ran. With no lines it is 0, so that measuring nothing meets no threshold.
func (t Total) Percent() float64 {
	return float64(100*t.Covered) / float64(max(t.Lines, 1))
}
