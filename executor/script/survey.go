package script

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/executor"
	"footlight/executor/script/statements"
	"footlight/results/coverage"
)

var (
	// neverMeasured matches, from the project's folder, tests, their helpers, types and other people's code.
	neverMeasured = regexp.MustCompile(`(?i)(^|/)(node_modules|bower_components|vendor|third_party|tests?|specs?|__tests__|__mocks__)/` +
		`|(^|[/._-])(test|spec)\.\w+$|\.(test|spec)\.[^/]*$|\.(d|min)\.\w+$`)
	// notSource matches outputs, hidden files and tools' configs. They count only if a test loads them.
	notSource = regexp.MustCompile(`(?i)^(dist|build|out|coverage)/|(^|/)\.|\.conf(ig)?\.[^/]*$|(^|/)(gruntfile|gulpfile)\.\w+$`)
)

// measures reports whether a file that a page has loaded belongs in the coverage.
func (s *site) measures(path string) bool {
	holds := func(mount project.Mount) bool { return discovery.Within(mount.Path, path) }
	if path == "" || !isScript(path) && !s.isComponent(path) || path == s.page.Framework.Script || neverMeasured.MatchString(discovery.Rel(s.project.Dir, path)) {
		return false
	}
	_, err := os.Stat(path) // generated modules have made-up paths
	return err == nil && (discovery.Within(s.project.Dir, path) || slices.ContainsFunc(s.page.Mounts, holds))
}

// Survey enters the scripts in the project's folder, except those of other packages and those made from other files.
func (t *Toolchain) Survey(ctx context.Context, job executor.Job) error {
	s := t.site(job)
	var problems []error
	others := map[string]bool{}
	for _, dir := range discovery.Walk(s.project.Dir) {
		if others[dir] = dir != s.project.Dir && (others[filepath.Dir(dir)] || isPackage(dir)); others[dir] || !job.Coverage.Expects(dir) {
			continue
		}
		entries, err := os.ReadDir(dir)
		problems = append(problems, err)
		for _, entry := range entries {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			path := filepath.Join(dir, entry.Name())
			if !entry.Type().IsRegular() || notSource.MatchString(discovery.Rel(s.project.Dir, path)) || !s.measures(path) {
				continue
			}
			script, err := readAsset(path)
			if err == nil && script.sourceMap() == nil {
				_, err = s.enter(ctx, job.Coverage, path)
			}
			problems = append(problems, err)
		}
	}
	return errors.Join(problems...)
}

// enter returns a file's entry in the report. Only the call that lists its statements can have an error.
func (s *site) enter(ctx context.Context, report *coverage.Report, path string) (source *coverage.Source, err error) {
	source = report.Source(path, func() (list []coverage.Statement) {
		list, err = s.statementsOf(ctx, path)
		return list
	})
	return source, err
}

// statementsOf compiles a file by itself, so that its statements do not depend on what any bundle has made of it.
func (s *site) statementsOf(ctx context.Context, path string) ([]coverage.Statement, error) {
	options := s.buildOptions()
	options.EntryPoints, options.Bundle, options.Format = []string{path}, false, api.FormatDefault
	options.KeepNames, options.Define, options.Inject = false, nil, nil
	// The parser does not know these. What esbuild writes for them adds no line to the source's.
	for _, feature := range []string{"using", "import-attributes", "import-assertions"} {
		options.Supported[feature] = false
	}
	if s.isComponent(path) {
		compiling := s.servers.NewBuild(ctx, s.page.Vite, s)
		defer compiling.Close()
		options.Define, options.Plugins = map[string]string{}, []api.Plugin{compiling.Plugin()}
	}
	script, err := s.soleScript(api.Build(options))
	if err != nil {
		return nil, err
	}
	code := string(script.content)
	found, err := statements.Find(code)
	if err != nil {
		return nil, fmt.Errorf("%s has syntax that cannot be measured: %w", filepath.Base(path), err)
	}
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	lines, written := statements.NewLines(code), statements.NewLines(string(source))
	original := func(offset int) coverage.Position {
		at := lines.Position(offset)
		place, _ := script.sourceMap().Find(at.Line, at.Column) // esbuild's own helpers have none
		return coverage.Position{Line: place.Line, Column: place.Column}
	}
	var list []coverage.Statement
	for _, statement := range found {
		start := original(statement.Start)
		if statement.Keyword != "" {
			start.Line = written.LineOfLast(statement.Keyword, start)
		}
		if start.Line > 0 {
			list = append(list, coverage.Statement{Line: start.Line, At: original(statement.CountedAt)})
		}
	}
	return list, nil
}
