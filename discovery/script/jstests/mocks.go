package jstests

import (
	"slices"
	"strings"
)

// Range is a part of a source, in bytes.
type Range struct{ Start, End int }

// Binding is a name that an import statement declares. Imported is "*" for the whole module.
type Binding struct{ Imported, Local string }

// Import is a statement that loads a module: an import, or an export from it.
type Import struct {
	Range
	Specifier string
	Bindings  []Binding
	// Bare is set for an import that has no clause.
	Exported, Bare bool
	onlyTypes      bool
}

// MockCall is a call of one of Vitest's functions for modules, such as vi.mock.
type MockCall struct {
	// Range is what moves if the call is hoisted: with its await, or the declaration that takes its result.
	Range
	// Object is the name that vi goes by.
	Object, Method string
	// Path is where the first argument names a module. It is empty unless that is a literal, or the import of one.
	Path      Range
	Specifier string
	// Factory is set if a second argument is no object, and Original if that is an object or takes a parameter.
	Factory, Original          bool
	Nested, Declared, Exported bool
}

// Linkage is how a script is tied to other modules.
type Linkage struct {
	Imports []Import
	// Types has the statements that import nothing else.
	Types []Range
	Calls []MockCall
	// Computed has the calls of import whose argument is no literal.
	Computed []Range
	// Module is set by any import or export statement.
	Module bool
}

// ReadLinkage returns nothing for a script that cannot be read, which the build reports.
func ReadLinkage(file, src string) Linkage {
	var found Linkage
	s := newScanner(file, src)
	if len(src) > MaxSize || s.script(len(src)-len(strings.TrimPrefix(src, "\uFEFF")), len(src)) != nil {
		return found
	}
	objects, topLevel := []string{"vi", "vitest"}, map[int]bool{}
	for c := (cursor{s.tokens, 1}); !c.done(); c.next() {
		topLevel[c.at] = true
		found.Module = found.Module || c.kind() == word && (c.is("export") || c.is("import") && c.text(c.at+1) != "(")
		if statement, ok := c.readImport(); statement.onlyTypes {
			found.Types = append(found.Types, statement.Range)
		} else if ok {
			found.Imports = append(found.Imports, statement)
			for _, binding := range statement.Bindings {
				if statement.Specifier == "vitest" && slices.Contains(objects[:2], binding.Imported) {
					objects = append(objects, binding.Local)
				} else if statement.Specifier == "vitest" && binding.Imported == "*" {
					objects = append(objects, binding.Local+".vi", binding.Local+".vitest")
				}
			}
		}
	}
	declarations := map[int]int{} // the keyword, by the first token of the value
	for i, tok := range s.list {
		if tok.kind != word {
			continue
		}
		switch c := (cursor{s.tokens, i + 1}); s.text(i) {
		case "const", "let", "var":
			c.next()
			if c.skipAnnotation(); c.eat("=") {
				declarations[c.at] = i
			}
		case "import":
			if _, literal := (cursor{s.tokens, i + 2}).literalArgument(); c.is("(") && !literal && s.text(c.following()) != "{" {
				found.Computed = append(found.Computed, s.between(i, c.following()))
			}
		default:
			if call, ok := (cursor{s.tokens, i}).readMockCall(objects, declarations); ok {
				call.Nested = !topLevel[i]
				found.Calls = append(found.Calls, call)
			}
		}
	}
	return found
}

// between spans the tokens from first up to end.
func (t *tokens) between(first, end int) Range {
	return Range{int(t.list[first].start), int(t.list[end-1].end)}
}

// readImport reads the statement at the cursor.
func (c cursor) readImport() (Import, bool) {
	first := c.at
	if c.kind() != word || !c.is("import") && !c.is("export") {
		return Import{}, false
	}
	statement := Import{Exported: c.next() == "export"}
	clause := c
	statement.Bare = c.kind() == quoted
	specifier, ok := c.skipToSpecifier()
	if !ok {
		return Import{}, false
	}
	statement.onlyTypes = clause.is("type") && c.text(clause.at+1) != "," && clause.at+2 != c.at
	for ; !statement.onlyTypes && clause.at < c.at-1; clause.eat(",") {
		if clause.is("{") {
			for names := (cursor{c.tokens, clause.at + 1}); !names.done(); names.eat(",") {
				isType := names.is("type") && !slices.Contains([]string{",", "}", "as"}, c.text(names.at+1)) && names.eat("type")
				if binding := names.readBinding(); !isType {
					statement.Bindings = append(statement.Bindings, binding)
				}
			}
			clause.next()
			continue
		}
		binding := clause.readBinding()
		if binding.Imported != "*" {
			binding.Imported = "default"
		}
		statement.Bindings = append(statement.Bindings, binding)
	}
	if c.next(); (c.is("with") || c.is("assert")) && c.text(c.at+1) == "{" {
		c.next()
		c.next()
	}
	statement.Range, statement.Specifier = c.between(first, c.at), specifier
	return statement, true
}

func (c *cursor) readBinding() Binding {
	isText, name := c.kind() == quoted, c.peek()
	if c.next(); isText {
		name = unquote(name)
	}
	if c.eat("as") {
		return Binding{name, c.next()}
	}
	return Binding{name, name}
}

// literalArgument returns the text at the cursor, if that is the whole of an argument.
func (c cursor) literalArgument() (string, bool) {
	if c.at >= len(c.list) || c.kind() != quoted && (c.kind() != template || c.following() != c.at+3) {
		return "", false
	}
	text := c.between(c.at, c.following())
	c.next()
	return unquote(c.src[text.Start:text.End]), c.done() || c.is(",")
}

func (c cursor) readMockCall(objects []string, declarations map[int]int) (MockCall, bool) {
	first := c.at
	call := MockCall{Object: c.next()}
	if c.is(".") && slices.Contains(objects, call.Object+"."+c.text(c.at+1)) {
		call.Object += c.next() + c.next()
	}
	if !slices.Contains(objects, call.Object) || !c.eat(".") {
		return call, false
	}
	call.Method = c.next()
	methods := []string{"mock", "unmock", "doMock", "doUnmock", "hoisted", "importActual", "importMock", "dynamicImportSettled"}
	if c.skipAngles(); !slices.Contains(methods, call.Method) || !c.is("(") {
		return call, false
	}
	if call.Method != "hoisted" {
		call.readArguments(cursor{c.tokens, c.at + 1})
	}
	c.next()
	if c.text(first-1) == "await" {
		first--
	}
	if keyword, ok := declarations[first]; ok && call.Method == "hoisted" {
		c.at, first, call.Declared = first, keyword, true
		for c.skipExpression(); c.eat(","); {
			c.skipExpression()
		}
	}
	call.Exported = c.text(first-1) == "export" || c.text(first-1) == "default"
	call.Range = c.between(first, c.at)
	return call, true
}

func (call *MockCall) readArguments(c cursor) {
	first := c.at
	c.eat("await")
	literal := c
	if c.eat("import") {
		literal.at = c.at + 1
	}
	specifier, ok := literal.literalArgument()
	if c.next(); !ok || !c.done() && !c.is(",") {
		return
	}
	call.Path, call.Specifier = c.between(first, c.at), specifier
	if c.eat(","); c.done() {
		return
	}
	call.Factory = !c.is("{")
	c.eat("async")
	c.eat("function")
	call.Original = !c.is("(") || c.following() != c.at+2
}
