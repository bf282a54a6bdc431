// Package statements finds where the statements of a script start, and how often V8 ran them.
// It counts as statements what Istanbul and Vitest do.
package statements

import (
	"reflect"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/file"
	"github.com/grafana/sobek/parser"
)

// Statement is a place that coverage counts.
type Statement struct {
	// Start and CountedAt are byte offsets: of the statement, and of the code whose count is its own.
	Start, CountedAt int
	// Keyword, if set, is where it truly starts, just before Start. esbuild does not map the `if` of an `else if`.
	Keyword string
}

// Find returns the statements of plain JavaScript.
func Find(code string) ([]Statement, error) {
	program, err := parser.ParseFile(nil, "", code, parser.IgnoreRegExpErrors, parser.WithDisableSourceMaps, parser.IsModule)
	if err == nil {
		return statementsOf(program, 0), nil
	}
	// As a function's body, a script may also return, as CommonJS allows.
	if rest, ok := strings.CutPrefix(code, "#!"); ok {
		code = "//" + rest
	}
	const opening = "function body() {"
	program, scriptErr := parser.ParseFile(nil, "", opening+code+"\n}", parser.IgnoreRegExpErrors, parser.WithDisableSourceMaps)
	if scriptErr != nil {
		return nil, err
	}
	return statementsOf(program, len(opening)), nil
}

func statementsOf(program *ast.Program, skipped int) []Statement {
	var found []Statement
	offset := func(node ast.Node) int { return int(startOf(node)) - 1 - skipped }
	add := func(start, countedAt ast.Node) {
		if start != nil {
			found = append(found, Statement{Start: offset(start), CountedAt: offset(countedAt)})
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
			*ast.SwitchStatement, *ast.WithStatement, *ast.LabelledStatement,
			*ast.ForStatement, *ast.ForInStatement, *ast.ForOfStatement, *ast.WhileStatement, *ast.DoWhileStatement:
			add(node.(ast.Node), node.(ast.Node))
		case *ast.IfStatement:
			found = append(found, Statement{Start: offset(node.Test), CountedAt: offset(node.Test), Keyword: "if"})
		case *ast.VariableStatement:
			declare(node.List)
		case *ast.LexicalDeclaration:
			declare(node.List)
		case *ast.ForLoopInitializerVarDeclList:
			declare(node.List)
		case *ast.FieldDefinition:
			add(node.Initializer, bodyOf(node.Initializer))
		case *ast.ExpressionBody:
			add(node.Expression, node.Expression)
		}
	})
	return found
}

// startOf takes the parenthesis for the start of `import(…)`, to whose keyword the parser gives no position.
func startOf(node ast.Node) file.Idx {
	start := node.Idx0()
	if start == 0 {
		walk(reflect.ValueOf(node), func(part any) {
			if call, ok := part.(*ast.CallExpression); ok && (start == 0 || call.LeftParenthesis < start) {
				start = call.LeftParenthesis
			}
		})
	}
	return start
}

// bodyOf makes a function that is a field's value count its calls, as Vitest does.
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
