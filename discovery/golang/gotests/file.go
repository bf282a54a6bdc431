// Package gotests finds the tests of a Go package in its source or in its compiled test binary.
//
// Subtests are named by running code, and discovery compiles nothing. So ParseFile reduces each file to the
// little that can decide a name (summary.go), and Nodes interprets that, with every other value unknown.
// What it cannot name it leaves to the run, and marks the parent Open.
package gotests

import (
	"bytes"
	"errors"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"footlight/discovery/lines"
)

const (
	testifyPath = "github.com/stretchr/testify/"
	suitePath   = testifyPath + "suite"
)

// File is what one source file says about its package's tests. It is not changed after parsing.
type File struct {
	// UsesSuite is set when the file imports testify's suite package. Its fixtures may then be
	// declared in files that are not tests.
	UsesSuite bool

	path, packageName string
	positions         lines.Index
	dotImports        []string
	tests             []testFunc
	declared          map[string]*variable
	methods           map[string][]*function // by the name of the receiver's type
	// changed has the package-level variables that this file assigns to.
	changed map[string]change
}

// testKind is in the order in which go test runs them.
type testKind int

const (
	plainTest testKind = iota
	fuzzTarget
	example
)

type testFunc struct {
	kind testKind
	*function
}

// maxSize bounds the syntax tree, which takes many times the memory of its source.
const maxSize = 64 << 20

// ErrTooLarge is the error of a source file past the limit.
var ErrTooLarge = errors.New("the file is larger than 64 MiB, which is the limit for finding tests")

// ParseFile summarizes a source file. Its error is ErrTooLarge or the parser's.
func ParseFile(path string, src []byte) (*File, error) {
	if len(src) > maxSize {
		return nil, ErrTooLarge
	}
	// Editors do not count a byte order mark as a column.
	src = bytes.TrimPrefix(src, []byte("\uFEFF"))
	syntax, err := parser.ParseFile(token.NewFileSet(), path, src, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	f := &File{
		path:        path,
		packageName: syntax.Name.Name,
		positions:   lines.NewIndex(string(src)),
		declared:    map[string]*variable{},
		methods:     map[string][]*function{},
		changed:     map[string]change{},
	}
	s := &summarizer{file: f, base: syntax.FileStart, imports: f.readImports(syntax), globals: map[global]*global{}}
	for _, decl := range syntax.Decls {
		s.assignedFields = map[string]bool{}
		switch decl := decl.(type) {
		case *ast.GenDecl:
			s.declaration(decl)
		case *ast.FuncDecl:
			fn := s.functionDeclaration(decl)
			if kind, ok := kindOfFunc(decl, syntax); ok && f.isTest() {
				f.tests = append(f.tests, testFunc{kind, fn})
			}
		}
	}
	return f, nil
}

func (f *File) isTest() bool {
	return strings.HasSuffix(f.path, "_test.go")
}

func (f *File) isExternalTest() bool {
	return f.isTest() && strings.HasSuffix(f.packageName, "_test")
}

var majorVersion = regexp.MustCompile(`[./]v[0-9]+$`)

// readImports returns the import paths by the names that the file knows them by.
func (f *File) readImports(syntax *ast.File) map[string]string {
	paths := map[string]string{}
	for _, spec := range syntax.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		f.UsesSuite = f.UsesSuite || importPath == suitePath
		switch {
		case spec.Name == nil:
			paths[path.Base(majorVersion.ReplaceAllString(importPath, ""))] = importPath
		case spec.Name.Name == ".":
			f.dotImports = append(f.dotImports, importPath)
		default:
			paths[spec.Name.Name] = importPath
		}
	}
	return paths
}

// kindOfName applies go test's rule: a prefix, and then no lower-case letter.
func kindOfName(name string) (testKind, bool) {
	for kind, prefix := range []string{plainTest: "Test", fuzzTarget: "Fuzz", example: "Example"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			next, _ := utf8.DecodeRuneInString(rest)
			return testKind(kind), !unicode.IsLower(next)
		}
	}
	return 0, false
}

func kindOfFunc(decl *ast.FuncDecl, syntax *ast.File) (testKind, bool) {
	kind, ok := kindOfName(decl.Name.Name)
	if !ok || decl.Recv != nil || decl.Type.TypeParams != nil || decl.Type.Results.NumFields() > 0 {
		return 0, false
	}
	if kind == example {
		return kind, hasOutput(decl, syntax)
	}
	if decl.Type.Params.NumFields() != 1 {
		return 0, false
	}
	// Like go test, this goes by the type's own name, whatever the testing package is called here.
	pointer, ok := decl.Type.Params.List[0].Type.(*ast.StarExpr)
	return kind, ok && typeName(pointer.X) == []string{plainTest: "T", fuzzTarget: "F"}[kind]
}

// hasOutput reports whether an example is run, and not only compiled.
func hasOutput(decl *ast.FuncDecl, syntax *ast.File) bool {
	// Given the whole file, go/doc would also build a playground program from it for each example.
	examples := doc.Examples(&ast.File{Name: ast.NewIdent("p"), Decls: []ast.Decl{decl}, Comments: commentsIn(decl, syntax)})
	return len(examples) == 1 && (examples[0].Output != "" || examples[0].EmptyOutput)
}

func commentsIn(node ast.Node, syntax *ast.File) []*ast.CommentGroup {
	from := func(pos token.Pos) int {
		return sort.Search(len(syntax.Comments), func(i int) bool { return syntax.Comments[i].Pos() >= pos })
	}
	return syntax.Comments[from(node.Pos()):from(node.End())]
}

// typeName returns a named type's name, without pointer, package or type arguments.
func typeName(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.StarExpr:
		return typeName(e.X)
	case *ast.IndexExpr:
		return typeName(e.X)
	case *ast.IndexListExpr:
		return typeName(e.X)
	}
	return ""
}
