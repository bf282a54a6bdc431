package mocks

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery/script/jstests"
)

// mayMock spares most files the scanner.
var mayMock = regexp.MustCompile(`\.\s*(mock|unmock|doMock|doUnmock|hoisted|importActual|importMock|dynamicImportSettled)\s*[(<]`)

// mayCompute finds an import whose path is not plainly a string.
var mayCompute = regexp.MustCompile(`\bimport\s*\(\s*([^"'\s]|["'][^"']*["']\s*\+)`)

// script is a loaded module.
type script struct {
	path, source string
	loader       api.Loader
}

func (s script) isCode() bool {
	return slices.Contains([]api.Loader{api.LoaderNone, api.LoaderJS, api.LoaderJSX, api.LoaderTS, api.LoaderTSX}, s.loader)
}

func (s script) linkage() jstests.Linkage {
	return jstests.ReadLinkage(map[api.Loader]string{api.LoaderTS: ".ts", api.LoaderTSX: ".tsx"}[s.loader], s.source)
}

func (s script) calls() []jstests.MockCall {
	if !s.isCode() || !mayMock.MatchString(s.source) {
		return nil
	}
	return s.linkage().Calls
}

// compilerKnows reports whether Vitest takes the call for one of its own before it runs: it goes by the names alone.
func compilerKnows(call jstests.MockCall, methods ...string) bool {
	return (call.Object == "vi" || call.Object == "vitest") && slices.Contains(methods, call.Method)
}

type edit struct {
	jstests.Range
	text string
}

// hoist rewrites a script so that its mocks are registered before its imports load. Each import statement stays one,
// so that esbuild still binds its names and drops it if it has only types, but it leads to a module that only takes note.
func (l *linker) hoist(s script, from origin) (string, []api.Message) {
	linkage := s.linkage()
	hoisted, problems := l.hoistedCalls(s, linkage.Calls)
	var head strings.Builder
	var edits []edit
	for i, call := range linkage.Calls {
		if call.Path.End > 0 {
			fmt.Fprintf(&head, "import __vi_path_%d__ from %s;", i, literal(l.declare(from, call)))
			edits = append(edits, edit{call.Path, fmt.Sprintf("__vi_path_%d__", i)})
		}
	}
	for _, call := range linkage.Computed {
		text := s.source[call.Start:call.End]
		arguments := text[strings.IndexByte(text, '(')+1 : len(text)-1]
		fmt.Fprintf(&head, "import %s;", literal(l.computing()))
		edits = append(edits, edit{call, fmt.Sprintf("%s.importComputed(%s, [%s], async () => %s)", pageLinker, literal(from.id), arguments, text)})
	}
	defers := slices.ContainsFunc(linkage.Calls, func(call jstests.MockCall) bool {
		return compilerKnows(call, "mock", "unmock", "hoisted", "doMock", "doUnmock")
	})
	for _, statement := range linkage.Imports {
		if defers && !statement.Exported && statement.Specifier != "vitest" {
			edits = append(edits, l.deferImport(from, statement)...)
		}
	}
	if len(hoisted) > 0 && !slices.ContainsFunc(linkage.Imports, providesVi) {
		head.WriteString(`import { vi, vitest } from "vitest";`)
	}
	if at := strings.Index(s.source, "#!"); at >= 0 && strings.Trim(s.source[:at], "\uFEFF") == "" {
		edits = append(edits, edit{jstests.Range{End: at + len("#!")}, "//"})
	}

	r := rewrite{script: s, head: head.String(), hoisted: hoisted, edits: edits}
	if defers {
		r.imports = fmt.Sprintf("await %s.importDeferred(%s);\n", pageLinker, literal(from.id))
	}
	if len(hoisted) > 0 {
		// An export cannot stand in a block, nor can some of TypeScript's statements.
		if code := r.inBlock(linkage); len(api.Transform(code, api.TransformOptions{Loader: s.loader}).Errors) == 0 {
			return code, problems
		}
	}
	return r.flat(), problems
}

// rewrite is what changes in a script.
type rewrite struct {
	script
	// head comes first, and imports after the hoisted calls.
	head, imports string
	hoisted       []jstests.MockCall
	edits         []edit
}

func (r rewrite) flat() string {
	out := newSplice(r.path, r.source)
	out.insert(r.head+"\n", -1)
	r.writeBody(out, nil)
	return out.String()
}

// inBlock has a factory throw if it reads a constant too early. At the top level, esbuild would make that a var.
func (r rewrite) inBlock(linkage jstests.Linkage) string {
	out := newSplice(r.path, r.source)
	out.insert(r.head+"\n", -1)
	var moved []edit
	for _, statement := range linkage.Imports {
		keepEdited(out, statement.Range, r.edits)
		out.insert(";\n", -1)
		moved = append(moved, edit{statement.Range, ";"})
	}
	for _, statement := range linkage.Types {
		moved = append(moved, edit{statement, ";"})
	}
	out.insert("{\n", -1)
	r.writeBody(out, moved)
	out.insert("\n}", -1)
	return out.String()
}

// writeBody adds the hoisted calls, and then the rest. The first edits take the place of others at their positions.
func (r rewrite) writeBody(out *splice, first []edit) {
	rest := slices.Concat(first, r.edits)
	for _, call := range r.hoisted {
		keepEdited(out, call.Range, r.edits)
		out.insert(";\n", -1)
		if call.Declared {
			rest = append(rest, edit{call.Range, ";"})
		} else {
			rest = append(rest, edit{call.Range, "void 0"})
		}
	}
	out.insert(r.imports, -1)
	keepEdited(out, jstests.Range{End: len(r.source)}, rest)
}

func providesVi(statement jstests.Import) bool {
	return slices.ContainsFunc(statement.Bindings, func(b jstests.Binding) bool { return b.Local == "vi" || b.Local == "vitest" })
}

// keepEdited adds a part of the source with the edits in it. Of two that overlap, the outer one counts.
func keepEdited(out *splice, part jstests.Range, edits []edit) {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.Start, b.Start) })
	for _, e := range edits {
		if part.Start <= e.Start && e.End <= part.End {
			out.keep(jstests.Range{Start: part.Start, End: e.Start})
			out.insert(e.text, e.Start)
			part.Start = e.End
		}
	}
	out.keep(part)
}

// hoistedCalls returns the calls that move to the top, and refuses those that Vitest refuses.
func (l *linker) hoistedCalls(s script, calls []jstests.MockCall) (hoisted []jstests.MockCall, problems []api.Message) {
	const strictFrom = 5
	for _, call := range calls {
		refuse := func(why string) {
			start := strings.LastIndexByte(s.source[:call.Start], '\n') + 1
			line, _, _ := strings.Cut(s.source[start:], "\n")
			problems = append(problems, api.Message{
				Text:     fmt.Sprintf("%s.%s is hoisted to the top of the file, so it cannot be %s", call.Object, call.Method, why),
				Location: &api.Location{File: s.path, Line: strings.Count(s.source[:start], "\n") + 1, Column: call.Start - start, LineText: line},
			})
		}
		switch {
		case !compilerKnows(call, "mock", "unmock", "hoisted"):
		case call.Exported:
			refuse("exported")
		case len(hoisted) > 0 && call.Start < hoisted[len(hoisted)-1].End:
			refuse("called inside another hoisted call")
		case !call.Nested || l.Major < strictFrom:
			hoisted = append(hoisted, call)
		case !strings.Contains(s.source, "import.meta.vitest"):
			refuse("called in a block or a function. Move it to the top level, or use vi.doMock")
		}
	}
	return hoisted, problems
}

// deferImport replaces an import statement. Its names are numbered, since esbuild would
// give "default" a meaning of its own.
func (l *linker) deferImport(from origin, statement jstests.Import) []edit {
	names, clause := []string{}, ""
	for i, binding := range statement.Bindings {
		names = append(names, binding.Imported)
		clause += fmt.Sprintf("_%d as %s, ", i, binding.Local)
	}
	module := l.deferred(from, statement.Specifier, names)
	switch {
	case module == "":
		return nil // esbuild reports it, unless it has only types
	case statement.Bare:
		return []edit{{statement.Range, "import " + literal(module) + ";"}}
	}
	return []edit{{statement.Range, "import { " + clause + "} from " + literal(module) + ";"}}
}
