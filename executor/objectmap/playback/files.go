package playback

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"footlight/discovery"
	"footlight/executor/host"
	"footlight/executor/objectmap"
	"footlight/executor/objectmap/recognition"
	"footlight/results/userfile"
)

// entry is an object of a map.
type entry struct {
	path, name string
	object     recognition.Object
	weights    recognition.Weights
}

type loadedMap struct {
	*objectmap.Map
	path string
}

func (c *call) testFile() string {
	return cmp.Or(c.from.Node.Path, c.from.Attempt.Job.Units[0].Unit.Path)
}

func (c *call) entry(name string) (entry, error) {
	load, _ := c.session.maps.LoadOrStore(c.testFile(), sync.OnceValues(c.loadMap))
	m, err := load.(func() (loadedMap, error))()
	if err != nil {
		return entry{}, err
	}
	object, ok := m.Object(name)
	switch {
	case ok:
		return entry{path: m.path, name: name, object: object, weights: m.Weights}, nil
	case len(m.Names()) == 0:
		return entry{}, fmt.Errorf("%s has no objects yet. Record some with `footlight record URL`", userfile.Shorten(m.path))
	default:
		return entry{}, fmt.Errorf("%s has no such object: did you mean %q?", userfile.Shorten(m.path), m.Nearest(name))
	}
}

func (c *call) loadMap() (loadedMap, error) {
	attempt, project := c.from.Attempt, c.from.Attempt.Job.Project.Dir
	path := objectmap.Locate(c.testFile(), project)
	attempt.Reading(path)
	// A nearer map may appear.
	for dir := filepath.Dir(c.testFile()); dir != filepath.Dir(path) && discovery.Within(filepath.Dir(path), dir); dir = filepath.Dir(dir) {
		attempt.Reading(filepath.Join(dir, objectmap.FileName))
	}
	if _, served := c.from.URLOf(path); !served {
		if err := host.NewRoots(host.Root{Path: project, Access: host.Read}).Check(path, host.Read, true); err != nil {
			return loadedMap{}, err
		}
	}
	m, err := objectmap.Load(path)
	return loadedMap{m, path}, err
}

// file finds a file that pages may read, by its path from the test file or else from the project.
// If index is given, it names the file that a folder stands for.
func (c *call) file(name, index string) (path, address string, err error) {
	project := c.from.Attempt.Job.Project.Dir
	places := []string{filepath.Join(filepath.Dir(c.testFile()), name), filepath.Join(project, name)}
	if filepath.IsAbs(name) || strings.HasPrefix(name, "/") {
		places = []string{filepath.Join(project, name), filepath.Clean(name)}
	}
	refused := false
	for _, path := range places {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			path = filepath.Join(path, index)
		}
		address, allowed := c.from.URLOf(path)
		if refused = refused || !allowed && !strings.HasPrefix(name, "/"); !allowed {
			continue
		}
		c.from.Attempt.Reading(path)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path, address, nil
		}
		refused = false
	}
	if refused {
		return "", "", fmt.Errorf("%q is not among the files that pages may read", name)
	}
	return "", "", fmt.Errorf("there is no file %q beside the test or in the project's folder", name)
}

// address gives the URL that the call's text stands for.
func (c *call) address() (string, error) {
	return objectmap.Address(c.Text, func(path string) (string, error) {
		_, address, err := c.file(path, "index.html")
		return address, err
	})
}
