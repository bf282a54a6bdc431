package gotests

import (
	"go/ast"
	"go/token"
	"strings"
)

// summarizer reduces one file's syntax to its summary.
type summarizer struct {
	file    *File
	base    token.Pos
	imports map[string]string
	globals map[global]*global
	// block is nil at package level.
	block          *block
	assignedFields map[string]bool
	body           body
}

// block is a lexical scope inside a function.
type block struct {
	outer *block
	names map[string]*variable
}

// body is the state of the innermost function that is being read.
type body struct {
	steps []step
	// conditions counts the enclosing constructs that may skip or reorder what is in them.
	conditions int
	// jumps counts the break, continue and goto statements so far in the enclosing loops.
	jumps   int
	returns []expr
}

func (s *summarizer) emit(step step) {
	s.body.steps = append(s.body.steps, step)
}

func (s *summarizer) place(node ast.Node) place {
	return place{s.file, span{int32(node.Pos() - s.base), int32(node.End() - s.base)}}
}

func (s *summarizer) enter() (leave func()) {
	s.block = &block{outer: s.block}
	return func() { s.block = s.block.outer }
}

func (s *summarizer) conditionally(read func()) {
	s.body.conditions++
	read()
	s.body.conditions--
}

func (s *summarizer) local(name string) *variable {
	for b := s.block; b != nil; b = b.outer {
		if v, ok := b.names[name]; ok {
			return v
		}
	}
	return nil
}

func (s *summarizer) declare(name string, value expr) *variable {
	v := &variable{name: name, value: value}
	if s.block == nil {
		s.file.declared[name] = v
		return v
	}
	if s.block.names == nil {
		s.block.names = map[string]*variable{}
	}
	s.block.names[name] = v
	if starts(value) {
		v.role = starter
		s.emit(binding{v})
	}
	return v
}

func (s *summarizer) declaration(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			values := s.values(spec.Values, len(spec.Names))
			for i, name := range spec.Names {
				if spec.Values == nil && spec.Type != nil {
					values[i] = instance{s.expr(spec.Type)}
				}
				s.declare(name.Name, values[i])
			}
		case *ast.TypeSpec:
			v := s.declare(spec.Name.Name, nil)
			switch typ := s.expr(spec.Type); {
			case spec.Assign.IsValid():
				v.value = typ
			case s.block == nil:
				v.value = &namedType{s.file, v.name, typ}
			default:
				v.value = &namedType{nil, v.name, typ}
			}
		}
	}
}

// values reads the right side of an assignment to count names.
func (s *summarizer) values(list []ast.Expr, count int) []expr {
	values := make([]expr, count)
	for i, e := range list {
		if value := s.expr(e); len(list) == count {
			values[i] = value
		}
	}
	return values
}

func (s *summarizer) functionDeclaration(decl *ast.FuncDecl) *function {
	fn := s.function(decl, decl.Name.Name, decl.Recv, decl.Type, decl.Body)
	if decl.Recv.NumFields() > 0 {
		owner := typeName(decl.Recv.List[0].Type)
		s.file.methods[owner] = append(s.file.methods[owner], fn)
	} else {
		s.declare(fn.name, fn)
	}
	return fn
}

func (s *summarizer) function(node ast.Node, name string, receiver *ast.FieldList, signature *ast.FuncType, code *ast.BlockStmt) *function {
	outer := s.body
	s.body = body{}
	defer func() { s.body = outer }()
	defer s.enter()()

	fn := &function{name: name, place: s.place(node)}
	s.parameters(signature.TypeParams)
	for _, fn.receiver = range s.parameters(receiver) {
		if s.file.isTest() || s.file.UsesSuite || strings.HasPrefix(name, "Test") {
			fn.receiver.role = starter
		}
	}
	fn.params = s.parameters(signature.Params)
	if params := signature.Params.List; len(params) > 0 {
		_, fn.variadic = params[len(params)-1].Type.(*ast.Ellipsis)
	}
	if signature.Results.NumFields() == 1 {
		fn.resultType = s.expr(signature.Results.List[0].Type)
	}
	s.parameters(signature.Results)
	if code != nil {
		s.statements(code.List)
	}
	fn.steps = s.body.steps
	if len(s.body.returns) == 1 {
		fn.result = s.body.returns[0]
	}
	return fn
}

func (s *summarizer) parameters(list *ast.FieldList) []*variable {
	if list == nil {
		return nil
	}
	var params []*variable
	for _, param := range list.List {
		names := param.Names
		if names == nil {
			names = []*ast.Ident{{Name: "_"}}
		}
		for _, name := range names {
			v := s.declare(name.Name, nil)
			if typ := typeName(param.Type); typ == "T" || typ == "F" || typ == "TB" {
				v.role = testingParam
			}
			params = append(params, v)
		}
	}
	return params
}

func (s *summarizer) statements(list []ast.Stmt) {
	for _, stmt := range list {
		s.read(stmt)
	}
}

// read reads a statement, or an expression whose value goes where it cannot be followed.
func (s *summarizer) read(node ast.Node) {
	switch node := node.(type) {
	case nil:
	case ast.Expr:
		s.lose(s.expr(node))
	case *ast.ExprStmt:
		s.expr(node.X)
	case *ast.DeclStmt:
		if decl, ok := node.Decl.(*ast.GenDecl); ok {
			s.declaration(decl)
		}
	case *ast.AssignStmt:
		s.assignment(node)
	case *ast.IncDecStmt:
		s.modify(node.X, overwritten)
	case *ast.ReturnStmt:
		s.returnStatement(node)
	case *ast.BranchStmt:
		s.body.jumps++
	case *ast.RangeStmt:
		s.rangeStatement(node)
	case *ast.ForStmt:
		defer s.enter()()
		s.read(node.Init)
		s.loop(loop{}, node.Cond, node.Body, node.Post)
	case *ast.IfStmt:
		defer s.enter()()
		s.read(node.Init)
		s.read(node.Cond)
		s.conditionally(func() {
			s.read(node.Body)
			s.read(node.Else)
		})
	case *ast.BlockStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt:
		defer s.enter()()
		s.readChildren(node)
	case *ast.CaseClause, *ast.CommClause, *ast.GoStmt, *ast.DeferStmt:
		defer s.enter()()
		s.conditionally(func() { s.readChildren(node) })
	default:
		s.readChildren(node)
	}
}

func (s *summarizer) readChildren(parent ast.Node) {
	ast.Inspect(parent, func(node ast.Node) bool {
		if node != parent {
			s.read(node)
		}
		return node == parent
	})
}

func (s *summarizer) lose(value expr) {
	if starts(value) {
		s.emit(escape{value})
	}
}

func (s *summarizer) returnStatement(stmt *ast.ReturnStmt) {
	var result expr
	for _, value := range s.values(stmt.Results, len(stmt.Results)) {
		s.lose(value)
		if len(stmt.Results) == 1 {
			result = value
		}
	}
	s.body.returns = append(s.body.returns, result)
}

func (s *summarizer) assignment(stmt *ast.AssignStmt) {
	values := s.values(stmt.Rhs, len(stmt.Lhs))
	for i, target := range stmt.Lhs {
		name, isName := target.(*ast.Ident)
		switch {
		case isName && stmt.Tok == token.DEFINE && s.block.names[name.Name] == nil:
			s.declare(name.Name, values[i])
		case isName && isAppend(values[i], s.name(name)):
			s.modify(target, appendedTo)
		default:
			s.modify(target, overwritten)
			s.lose(values[i])
		}
	}
}

func isAppend(value, to expr) bool {
	c, ok := value.(*call)
	return ok && isBuiltin(c.callee, "append") && len(c.args) > 0 && c.args[0] == to
}

// modify records a write. The order of statements is ignored: what is written anywhere is unknown everywhere.
func (s *summarizer) modify(target ast.Expr, how change) {
	throughField := false
	for {
		switch e := ast.Unparen(target).(type) {
		case *ast.SelectorExpr:
			if !throughField {
				s.assignedFields[e.Sel.Name] = true
			}
			target, throughField = e.X, true
		case *ast.IndexExpr:
			target = e.X
		case *ast.SliceExpr:
			target = e.X
		case *ast.StarExpr:
			target = e.X
		case *ast.Ident:
			if v := s.local(e.Name); v == nil {
				s.file.changed[e.Name] = max(s.file.changed[e.Name], how)
			} else if !throughField {
				v.change = max(v.change, how)
			}
			return
		default:
			return
		}
	}
}

func (s *summarizer) rangeStatement(stmt *ast.RangeStmt) {
	over := s.expr(stmt.X)
	defer s.enter()()
	declare := func(target ast.Expr) *variable {
		if name, ok := target.(*ast.Ident); ok && stmt.Tok == token.DEFINE {
			return s.declare(name.Name, nil)
		}
		s.modify(target, overwritten)
		return nil
	}
	s.loop(loop{over: over, key: declare(stmt.Key), value: declare(stmt.Value)}, stmt.Body)
}

func (s *summarizer) loop(l loop, parts ...ast.Node) {
	outer := s.body
	s.body.steps = nil
	for _, part := range parts {
		s.read(part)
	}
	l.steps, s.body.steps = s.body.steps, outer.steps
	l.interrupted = s.body.jumps > outer.jumps || len(s.body.returns) > len(outer.returns)
	s.body.jumps = outer.jumps
	if len(l.steps) > 0 {
		s.emit(&l)
	}
}
