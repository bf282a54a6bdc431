package jstests

import (
	"path/filepath"
	"slices"
	"strings"
)

// Draft is a script as an editor has it, which may be half typed.
type Draft struct {
	tokens
	path string
}

// IsScript reports whether a file is JavaScript or TypeScript, by its name.
func IsScript(path string) bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"}, strings.ToLower(filepath.Ext(path)))
}

// ReadDraft reads as much of a script as can be read. A file of another kind, or past MaxSize, is an empty draft.
func ReadDraft(path, src string) *Draft {
	if !IsScript(path) || len(src) > MaxSize {
		return &Draft{}
	}
	s := newScanner(path, src)
	s.lenient = true
	_ = s.script(0, len(src)) // The tokens before a problem stand.
	return &Draft{s.tokens, path}
}

// word is text for an index that may be out of range.
func (d *Draft) word(i int) string {
	if i < 0 || i >= len(d.list) {
		return ""
	}
	return d.text(i)
}

// spells reports whether the tokens from an index on are these.
func (d *Draft) spells(i int, texts ...string) bool {
	for n, text := range texts {
		if d.word(i+n) != text {
			return false
		}
	}
	return true
}

// Literal is a string in a script.
type Literal struct {
	Value string
	// Start and End are the offsets of what is between the quotes.
	Start, End int
	Quote      byte
	// Closed is set if it has its second quote, and Whole if it is also all of a call's argument.
	Closed, Whole bool
}

// argument returns the string at an index, and the index of the token after it.
func (d *Draft) argument(i int) (l Literal, next int, ok bool) {
	if i >= len(d.list) {
		return l, 0, false
	}
	tok := d.list[i]
	l = Literal{Start: int(tok.start) + 1, Closed: tok.kind != unfinished}
	switch {
	case tok.kind == unfinished:
		l.End = int(tok.end)
	case tok.kind == quoted, tok.kind == template && int(tok.partner) == i+2:
		l.End = int(d.list[tok.partner].end) - 1
	default:
		return l, 0, false
	}
	next = int(tok.partner) + 1
	l.Quote, l.Value = d.src[tok.start], unescape(d.src[l.Start:l.End])
	l.Whole = l.Closed && (d.word(next) == ")" || d.word(next) == ",")
	return l, next, true
}

// Spell returns a text as it is written between this string's quotes.
func (l Literal) Spell(text string) string {
	pairs := []string{`\`, `\\`, string(l.Quote), `\` + string(l.Quote), "\n", `\n`, "\r", `\r`}
	if l.Quote == '`' {
		pairs = append(pairs, "${", `\${`)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// ObjectNames returns the names in the calls of .object("…"), if the script imports the footlight module.
func ObjectNames(path, src string) []Literal {
	if !strings.Contains(src, moduleName) || !strings.Contains(src, "object") {
		return nil
	}
	d := ReadDraft(path, src)
	foreign, imported := map[string]bool{}, false
	for _, from := range d.importations() {
		imported = imported || from.specifier == moduleName
		for _, name := range from.names {
			foreign[name] = from.specifier != moduleName && !strings.HasPrefix(from.specifier, ".")
		}
	}
	if !imported {
		return nil
	}
	var names []Literal
	for i, tok := range d.list {
		// Other packages have methods of this name too.
		if tok.kind != property || !d.spells(i, "object", "(") || foreign[d.receiver(i)] {
			continue
		}
		if name, next, ok := d.argument(i + 2); ok && (d.word(next) != "," || d.word(next+1) == ")") {
			names = append(names, name)
		}
	}
	return names
}

// receiver returns the token that a chain of properties starts with.
func (d *Draft) receiver(i int) string {
	for i >= 2 && d.list[i].kind == property {
		i -= 2
	}
	return d.word(i)
}

// importation is an import statement, or a call of import or require.
type importation struct {
	specifier string
	// at is the index of the specifier, and braces that of the { of its named values, or 0.
	at, braces int
	static     bool
	// names are the values that it binds.
	names []string
}

func (d *Draft) importations() (all []importation) {
	for i, tok := range d.list {
		if tok.kind != quoted {
			continue
		}
		from := importation{at: i}
		var last int // of what is bound
		switch {
		case d.word(i-1) == "from" || d.word(i-1) == "import":
			from.static, last = true, i-2
		case d.spells(i-4, "=", "await", "import", "("):
			last = i - 5
		case d.spells(i-3, "=", "require", "("):
			last = i - 4
		case !d.spells(i-2, "import", "(") && !d.spells(i-2, "require", "("):
			continue
		}
		from.specifier = unquote(d.text(i))
		if last > 0 && d.word(i-1) != "import" {
			from.braces, from.names = d.bound(last)
		}
		all = append(all, from)
	}
	return all
}

// bound reads the name, or the braces of names, that ends at an index. Types and exports bind no values.
func (d *Draft) bound(last int) (braces int, names []string) {
	if d.word(last) != "}" {
		return 0, []string{d.word(last)}
	}
	braces = int(d.list[last].partner)
	if before := d.word(braces - 1); before == "type" || before == "export" {
		return 0, nil
	}
	for i := braces + 1; i < last; i++ {
		if d.list[i].kind == word && d.word(i-1) != "type" && (d.word(i+1) == "," || i+1 == last) {
			names = append(names, d.text(i))
		}
	}
	return braces, names
}
