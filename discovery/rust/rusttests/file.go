package rusttests

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"footlight/discovery/lines"
	"footlight/discovery/tree"
)

// macroName is that of the attribute, and also of its crate.
const macroName = "wasm_bindgen_test"

// maxFileSize is several times that of the largest generated sources.
const maxFileSize = 64 << 20

// ErrTooLarge is the error of a source file past the limit.
var ErrTooLarge = errors.New("the file is larger than 64 MiB, which is the limit")

// File is the outline of a source file. It is the same whichever crate or features it is built with.
type File struct {
	// Broken is set if a string, a comment or a bracket lacks its other end. The outline is then a best guess.
	Broken bool
	block  item
}

type itemKind uint8

const (
	// block holds items without giving them a module of their own.
	block itemKind = iota
	function
	inlineModule
	fileModule
	// included is an include!, and its name is the file's path.
	included
	// imported is a name that `use` brings in.
	imported
	// mention is a macro's definition or call that names wasm_bindgen_test.
	mention
)

type item struct {
	kind itemKind
	name string
	// origin is the path that an imported name has, from its first name to its last.
	origin     [2]string
	attributes []meta
	items      []item
	location   tree.Location
}

// ParseFile outlines a source file.
func ParseFile(path string, text []byte) (*File, error) {
	if len(text) > maxFileSize {
		return nil, ErrTooLarge
	}
	src := strings.TrimPrefix(string(text), "\uFEFF")
	tokens, broken := lex(src)
	f := &File{Broken: broken}
	parser{path: path, lines: lines.NewIndex(src)}.fill(&f.block, cursor{src, tokens, 0, int32(len(tokens))})
	return f, nil
}

type parser struct {
	path  string
	lines lines.Index
	// inFunction is set where macros take expressions, or as quote! does, code that is not compiled there.
	inFunction bool
}

// fill gives a parent the items that matter among some tokens, and their inner attributes.
func (p parser) fill(parent *item, c cursor) {
	for c.more() {
		start := c.peek().start
		var it item
		for c.accept("#") {
			if !c.accept("!") {
				it.attributes = append(it.attributes, attribute(&c)...)
				continue
			}
			parent.attributes = append(parent.attributes, attribute(&c)...)
			start = c.peek().start
		}
		end := p.read(&it, &c)
		if it.kind == function && len(it.attributes) > 0 || it.kind > function || len(it.items) > 0 {
			it.location = p.lines.Location(p.path, start, max(start, end))
			parent.items = append(parent.items, it)
		}
	}
}

func attribute(c *cursor) []meta {
	if c.text() != "[" {
		return nil
	}
	return metas(c.enter())
}

// read takes an item or a statement, up to its semicolon or the end of its first block, and returns where it ends.
func (p parser) read(it *item, c *cursor) (end int32) {
	for c.more() && c.text() != "#" {
		end = c.peek().end
		if c.text() == "{" {
			p.inFunction = p.inFunction || it.kind == function
			if it.kind == fileModule {
				it.kind = inlineModule
			}
			p.fill(it, c.enter())
			return end
		}
		isWord, text := c.peek().kind == word, c.skip()
		switch {
		case text == ";":
			return end
		case !isWord:
		case text == "fn" && c.peek().kind == word:
			it.kind, it.name = function, c.skip()
		case it.kind == function:
		case text == "mod" && c.peek().kind == word:
			it.kind, it.name = fileModule, c.skip()
		case text == "use" && c.text() != "<":
			it.items = imports(c, "")
		case text == macroName:
			it.items = append(it.items, item{kind: mention})
		case c.accept("!"):
			p.readMacro(it, text, c)
			return end
		}
	}
	return end
}

func (p parser) readMacro(it *item, name string, c *cursor) {
	isDefinition := name == "macro_rules"
	if isDefinition {
		c.skip()
	}
	if c.peek().kind != group {
		return
	}
	switch inside := c.enter(); {
	case name == "include" && inside.peek().kind == literal:
		it.kind, it.name = included, unquote(inside.text())
	case !isDefinition && !p.inFunction:
		// Most macros that are given items, as cfg_if! is, pass them on.
		p.fill(it, inside)
	case inside.has(macroName):
		it.kind = mention
	}
}

// imports reads the tree of a `use`, up to its semicolon. Root is the first name of the path so far.
func imports(c *cursor, root string) []item {
	var items []item
	for c.more() && c.text() != ";" && c.text() != "#" {
		it := item{kind: imported, origin: [2]string{root}}
		for c.more() && c.text() != ";" && c.text() != "#" && !c.accept(",") {
			switch {
			case c.text() == "{":
				inside := c.enter()
				items, it.name = append(items, imports(&inside, it.origin[0])...), ""
			case c.accept("as"), c.text() == "*":
				it.name = c.skip()
			case c.peek().kind == word:
				it.name = c.skip()
				it.origin = [2]string{cmp.Or(it.origin[0], it.name), it.name}
			default:
				c.skip()
			}
		}
		if it.name != "" && (it.name == "test" || slices.Contains(it.origin[:], macroName)) {
			items = append(items, it)
		}
	}
	return items
}
