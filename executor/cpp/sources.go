package cpp

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"

	"footlight/discovery"
	"footlight/discovery/tree"
)

// sources finds the files that failures name, as the compiler saw them: from its own folder, or on another machine.
type sources struct {
	// dir is the output's folder, and root the project's.
	dir, root string
}

// locate returns a line of a file, or the start of the test if the file is not here.
func (s sources) locate(file string, line int, test tree.Location) tree.Location {
	if found := s.search(path.Clean(strings.ReplaceAll(file, `\`, "/")), test.Path); found != "" {
		return tree.Location{Path: found, Line: line}
	}
	return startOf(test)
}

// search takes the longest end of the name that is a file of the project. Output without a line end may come before it.
func (s sources) search(file, testFile string) string {
	var outside string
	if whole := filepath.FromSlash(file); filepath.IsAbs(whole) && isFile(whole) {
		if outside = whole; discovery.Within(s.root, whole) {
			return whole
		}
	}
	for rest, more := file, true; more; _, rest, more = strings.Cut(rest, "/") {
		if strings.HasSuffix(filepath.ToSlash(testFile), "/"+rest) {
			return testFile
		}
		for _, dir := range []string{s.dir, s.root} {
			if candidate := filepath.Join(dir, filepath.FromSlash(rest)); isFile(candidate) {
				return candidate
			}
		}
	}
	if testFile != "" && strings.HasSuffix(file, filepath.Base(testFile)) {
		return cmp.Or(outside, testFile)
	}
	return outside
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
