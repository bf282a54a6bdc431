// Package statements finds where the statements of a script start, and how often V8 ran them.
// It counts as statements what Istanbul and Vitest do.
package statements

import (
	"reflect"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/parser"
)

// Statement has byte offsets: of its start, and of the code whose count is its own.
type Statement struct{ Start, CountedAt int }

// Find returns the statements of plain JavaScript.
func Find(code string) ([]Statement, error) {
	program, err := parser.ParseFile(nil, "", code, parser.IgnoreRegExpErrors, parser.WithDisableSourceMaps, parser.IsModule)
	if err == nil {
		return statementsOf(program, 0), nil
	}
	// As a function's body, a script may also return, as CommonJS allows.
	const opening = "function body() {"
	program, scriptErr := parser.ParseFile(nil, "", opening+code+"\n}", parser.IgnoreRegExpErrors, parser.WithDisableSourceMaps)
	if scriptErr != nil {
		return nil, err
	}
	return statementsOf(program, len(opening)), nil
}

func statementsOf(program *ast.Program, skipped int) []Statement {
	var found []Statement
	add := func(start, countedAt ast.Node) {
		if start != nil {
			found = append(found, Statement{int(start.Idx0()) - 1 - skipped, int(countedAt.Idx0()) - 1 - skipped})
		}
	}
	// A declaration has statements only in its initial values.
	declare := func(bindings []*ast.Binding) {
		for _, binding := range bindings {
			add(binding.Initializer, binding.Initializer)
		}
	}
	walk(reflect.ValueOf(program.Body), func(node any) {
		switch node := node.(type) {
		case *ast.ExpressionStatement:
			if _, isDirective := node.Expression.(*ast.StringLiteral); !isDirective {
				add(node, node)
			}
		case *ast.BranchStatement, *ast.DebuggerStatement, *ast.ReturnStatement, *ast.ThrowStatement, *ast.TryStatement,
			*ast.IfStatement, *ast.SwitchStatement, *ast.WithStatement, *ast.LabelledStatement,
			*ast.ForStatement, *ast.ForInStatement, *ast.ForOfStatement, *ast.WhileStatement, *ast.DoWhileStatement:
			add(node.(ast.Node), node.(ast.Node))
		case *ast.VariableStatement:
			declare(node.List)
		case *ast.LexicalDeclaration:
			declare(node.List)
		case *ast.ForLoopInitializerVarDeclList:
			declare(node.List)
		case *ast.FieldDefinition:
			add(node.Initializer, bodyOf(node.Initializer))
		case *ast.ExpressionBody:
			add(node.Expression, bodyOf(node.Expression))
		}
	})
	return found
}

// bodyOf makes a function that is a field's value or an arrow's result count its calls, as Vitest does.
func bodyOf(value ast.Expression) ast.Node {
	switch value := value.(type) {
	case *ast.ArrowFunctionLiteral:
		return value.Body
	case *ast.FunctionLiteral:
		return value.Body
	}
	return value
}

// walk visits a pointer to each node below a value. The parser has no walker of its own.
func walk(value reflect.Value, visit func(node any)) {
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		walk(value.Elem(), visit)
	case reflect.Slice:
		for i := range value.Len() {
			walk(value.Index(i), visit)
		}
	case reflect.Struct:
		if value.CanAddr() {
			visit(value.Addr().Interface())
		}
		for field, part := range value.Fields() {
			// A function's DeclarationList repeats nodes of its body.
			if field.IsExported() && field.Name != "DeclarationList" {
				walk(part, visit)
			}
		}
	default:
	}
}
