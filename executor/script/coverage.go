package script

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"footlight/executor"
	"footlight/executor/script/statements"
	"footlight/results/coverage"
)

// countsPatience is how long a page may take to begin counting, and to hand over its counts.
const countsPatience = 20 * time.Second

func startCoverage(ctx context.Context, attempt *executor.Attempt) error {
	if attempt.Job.Coverage == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, countsPatience)
	defer cancel()
	if err := attempt.Page.Tab().StartCoverage(ctx); err != nil {
		return fmt.Errorf("starting coverage: %w", err)
	}
	return nil
}

// takeCoverage adds the page's counts to the report. The tests have their verdicts, so a failure is only a notice.
func (s *session) takeCoverage(ctx context.Context) {
	report := s.attempt.Job.Coverage
	if report == nil {
		return
	}
	limited, cancel := context.WithTimeout(ctx, countsPatience)
	defer cancel()
	scripts, err := s.attempt.Page.Tab().TakeCoverage(limited)
	if err != nil {
		s.attempt.Notice(fmt.Sprintf("the page of %s gave no coverage: %v", s.attempt.Job.Units[0].Name, err))
	}
	for _, ran := range scripts {
		script := s.scriptAt(strings.TrimPrefix(ran.URL, s.origin))
		if script == nil {
			continue
		}
		counts := statements.NewCounts(ran.Functions)
		for path, offsetOf := range s.layoutOf(script) {
			source, err := s.site.enter(ctx, report, path)
			if err != nil {
				s.attempt.Notice("left out of the coverage: " + err.Error())
			}
			source.Count(func(statement coverage.Position) int { return counts.At(offsetOf(statement)) })
		}
	}
}

// layout has, for each measured source of a script, where in the script its statements are: -1 for nowhere.
type layout map[string]func(coverage.Position) int

// layoutOf reads a script's map once, since many pages load the same chunks.
func (p *program) layoutOf(script *asset) layout {
	known, _ := p.site.layouts.LoadOrStore(script, sync.OnceValue(func() layout { return p.newLayout(script) }))
	return known.(func() layout)()
}

func (p *program) newLayout(script *asset) layout {
	lines, found, mapped := statements.NewLines(string(script.content)), layout{}, script.sourceMap()
	if mapped == nil {
		if p.site.measures(script.path) && !p.isFramework(script.path) {
			found[script.path] = lines.Offset
		}
		return found
	}
	bySource := map[string]mappings{}
	for generated, original := range mapped.Places() {
		bySource[original.Path] = append(bySource[original.Path], mapping{
			original: coverage.Position{Line: original.Line, Column: original.Column},
			offset:   lines.Offset(coverage.Position{Line: generated.Line, Column: generated.Column}),
		})
	}
	for path, all := range bySource {
		path = p.site.respell(path)
		if path = cmp.Or(p.links[path], path); p.site.measures(path) {
			slices.SortStableFunc(all, func(a, b mapping) int { return a.original.Compare(b.original) })
			found[path] = all.offsetOf
		}
	}
	return found
}

type mapping struct {
	original coverage.Position
	offset   int
}

// mappings are those of one source, in its order.
type mappings []mapping

// offsetOf finds the first code made from a statement. Another compiler's map may only have a place near it on its line.
func (m mappings) offsetOf(statement coverage.Position) int {
	i, _ := slices.BinarySearchFunc(m, statement, func(a mapping, at coverage.Position) int { return a.original.Compare(at) })
	for _, near := range []int{i, i - 1} {
		if 0 <= near && near < len(m) && m[near].original.Line == statement.Line {
			return m[near].offset
		}
	}
	return -1
}
