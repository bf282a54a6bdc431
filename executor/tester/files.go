package tester

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"footlight/discovery/project"
)

var (
	// sourceName leaves out data, which a tester may write itself.
	sourceName = regexp.MustCompile(`(?i)\.(c|cpp|cs|go|h|java|[cm]?[jt]s|kt|lua|mod|php|pl|ps1|py|rb|rs|sh|swift)$`)
	testName   = regexp.MustCompile(`(?i)[._](test|spec)\.\w+$`)
)

// filesOf returns the files whose change restarts a program: its executable, the first file or folder
// that its arguments name, the sources that are with that, and those that it is registered to watch.
func filesOf(registered project.Tester) []string {
	var files []string
	if path, err := exec.LookPath(executable(registered)); err == nil {
		files = append(files, path)
	}
	for _, word := range registered.Command {
		if found := sourcesAt(registered.Dir, word); found != nil {
			files = append(files, found...)
			if word != registered.Command[0] {
				break
			}
		}
	}
	for _, pattern := range registered.Watch {
		// The config has checked the pattern.
		found, _ := doublestar.Glob(os.DirFS(registered.Dir), filepath.ToSlash(filepath.Clean(pattern)), doublestar.WithFilesOnly())
		for _, name := range found {
			files = append(files, filepath.Join(registered.Dir, name))
		}
	}
	return files
}

// sourcesAt returns a file with the others of its kind, or a folder's sources. Only a folder
// below the root is the program's own, and is searched in depth.
func sourcesAt(root, word string) []string {
	var files []string
	dir, extension := project.Abs(root, word), ""
	info, err := os.Stat(dir)
	if err != nil {
		// `python3 -m plug` and `node plug` leave the extension out.
		if dir, info = withExtension(dir); info == nil {
			return nil
		}
	}
	if !info.IsDir() {
		files, dir, extension = []string{dir}, filepath.Dir(dir), filepath.Ext(dir)
		if !sourceName.MatchString(extension) {
			return files
		}
	}
	deep := strings.HasPrefix(dir, root+string(filepath.Separator))
	// What cannot be read is no part of the program either.
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch name := filepath.Base(path); {
		case err != nil || path == dir:
		case entry.IsDir() && (!deep || name == "node_modules" || strings.HasPrefix(name, ".")):
			return filepath.SkipDir
		case !entry.IsDir() && sourceName.MatchString(name) && strings.HasSuffix(name, extension) && !testName.MatchString(name):
			files = append(files, path)
		}
		return nil
	})
	return files
}

func withExtension(stem string) (string, fs.FileInfo) {
	entries, _ := os.ReadDir(filepath.Dir(stem)) // most words are no path
	for _, entry := range entries {
		if extension := sourceName.FindString(entry.Name()); extension != "" && entry.Name() == filepath.Base(stem)+extension {
			info, _ := entry.Info()
			return stem + extension, info
		}
	}
	return "", nil
}
