package report

import (
	"os"
	"strings"

	"footlight/discovery/tree"
)

const (
	// sourceContext is the number of lines shown on each side of a failing one.
	sourceContext = 2
	// maxSourceBytes is beyond any file that a person wrote.
	maxSourceBytes = 16 << 20
)

// sources holds the lines of files by path, so that each is read once however many failures it has.
type sources map[string][]string

// around returns the lines near a location and the number of the first, or none if the file does not have them.
func (s sources) around(at tree.Location) (first int, lines []string) {
	lines, known := s[at.Path]
	if !known {
		lines = readLines(at.Path)
		s[at.Path] = lines
	}
	if at.Line < 1 || at.Line > len(lines) {
		return 0, nil
	}
	first = max(1, at.Line-sourceContext)
	return first, lines[first-1 : min(len(lines), at.Line+sourceContext)]
}

func readLines(path string) []string {
	return splitLines(strings.TrimPrefix(string(readRegular(path)), "\ufeff"))
}

// readRegular returns nil for a file that cannot be shown.
func readRegular(path string) []byte {
	// The path comes from the test, and reading a device or a pipe might never end.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSourceBytes {
		return nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	return content
}
