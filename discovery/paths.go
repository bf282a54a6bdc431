package discovery

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Within reports whether a path is the folder or lies below it. Both are clean and absolute.
func Within(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && dir != "" && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(dir[len(dir)-1]))
}

// Rel spells a path from a folder with forward slashes, or in full when it is on another drive.
func Rel(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// Upward yields a folder and then each one above it.
func Upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && at != filepath.Dir(at); {
			at = filepath.Dir(at)
		}
	}
}

func respell(folders []string, path string) string {
	path = filepath.Clean(path)
	if slices.ContainsFunc(folders, func(folder string) bool { return Within(folder, path) }) {
		return path
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	for _, folder := range folders {
		if root, err := filepath.EvalSymlinks(folder); err == nil && Within(root, target) {
			return filepath.Join(folder, Rel(root, target))
		}
	}
	return path
}

// Spell returns a path as the tree has it, where an editor has reached the file through a link.
func (w *Workspace) Spell(path string) string {
	return respell(w.Folders(), path)
}
