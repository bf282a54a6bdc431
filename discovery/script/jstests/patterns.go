package jstests

import (
	"strconv"
	"strings"
)

// PatternImport is an import of whichever files match: a call of Vite's import.meta.glob, an import of a template,
// or the URL of an asset.
type PatternImport struct {
	// Start and End are the offsets of the whole call of a glob, and of the word import before a template.
	Start, End int
	// Arguments are a glob's, as a JSON array. It is not valid unless they are literals.
	Arguments string
	// Template has a star for each substitution.
	Template string
	// Asset is the string of new URL("...", import.meta.url), whose offsets Start and End then are.
	Asset string
}

// PatternImports returns those of a script, in order.
func PatternImports(file, src string) []PatternImport {
	mayHaveOne := strings.Contains(src, "import.meta") || strings.Contains(src, "import(") && strings.Contains(src, "${")
	if len(src) > MaxSize || !mayHaveOne {
		return nil
	}
	s := newScanner(file, src)
	if s.script(len(src)-len(strings.TrimPrefix(src, "\uFEFF")), len(src)) != nil {
		return nil
	}
	var found []PatternImport
	for i, tok := range s.list {
		if tok.kind != word || s.text(i) != "import" {
			continue
		}
		c := &cursor{s.tokens, i + 1}
		if name := i - 2; name > 3 && s.list[name].kind == quoted && s.text(name-2) == "URL" && s.text(name-3) == "new" && strings.HasPrefix(src[tok.start:], "import.meta.url") {
			found = append(found, PatternImport{Start: int(s.list[name].start), End: int(s.list[name].end), Asset: unquote(s.text(name))})
		} else if c.is("(") && s.list[i+2].kind == template {
			if glob := s.templateGlob(i + 2); glob != "" && !strings.Contains(src[tok.end:s.list[i+2].start], "@vite-ignore") {
				found = append(found, PatternImport{Start: int(tok.start), End: int(tok.end), Template: glob})
			}
		} else if c.eat(".") && c.eat("meta") && c.eat(".") && c.eat("glob") && (!c.is("<") || c.skipAngles()) && c.is("(") {
			last := int(s.list[c.at].partner)
			found = append(found, PatternImport{Start: int(tok.start), End: int(s.list[last].end), Arguments: "[" + s.asJSON(c.at+1, last) + "]"})
		}
	}
	return found
}

// asJSON spells the literals between two tokens as JSON does.
func (t *tokens) asJSON(first, end int) string {
	var out strings.Builder
	for at := first; at < end; at++ {
		switch kind, text := t.list[at].kind, t.text(at); {
		case kind == quoted:
			out.WriteString(strconv.Quote(unquote(text)))
		case kind == chunk, kind == word && t.text(at+1) == ":":
			out.WriteString(strconv.Quote(text))
		case text != "`" && (text != "," || t.list[at+1].kind != closer):
			out.WriteString(text)
		}
	}
	return out.String()
}

// templateGlob returns "" for a template that has no substitution, or is not the whole argument.
func (t *tokens) templateGlob(first int) string {
	var glob strings.Builder
	last, varies := int(t.list[first].partner), false
	for at := first + 1; at < last; at = int(t.list[at].partner) + 1 {
		if t.list[at].kind == chunk {
			glob.WriteString(t.text(at))
		} else if varies = true; !strings.HasSuffix(glob.String(), "*") {
			glob.WriteByte('*')
		}
	}
	if after := t.text(last + 1); !varies || after != ")" && after != "," {
		return ""
	}
	return glob.String()
}
