package jstests

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Edit replaces a span of bytes.
type Edit struct {
	Start, End int
	Text       string
}

// Insert returns the edits that put statements at the site, make its function async, and import the names
// that the statements use from the footlight module. They are in order, and in the script's own layout.
func (s *Site) Insert(statements string, names []string) []Edit {
	d := s.draft
	var edits []Edit
	if missing, braces := s.missing(names); len(missing) > 0 {
		list := strings.Join(missing, ", ")
		switch {
		case braces > 0:
			edits = append(edits, d.addNames(braces, list))
		case d.isModule():
			edits = append(edits, d.addImport(fmt.Sprintf("import { %s } from %q;", list, moduleName)))
		default: // An import statement would change how a classic script is loaded.
			statements = fmt.Sprintf("const { %s } = await import(%q);\n%s", list, moduleName, statements)
		}
	}
	if start := d.functionStart(s.body); d.word(start-1) != "async" {
		edits = append(edits, insertion(int(d.list[start].start), "async "))
	}
	edits = append(edits, s.place(statements))
	if strings.Contains(d.src, "\r\n") {
		for i := range edits {
			edits[i].Text = strings.ReplaceAll(edits[i].Text, "\n", "\r\n")
		}
	}
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Start - b.Start })
	return edits
}

// missing returns the names that the site has not imported, and the braces of an import that could take them.
func (s *Site) missing(names []string) (missing []string, braces int) {
	seen := map[int]bool{}
	s.visible(func(i int) { seen[i] = true })
	missing = slices.Clone(names)
	for _, from := range s.draft.importations() {
		if from.specifier == moduleName && from.braces > 0 && seen[from.braces] && (from.static || from.at < s.next) {
			missing = slices.DeleteFunc(missing, func(name string) bool { return slices.Contains(from.names, name) })
			braces = from.braces
		}
	}
	return missing, braces
}

func (d *Draft) isModule() bool {
	return slices.Contains([]string{".mjs", ".mts", ".ts", ".tsx"}, strings.ToLower(filepath.Ext(d.path))) ||
		slices.ContainsFunc(d.importations(), func(from importation) bool { return from.static })
}

func (d *Draft) addNames(braces int, list string) Edit {
	last := int(d.list[braces].partner) - 1
	if last != braces && d.word(last) != "," {
		return insertion(int(d.list[last].end), ", "+list)
	}
	return insertion(int(d.list[last].end), " "+list)
}

// addImport puts a statement after the imports that a script starts with, or else before its code.
func (d *Draft) addImport(statement string) Edit {
	end := 0
	for _, from := range d.importations() {
		if from.static && (end == 0 || d.word(end+1) == "import") {
			if end = from.at; d.word(end+1) == "with" {
				end = int(d.list[min(end+2, len(d.list)-1)].partner)
			}
			if d.word(end+1) == ";" {
				end++
			}
		}
	}
	if end == 0 {
		return insertion(d.gapAt(1, 0).beforeComments(d.src), statement+"\n\n")
	}
	at, _ := d.gapAt(end+1, 0).endOfLine(d.src)
	return insertion(at, "\n"+statement)
}

// place lays statements out at the site, each on a line of its own.
func (s *Site) place(statements string) Edit {
	d := s.draft
	outer := indentAt(d.src, int(d.list[s.block].start))
	indent := outer + indentStep(d.src)
	if first := d.list[s.block+1]; first.newline && first.kind != closer {
		indent = indentAt(d.src, int(first.start))
	}
	text := indent + strings.ReplaceAll(strings.TrimSuffix(statements, "\n"), "\n", "\n"+indent)

	g := d.gapAt(s.next, s.offset)
	start := lineStart(d.src, g.from)
	end, ownLine := g.endOfLine(d.src)
	switch {
	case ownLine && strings.TrimSpace(d.src[start:end]) == "":
		return Edit{start, end, text}
	case strings.TrimSpace(d.src[start:g.from]) == "":
		return insertion(start, text+"\n")
	case ownLine:
		return insertion(end, "\n"+text)
	case d.list[s.next].kind == closer:
		return Edit{end, g.to, "\n" + text + "\n" + outer}
	}
	return Edit{end, g.to, "\n" + text + "\n" + indent}
}

// gap is white space and comments between two tokens.
type gap struct{ from, to int }

// gapAt returns the gap before a token, from an offset on, and past its block comments.
func (d *Draft) gapAt(next, offset int) gap {
	g := gap{int(d.list[next-1].end), len(d.src)}
	if next < len(d.list) {
		g.to = int(d.list[next].start)
	}
	g.from = min(max(g.from, offset), g.to)
	if i := strings.LastIndex(d.src[max(g.from-1, 0):g.to], "*/"); i >= 0 {
		g.from = max(g.from-1, 0) + i + len("*/")
	}
	return g
}

// endOfLine returns the end of the gap's first line, or the gap's start and false if a token comes first.
func (g gap) endOfLine(src string) (int, bool) {
	if end := lineEnd(src, g.from); end < g.to {
		return end, true
	}
	return g.from, false
}

// beforeComments returns the start of the code after the gap. Comments that touch the code stay with it, unless
// they start the file, where they may be directives.
func (g gap) beforeComments(src string) int {
	for _, blank := range []string{"\n\n", "\n\r\n"} {
		if i := strings.LastIndex(src[g.from:g.to], blank); i >= 0 {
			return g.from + i + len(blank)
		}
	}
	return g.to
}

func insertion(at int, text string) Edit { return Edit{at, at, text} }

func lineStart(src string, offset int) int { return strings.LastIndexAny(src[:offset], "\r\n") + 1 }

func lineEnd(src string, offset int) int {
	if length := strings.IndexAny(src[offset:], "\r\n"); length >= 0 {
		return offset + length
	}
	return len(src)
}

func indentAt(src string, offset int) string {
	line := src[lineStart(src, offset):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// firstIndent passes over the single space that starts a line of a block comment.
var firstIndent = regexp.MustCompile(`(?m)^(\t|  +)\t*[^\s*]`)

func indentStep(src string) string {
	if match := firstIndent.FindStringSubmatch(src); match != nil {
		return match[1]
	}
	return "  "
}
