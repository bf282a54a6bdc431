package cpp

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"footlight/discovery"
	"footlight/discovery/cpp/gtest"
	"footlight/discovery/project"
	"footlight/discovery/tree"
)

// IsSource reports whether a file is C or C++.
func IsSource(path string) bool {
	return slices.Contains([]string{".c", ".cc", ".cpp", ".cxx", ".c++", ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl"}, strings.ToLower(filepath.Ext(path)))
}

// sources are the files that have been scanned, by path. One that cannot be read is nil.
type sources map[string]*gtest.Source

// forget reports whether any of the files was known.
func (s sources) forget(changed []string) bool {
	known := len(s)
	maps.DeleteFunc(s, func(path string, _ *gtest.Source) bool { return slices.Contains(changed, path) })
	return len(s) < known
}

func (s sources) get(pass *discovery.Pass, path string) *gtest.Source {
	if _, known := s[path]; !known {
		s[path] = nil
		if text, err := pass.Read(path); err == nil {
			s[path] = new(gtest.Scan(path, text))
		}
	}
	return s[path]
}

// locator places a unit's tests. Of the files that a recorded path may mean, the first that defines the test has it.
func (s sources) locator(pass *discovery.Pass, unit *project.Unit) func(discovery.Listed) tree.Location {
	byName := sync.OnceValue(func() map[string][]string { return filesByName(pass, unit.SourceDir) })
	meanings := map[string][]string{}
	return func(test discovery.Listed) tree.Location {
		if _, known := meanings[test.File]; !known {
			meanings[test.File] = meaningsOf(pass, unit, test.File, byName)
		}
		name, files := gtest.NameOf(test), meanings[test.File]
		for _, file := range files {
			if source := s.get(pass, file); source != nil {
				if location, ok := source.Find(name, test.Line); ok {
					return location
				}
			}
		}
		// A macro or a call has made it, and only the recorded line tells where.
		if len(files) == 1 {
			return tree.Location{Path: files[0], Line: test.Line}
		}
		return tree.Location{}
	}
}

// meaningsOf returns the files that a compiler may have meant by a path, the likeliest first.
func meaningsOf(pass *discovery.Pass, unit *project.Unit, recorded string, byName func() map[string][]string) []string {
	recorded = path.Clean(strings.ReplaceAll(recorded, `\`, "/")) // it may be from Windows
	var outside []string
	// The compiler ran in the output's folder, or in one above it.
	for _, dir := range append(slices.Collect(discovery.Upward(filepath.Dir(unit.Path))), unit.SourceDir) {
		if !discovery.Within(unit.SourceDir, dir) && dir != filepath.Dir(unit.Path) {
			continue
		}
		if file := pass.Respell(project.Abs(dir, filepath.FromSlash(recorded))); IsSource(file) && pass.Has(file) {
			if pass.Folder(file) != "" {
				return []string{file}
			}
			outside = []string{file}
		}
	}
	// It was built in another copy of the project, or on another machine.
	namesakes := slices.Clone(byName()[path.Base(recorded)])
	slices.SortStableFunc(namesakes, func(a, b string) int { return cmp.Compare(commonEnd(b, recorded), commonEnd(a, recorded)) })
	return append(namesakes, outside...)
}

func filesByName(pass *discovery.Pass, root string) map[string][]string {
	files := map[string][]string{}
	for _, dir := range pass.Walk(root) {
		for _, name := range pass.List(dir).Files {
			files[name] = append(files[name], filepath.Join(dir, name))
		}
	}
	return files
}

// commonEnd counts the last names that two paths share.
func commonEnd(file, recorded string) int {
	a, b := strings.Split(filepath.ToSlash(file), "/"), strings.Split(recorded, "/")
	n := 0
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
