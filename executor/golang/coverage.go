package golang

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"sort"

	"golang.org/x/tools/cover"

	"footlight/executor"
	"footlight/results/coverage"
)

const profileName = "cover.out"

// buildFlags are the project's, after those that a coverage build needs.
func buildFlags(job executor.Job) []string {
	if job.Coverage == nil {
		return job.Project.BuildFlags
	}
	return append([]string{"-covermode=count"}, job.Project.BuildFlags...)
}

// Run runs the next batch of pending tests, and adds its profile to the job's coverage, if that is wanted.
func (p *program) Run(ctx context.Context, attempt *executor.Attempt) error {
	report := attempt.Job.Coverage
	if report == nil {
		return p.runBatch(ctx, attempt, attempt.Args)
	}
	if attempt.Job.Units[0].Unit.Output {
		attempt.Notice(fmt.Sprintf("%s gives no coverage, since Footlight did not build it", p.name))
		return p.runBatch(ctx, attempt, attempt.Args)
	}
	dir, err := attempt.Page.TempDir()
	if err != nil {
		return err
	}
	profile := filepath.Join(dir, profileName)
	args, _ := takeFlag(attempt.Args, "test.coverprofile")
	runErr := p.runBatch(ctx, attempt, append([]string{"-test.coverprofile=" + filepath.ToSlash(profile)}, args...))
	// A program that has crashed has written none.
	if err := addProfile(report, profile, p.packages); err != nil && !errors.Is(err, fs.ErrNotExist) {
		attempt.Notice(fmt.Sprintf("%s gave no coverage: %v", p.name, err))
	}
	return runErr
}

// addProfile counts each statement as often as the block that it starts in.
func addProfile(report *coverage.Report, file string, packages packageGraph) error {
	profiles, err := cover.ParseProfiles(file)
	for _, profile := range profiles {
		blocks := make([]coverage.Block, len(profile.Blocks))
		for i, b := range profile.Blocks {
			start, end := coverage.Position{Line: b.StartLine, Column: b.StartCol}, coverage.Position{Line: b.EndLine, Column: b.EndCol}
			blocks[i] = coverage.Block{File: profile.FileName, Start: start, End: end, Statements: b.NumStmt}
			report.CountBlock(blocks[i], b.Count)
		}
		owner, known := packages[path.Dir(profile.FileName)]
		if !known {
			continue
		}
		enter(report, filepath.Join(owner.Dir, path.Base(profile.FileName))).Count(func(statement coverage.Position) int {
			i := sort.Search(len(blocks), func(i int) bool { return blocks[i].Start.Compare(statement) > 0 }) - 1
			if i < 0 {
				return 0
			}
			return profile.Blocks[i].Count
		})
	}
	return err
}

func enter(report *coverage.Report, file string) *coverage.Source {
	return report.Source(file, func() []coverage.Statement { return statementsOf(file) })
}

// statementsOf returns the statements that Go's cover mode counts.
func statementsOf(file string) []coverage.Statement {
	files := token.NewFileSet()
	parsed, err := parser.ParseFile(files, file, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil // the build reports it
	}
	var starts []coverage.Statement
	add := func(statements ...ast.Stmt) {
		for _, statement := range statements {
			switch statement.(type) {
			case nil, *ast.BlockStmt, *ast.CaseClause, *ast.CommClause, *ast.EmptyStmt, *ast.LabeledStmt:
			default:
				at := files.PositionFor(statement.Pos(), false)
				starts = append(starts, coverage.Statement{Line: at.Line, At: coverage.Position{Line: at.Line, Column: at.Column}})
			}
		}
	}
	ast.Inspect(parsed, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			return node.Name.Name != "_"
		case *ast.BlockStmt:
			add(node.List...)
		case *ast.CaseClause:
			add(node.Body...)
		case *ast.CommClause:
			add(node.Body...)
		case *ast.LabeledStmt:
			add(node.Stmt)
		case *ast.IfStmt:
			add(node.Else)
		}
		return true
	})
	return starts
}
