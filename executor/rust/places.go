package rust

import (
	"cmp"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"footlight/discovery"
	"footlight/discovery/bounded"
	"footlight/discovery/project"
	"footlight/discovery/tree"
)

// places are the folders of a test binary's sources.
type places struct {
	// dir is the package's, and workspace is where the compiler's relative paths start.
	dir, workspace string
}

func placesOf(unit *project.Unit) places {
	dir := unit.Project.Dir
	if unit.Output {
		dir = cmp.Or(unit.SourceDir, dir)
	}
	return places{dir: dir, workspace: cmp.Or(unit.Cargo.WorkspaceDir, dir)}
}

// path returns the file that the compiler names, or "" if it is not here.
func (p places) path(file string) string {
	if path := project.Abs(p.workspace, filepath.FromSlash(file)); exists(path) {
		return path
	}
	return ""
}

// isOwn reports whether a file is the user's, and not Rust's or a dependency's.
func (p places) isOwn(path string) bool {
	return path != "" && discovery.Within(p.workspace, path)
}

// The compiler's diagnostics count columns in characters, and a panic's in the cells of a terminal.
// Those differ for tabs, and for the wide characters that can only put a panic a little to the right.
func characters(rune) int { return 1 }

func cells(c rune) int {
	const tabWidth = 4
	if c == '\t' {
		return tabWidth
	}
	return 1
}

// locate turns one of the compiler's positions, whose columns count from 1, into an editor's.
func (p places) locate(file string, line, column int, width func(rune) int) tree.Location {
	place := tree.Location{Path: p.path(file), Line: line}
	if place.Path == "" {
		return tree.Location{}
	}
	source, _ := bounded.ReadFile(place.Path) // without it, the place is the line's start
	if lines := strings.Split(strings.TrimPrefix(string(source), "\ufeff"), "\n"); line >= 1 && line <= len(lines) {
		for _, c := range lines[line-1] {
			if column -= width(c); column < 1 {
				break
			}
			place.Column += utf16.RuneLen(c)
		}
	}
	return place
}
