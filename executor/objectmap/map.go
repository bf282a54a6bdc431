// Package objectmap reads and writes the object map: the file that remembers controls by name.
package objectmap

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"footlight/discovery/bounded"
	"footlight/discovery/spelling"
	"footlight/executor/objectmap/recognition"
	"footlight/results/userfile"
)

// FileName is the name of every object map.
const FileName = "footlight.objects.json"

// version goes up with each change of the format that an earlier release could not read.
const version = 1

// Map is the content of a map file.
type Map struct {
	// Weights has every property's weight: the file's, or else the default.
	Weights recognition.Weights

	schema  string
	objects map[string]recognition.Object
	spans   map[string]Span
}

// Span is a part of a file, in bytes.
type Span struct{ Start, End int }

// New returns a map with no objects.
func New() *Map {
	return &Map{Weights: recognition.DefaultWeights(), objects: map[string]recognition.Object{}}
}

// Locate returns the map of a test file: the nearest at or above it, within the project's folder.
// Where there is none, it returns the path that a new one takes.
func Locate(testFile, projectDir string) string {
	for dir := filepath.Dir(testFile); ; dir = filepath.Dir(dir) {
		path := filepath.Join(dir, FileName)
		if _, err := os.Lstat(path); err == nil {
			return path
		}
		if rel, err := filepath.Rel(projectDir, dir); err != nil || rel == "." || !filepath.IsLocal(rel) {
			return filepath.Join(projectDir, FileName)
		}
	}
}

// Load reads a map. A file that does not exist is an empty map.
func Load(path string) (*Map, error) {
	m, _, err := load(path)
	return m, err
}

func load(path string) (*Map, []byte, error) {
	content, err := bounded.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("reading the object map: %w", err)
	}
	m, err := Parse(content)
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.Path = path
	}
	return m, content, err
}

// Edit changes a map as it is now, whatever other processes have done to it. The file stays
// untouched if it cannot be read, or if edit fails or changes nothing.
func Edit(path string, edit func(*Map) error) error {
	return userfile.Locked(path, func(path string) error {
		m, content, err := load(path)
		if err != nil {
			return err
		}
		before := m.encode()
		if err := edit(m); err != nil {
			return err
		}
		after := m.encode()
		if bytes.Equal(before, after) {
			return nil
		}
		if _, err := Parse(after); err != nil {
			return fmt.Errorf("%s is left as it was, since the change would damage it: %w", userfile.Shorten(path), err)
		}
		return userfile.Replace(path, savedLike(content, after))
	})
}

// Object returns the object of a name.
func (m *Map) Object(name string) (recognition.Object, bool) {
	object, ok := m.objects[name]
	return object, ok
}

// Names lists the objects in the order in which they are written.
func (m *Map) Names() []string { return slices.Sorted(maps.Keys(m.objects)) }

// Nearest returns the name that is most like an unknown one, or "" if the map is empty.
func (m *Map) Nearest(name string) string { return spelling.Nearest(name, m.Names()) }

// Span tells where an object's name stands, with its quotes, in the content that was parsed.
func (m *Map) Span(name string) Span { return m.spans[name] }

// Put adds an object, or replaces the one of that name and keeps the weights that the user gave it.
func (m *Map) Put(name string, object recognition.Object) {
	if old := m.objects[name]; len(old.Weights) > 0 {
		object.Weights = old.Weights
	}
	m.objects[name] = object
}
