// Package sourcemap leads from a place in generated code to its original, as ECMA-426 describes.
package sourcemap

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"footlight/discovery/tree"
)

// Map is a source map. It is safe for concurrent use.
type Map struct {
	// sections are in the order of their starts. A map that is no index map has one.
	sections []section
}

type position struct{ line, column int }

func (p position) compare(q position) int {
	return cmp.Or(cmp.Compare(p.line, q.line), cmp.Compare(p.column, q.column))
}

type section struct {
	start position
	// sources has an empty path for each source that is no file.
	sources []string
	lines   func() [][]segment
}

type document struct {
	Version    int
	SourceRoot string
	Sources    []string
	Mappings   string
	Sections   []struct {
		Offset struct{ Line, Column int }
		Map    document
	}
}

// Parse reads a source map whose relative sources start from dir. Its mappings are decoded on first use.
func Parse(text []byte, dir string) (*Map, error) {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if bytes.HasPrefix(text, []byte(")]}'")) { // the format's guard against being run as a script
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	var doc document
	if err := json.Unmarshal(text, &doc); err != nil {
		return nil, fmt.Errorf("reading a source map: %w", err)
	}
	if doc.Version != 3 {
		return nil, fmt.Errorf("reading a source map: its version is %d, and only 3 is known", doc.Version)
	}
	m := &Map{}
	m.add(doc, position{}, dir)
	slices.SortStableFunc(m.sections, func(a, b section) int { return a.start.compare(b.start) })
	return m, nil
}

func (m *Map) add(doc document, start position, dir string) {
	for _, part := range doc.Sections {
		at := position{start.line + part.Offset.Line, part.Offset.Column}
		if part.Offset.Line == 0 {
			at.column += start.column
		}
		m.add(part.Map, at, dir)
	}
	if doc.Sections == nil {
		mappings := doc.Mappings
		lines := sync.OnceValue(func() [][]segment { return decode(mappings) })
		m.sections = append(m.sections, section{start, resolve(doc.Sources, doc.SourceRoot, dir), lines})
	}
}

// link matches the comment that names a map, where only white space and comments follow it.
// Anywhere else, it is the text of a string or was left by a file that went into the bundle.
var link = regexp.MustCompile(`^/[/*][#@] ?sourceMappingURL=([^\r\n"'` + "`" + `*]*)(?:\*/)?(?:\s+|//.*|/\*(?s:.*?)\*/)*$`)

// ForFile returns the map that the code of the file at path names, or nil if it names none.
func ForFile(path string, code []byte, read func(string) ([]byte, error)) (*Map, error) {
	address := linked(code)
	if data, ok := strings.CutPrefix(address, "data:"); ok {
		text, err := decodeData(data)
		if err != nil {
			return nil, fmt.Errorf("reading the source map inside %s: %w", path, err)
		}
		return Parse(text, filepath.Dir(path))
	}
	address, _, _ = strings.Cut(address, "?")
	file := localPath(address, filepath.Dir(path))
	if file == "" {
		return nil, nil
	}
	text, err := read(file)
	if err != nil {
		return nil, fmt.Errorf("reading the source map of %s: %w", path, err)
	}
	return Parse(text, filepath.Dir(file))
}

func linked(code []byte) string {
	const longestOpening = len("//# ")
	name := bytes.LastIndex(code, []byte("sourceMappingURL="))
	if name < 0 {
		return ""
	}
	from := max(0, name-longestOpening)
	slash := bytes.IndexByte(code[from:name], '/')
	if slash < 0 {
		return ""
	}
	comment := code[from+slash:]
	// An inline map is megabytes long, which is too slow to match as a pattern.
	if rest := bytes.TrimSpace(code[name+len("sourceMappingURL="):]); bytes.HasPrefix(comment, []byte("//")) &&
		bytes.HasPrefix(rest, []byte("data:")) && !bytes.ContainsAny(rest, "\n\"'`") {
		return string(rest)
	}
	if match := link.FindSubmatch(comment); match != nil {
		return string(bytes.TrimSpace(match[1]))
	}
	return ""
}

func decodeData(data string) ([]byte, error) {
	kind, body, _ := strings.Cut(data, ",")
	if strings.HasSuffix(kind, ";base64") {
		return base64.RawStdEncoding.DecodeString(strings.TrimRight(body, "="))
	}
	text, err := url.PathUnescape(body)
	return []byte(text), err
}

// Find returns the original of a place in the generated code, whose line counts from 1 and column from 0.
// It reports false for code that has no original, or whose original is no file.
func (m *Map) Find(line, column int) (tree.Location, bool) {
	at := position{line - 1, column}
	after := sort.Search(len(m.sections), func(i int) bool { return m.sections[i].start.compare(at) > 0 })
	if after == 0 {
		return tree.Location{}, false
	}
	s := m.sections[after-1]
	if at.line -= s.start.line; at.line == 0 {
		at.column -= s.start.column
	}
	lines := s.lines()
	if at.line < 0 || at.line >= len(lines) {
		return tree.Location{}, false
	}
	segments := lines[at.line]
	after = sort.Search(len(segments), func(i int) bool { return int(segments[i].generated) > at.column })
	if after == 0 {
		return tree.Location{}, false
	}
	return s.original(segments[after-1])
}

func (s section) original(found segment) (tree.Location, bool) {
	if found.source < 0 || int(found.source) >= len(s.sources) || s.sources[found.source] == "" {
		return tree.Location{}, false
	}
	return tree.Location{Path: s.sources[found.source], Line: int(found.line) + 1, Column: int(found.column)}, true
}

// Sources returns the absolute paths of the original files, sorted.
func (m *Map) Sources() []string {
	var paths []string
	for _, s := range m.sections {
		paths = append(paths, s.sources...)
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}
