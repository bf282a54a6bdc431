package gotests

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
)

// maxName is the longest string that is kept. Longer ones are a table's data, not its names.
const maxName = 1024

// expr reduces an expression or a type, and emits the steps that are in it.
func (s *summarizer) expr(e ast.Expr) expr {
	switch e := ast.Unparen(e).(type) {
	case nil, *ast.FuncType, *ast.InterfaceType, *ast.ChanType:
		return nil
	case *ast.BasicLit:
		if e.Kind == token.STRING && len(e.Value) <= maxName {
			value, _ := strconv.Unquote(e.Value)
			return text(value)
		}
	case *ast.Ident:
		return s.name(e)
	case *ast.SelectorExpr:
		return s.selector(e)
	case *ast.StarExpr:
		return s.expr(e.X)
	case *ast.UnaryExpr:
		if operand := s.expr(e.X); e.Op == token.AND {
			return operand
		}
	case *ast.BinaryExpr:
		return s.binary(e)
	case *ast.IndexExpr:
		return &indexing{s.expr(e.X), s.expr(e.Index)}
	case *ast.IndexListExpr:
		return s.expr(e.X)
	case *ast.CallExpr:
		return s.call(e)
	case *ast.FuncLit:
		return s.function(e, "", nil, e.Type, e.Body)
	case *ast.CompositeLit:
		return s.composite(e)
	case *ast.ArrayType:
		_, counted := e.Len.(*ast.Ellipsis)
		return &tableType{element: s.expr(e.Elt), sized: e.Len != nil && !counted}
	case *ast.MapType:
		return &tableType{element: s.expr(e.Value), isMap: true}
	case *ast.StructType:
		return s.structType(e)
	default:
		s.readChildren(e)
	}
	return nil
}

func (s *summarizer) name(ident *ast.Ident) expr {
	if v := s.local(ident.Name); v != nil {
		return v
	}
	return s.global("", ident.Name)
}

// global shares one value among all uses of a name, such as the keys of a table's rows.
func (s *summarizer) global(importPath, name string) *global {
	g := global{s.file, importPath, name}
	if s.globals[g] == nil {
		s.globals[g] = new(g)
	}
	return s.globals[g]
}

func (s *summarizer) selector(e *ast.SelectorExpr) expr {
	if qualifier, ok := e.X.(*ast.Ident); ok && s.imports[qualifier.Name] != "" && s.local(qualifier.Name) == nil {
		return s.global(s.imports[qualifier.Name], e.Sel.Name)
	}
	if of := s.expr(e.X); of != nil {
		return &selection{of, e.Sel.Name, s.assignedFields}
	}
	return nil
}

func (s *summarizer) binary(e *ast.BinaryExpr) expr {
	left := s.expr(e.X)
	if e.Op == token.LAND || e.Op == token.LOR {
		s.conditionally(func() { s.expr(e.Y) })
	} else if right := s.expr(e.Y); e.Op == token.ADD && left != nil && right != nil {
		return &concatenation{left, right}
	}
	return nil
}

func (s *summarizer) composite(e *ast.CompositeLit) expr {
	c := &composite{file: s.file, typ: s.expr(e.Type), assignedFields: s.assignedFields, elements: make([]element, len(e.Elts))}
	known := len(e.Elts) == 0
	for i, value := range e.Elts {
		el := element{span: s.place(value).span}
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			el.key, el.keyed, value = s.expr(pair.Key), true, pair.Value
		}
		el.value = s.expr(value)
		s.lose(el.value)
		c.elements[i] = el
		known = known || el.key != nil || el.value != nil
	}
	if !known {
		// Such literals, of numbers mostly, can be huge.
		return instance{c.typ}
	}
	return c
}

func (s *summarizer) structType(e *ast.StructType) expr {
	t := &structType{}
	for _, f := range e.Fields.List {
		typ := s.expr(f.Type)
		if f.Names == nil {
			t.fields = append(t.fields, field{typeName(f.Type), typ, true})
		}
		for _, name := range f.Names {
			t.fields = append(t.fields, field{name.Name, typ, false})
		}
	}
	return t
}

func (s *summarizer) call(e *ast.CallExpr) expr {
	c := &call{
		callee:   s.expr(e.Fun),
		args:     s.values(e.Args, len(e.Args)),
		spread:   e.Ellipsis.IsValid(),
		doubtful: s.body.conditions+s.body.jumps+len(s.body.returns) > 0,
		place:    s.place(e),
	}
	s.noteWrites(c, e)
	switch {
	case isBuiltin(c.callee, "new") && len(c.args) == 1:
		return instance{c.args[0]}
	case startsNothing(c.callee):
		for _, arg := range c.args {
			if fn, ok := arg.(*function); ok {
				s.lose(fn)
			}
		}
	case starts(c.callee) || slices.ContainsFunc(c.args, starts):
		s.emit(c)
	}
	return c
}

// noteWrites records the arguments that a call is likely to sort, fill or empty.
func (s *summarizer) noteWrites(c *call, e *ast.CallExpr) {
	if len(e.Args) > 0 && rearranges(c.callee) {
		table := e.Args[0]
		if conversion, ok := table.(*ast.CallExpr); ok && len(conversion.Args) == 1 {
			table = conversion.Args[0]
		}
		s.modify(table, overwritten)
	}
	for _, arg := range e.Args {
		pointer, ok := arg.(*ast.UnaryExpr)
		// Functions that are given a t as well take a pointer to save a copy.
		if ok && pointer.Op == token.AND && !slices.ContainsFunc(c.args, starts) {
			s.modify(pointer.X, overwritten)
		}
	}
}

func rearranges(callee expr) bool {
	g, ok := callee.(*global)
	if !ok {
		return false
	}
	switch g.importPath {
	case "":
		return g.name == "copy" || g.name == "delete" || g.name == "clear"
	case "sort", "slices", "maps":
		return true
	}
	return false
}

func isBuiltin(e expr, name string) bool {
	g, ok := e.(*global)
	return ok && g.importPath == "" && g.name == name
}

// is reports whether the name can be that of a package's member, qualified or through a dot import.
func (g *global) is(importPath, name string) bool {
	return g.name == name && (g.importPath == importPath || g.importPath == "" && slices.Contains(g.file.dotImports, importPath))
}

// starts reports whether subtests may be started through a value.
func starts(e expr) bool {
	switch e := e.(type) {
	case *variable:
		return e.role != bystander
	case *function:
		return len(e.steps) > 0
	case *selection:
		return starts(e.of)
	case *call:
		method, ok := e.callee.(*selection)
		return ok && method.name == "T" && starts(method.of)
	}
	return false
}

// startsNothing picks out the bulk of a test's calls, its assertions and logging, so that they are not kept.
func startsNothing(callee expr) bool {
	switch callee := callee.(type) {
	case *global:
		return callee.importPath == testifyPath+"assert" || callee.importPath == testifyPath+"require"
	case *selection:
		t, ok := callee.of.(*variable)
		return ok && t.role == testingParam && !slices.Contains([]string{"Run", "Add", "Fuzz"}, callee.name)
	}
	return false
}
