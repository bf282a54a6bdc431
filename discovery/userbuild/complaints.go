package userbuild

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"footlight/discovery/bounded"
	"footlight/discovery/project"
	"footlight/discovery/tree"
)

// Complaint is a compiler's error at a place in a source file.
type Complaint struct {
	tree.Location
	Message string
}

var (
	errorLine = regexp.MustCompile(`^(.+?):(\d+):(?:(\d+):)? (?:fatal )?error: (.*)`)
	// entering is how Make and Ninja say where their paths start from.
	entering = regexp.MustCompile("Entering directory [`'](.+)'$")
	colour   = regexp.MustCompile(`\x1b\[[\d;]*[mK]`)
)

// Complaints returns the errors that a build in a folder has printed as GCC and Clang do.
func Complaints(output, dir string) []Complaint {
	var complaints []Complaint
	dirs := []string{dir}
	for line := range strings.Lines(colour.ReplaceAllString(output, "")) {
		line = strings.TrimRight(line, "\r\n")
		if match := entering.FindStringSubmatch(line); match != nil {
			dirs = slices.Insert(dirs, 0, project.Abs(dir, match[1]))
		} else if match := errorLine.FindStringSubmatch(line); match != nil {
			path, text := readSource(dirs, match[1])
			c := Complaint{Location: tree.Location{Path: path}, Message: match[4]}
			c.Line, _ = strconv.Atoi(match[2])
			column, _ := strconv.Atoi(match[3])
			if c.Column = ColumnOf(lineOf(text, c.Line), column); path != "" && !slices.Contains(complaints, c) {
				complaints = append(complaints, c)
			}
		}
	}
	return complaints
}

// readSource also tries a path without its leading dots, for a compiler that ran in a folder below and did not say so.
func readSource(dirs []string, name string) (path string, text []byte) {
	for _, name := range []string{name, strings.TrimLeft(name, `./\`)} {
		for _, dir := range dirs {
			path := project.Abs(dir, filepath.FromSlash(name))
			if text, err := bounded.ReadFile(path); err == nil {
				return path, text
			}
		}
	}
	return "", nil
}

func lineOf(text []byte, number int) string {
	for line := range bytes.Lines(text) {
		if number--; number == 0 {
			return string(line)
		}
	}
	return ""
}

// ColumnOf turns a compiler's column, which counts bytes from 1, into a Location's.
func ColumnOf(line string, column int) int {
	return len(utf16.Encode([]rune(line[:max(0, min(column-1, len(line)))])))
}
