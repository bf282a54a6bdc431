package script

import (
	"context"
	"fmt"
	"html"
	"slices"

	"footlight/discovery/project"
	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/testpage"
)

// A shared page reports each script that it has run, so that a file which hangs or leaves the page as it loads
// is known: it is the next in the program's order.

// ranCall is the code that makes the report. Other pages need none.
func (s *site) ranCall() string {
	if !s.page.Shared {
		return ""
	}
	return testpage.Receiver + `("ran");`
}

// ranAttributes has a script element make the report.
func (s *site) ranAttributes() string {
	if !s.page.Shared {
		return ""
	}
	return fmt.Sprintf(` onload="%s" onerror="%[1]s"`, html.EscapeString(s.ranCall()))
}

// noteLoading tells the attempt whose script runs next.
func (s *session) noteLoading() {
	var next *tree.Node
	if s.site.page.Shared && !s.planned && s.ran < len(s.order) {
		if unit, ok := s.units[s.order[s.ran]]; ok {
			next = &unit
		}
	}
	s.attempt.Loading(next)
}

// planFile numbers a file that the bridge loads by itself, and reports whether it is to run. A file that is
// announced alone is about to load.
func (s *session) planFile(url string, alone bool) bool {
	units := s.attempt.Job.InPage
	unit := units[max(0, slices.IndexFunc(units, func(unit tree.Node) bool { return s.site.urlOf(unit.Unit.Path) == url }))]
	s.nodes = append(s.nodes, unit)
	wanted := slices.ContainsFunc(s.attempt.Job.Units, func(selected tree.Node) bool { return selected.ID == unit.ID })
	if wanted && alone {
		s.current = unit.ID
		s.attempt.Loading(&unit)
	}
	return wanted
}

// withoutCulprits returns the program without the files that ended earlier pages as they loaded, in the attempt's page.
func (p *program) withoutCulprits(ctx context.Context, attempt *executor.Attempt) (*program, error) {
	files := p.files
	for _, unit := range attempt.Job.InPage {
		if attempt.Culprits[unit.ID] {
			files = slices.DeleteFunc(slices.Clone(files), func(file project.File) bool { return file.Path == unit.Unit.Path })
		}
	}
	if len(files) == len(p.files) {
		return p, nil
	}
	rest, err := p.site.build(ctx, attempt.Job, files)
	if err != nil {
		return nil, err
	}
	return rest.(*program), rest.Load(ctx, attempt.Page)
}
