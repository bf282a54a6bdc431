package adapter

import (
	"context"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"

	"footlight/discovery"
	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/results"
	"footlight/results/coverage"
)

const (
	methodWarm     = "footlight/warm"
	methodRun      = "footlight/run"
	methodAttach   = "footlight/attach"
	methodBrowsers = "footlight/browsers"
	methodEvents   = "footlight/events"
)

type warmParams struct {
	Include []tree.ID `json:"include"`
}

type runParams struct {
	Run          string    `json:"run"`
	Include      []tree.ID `json:"include"`
	Exclude      []tree.ID `json:"exclude"`
	Mode         string    `json:"mode"`
	Browsers     []string  `json:"browsers"`
	Retries      int       `json:"retries"`
	UntilFailure bool      `json:"untilFailure"`
}

func (p runParams) selection() tree.Selection {
	return tree.Selection{Include: p.Include, Exclude: p.Exclude}
}

type attachParams struct {
	Run    string  `json:"run"`
	Port   int     `json:"port"`
	Origin string  `json:"origin"`
	Root   string  `json:"root"`
	Mounts []mount `json:"mounts"`
}

type mount struct {
	URL  string `json:"url"`
	Path string `json:"path"`
}

// order is a run for execute.
type order struct {
	executor.Request
	// exact refuses ids that are not in the tree, and rerun marks a run that a save has started.
	exact, rerun bool
	emit         func(results.Event)
}

type runResult struct {
	Counts   results.Counts `json:"counts"`
	Coverage []coveredFile  `json:"coverage,omitzero"`
}

type coveredFile struct {
	URI  string `json:"uri"`
	File string `json:"file"`
	// Lines has each line's number and hits.
	Lines [][2]int `json:"lines"`
}

type browsersResult struct {
	Browsers []string `json:"browsers"`
}

func (s *server) browsers(context.Context, none) (any, error) {
	return extension{browsersResult{s.Executor.Browsers()}}, nil
}

func (s *server) warm(params warmParams) error {
	if !s.trusted.Load() {
		return nil
	}
	s.background("Preparing a run", func(ctx context.Context) error {
		if err := s.ready(ctx); err != nil {
			return err
		}
		s.Executor.Warm(s.workspace.Tree(), params.Include)
		return nil
	})
	return nil
}

func (s *server) run(ctx context.Context, params runParams) (any, error) {
	o, err := s.orderOf(params)
	if err != nil {
		return nil, err
	}
	defer s.out.flush()
	summary, err := s.execute(ctx, o)
	for params.UntilFailure && err == nil && summary.OK && ctx.Err() == nil {
		// A round may have removed a guess that was selected with others.
		o.exact = false
		summary, err = s.execute(ctx, o)
	}
	if err != nil {
		return nil, err
	}
	result := runResult{Counts: results.Counts{}}
	maps.Copy(result.Counts, summary.Counts)
	if o.Coverage != nil {
		result.Coverage = coveredFiles(s.wire(), o.Coverage)
	}
	return extension{result}, nil
}

func coveredFiles(wire results.Wire, report *coverage.Report) []coveredFile {
	files := []coveredFile{}
	for _, file := range report.Files() {
		lines := make([][2]int, len(file.Lines))
		for i, line := range file.Lines {
			lines[i] = [2]int{line.Number, line.Hits}
		}
		files = append(files, coveredFile{wire.URI(file.Path), tree.Relative(wire.Folders, file.Path), lines})
	}
	return files
}

func (s *server) orderOf(params runParams) (order, error) {
	o := order{Request: executor.Request{Selection: params.selection(), Browsers: params.Browsers, Retries: params.Retries}, exact: true, emit: s.stream(params.Run)}
	if params.Retries < 0 {
		return o, jsonrpc2.NewError(jsonrpc2.InvalidParams, "retries cannot be negative")
	}
	switch params.Mode {
	case "", "run":
	case "coverage":
		o.Coverage = coverage.New(s.workspace.Folders()...)
	case "show":
		o.Inspection = &executor.Inspection{Show: true}
	case "debug":
		o.Inspection = &executor.Inspection{Attach: func(ctx context.Context, target executor.Target) error {
			return s.attach(ctx, params.Run, target)
		}}
	default:
		return o, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "unknown mode %q", params.Mode)
	}
	if err := o.Check(); err != nil {
		return o, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	return o, nil
}

// attach returns once the editor's debugger has the page.
func (s *server) attach(ctx context.Context, run string, target executor.Target) error {
	params := attachParams{Run: run, Port: target.Port, Origin: target.Origin, Root: target.Root, Mounts: []mount{}}
	for _, m := range target.Mounts {
		params.Mounts = append(params.Mounts, mount(m))
	}
	return s.call(ctx, methodAttach, extension{params})
}

func (s *server) stream(run string) func(results.Event) {
	return func(event results.Event) { s.out.event(run, event) }
}

// execute is the one path by which tests run, for requests, commands and watches. Being cancelled is no error.
func (s *server) execute(ctx context.Context, o order) (results.Summary, error) {
	// Refused here, the tests keep their last results.
	if o.Inspection != nil && o.Inspection.Show {
		if err := s.Executor.CanShow(); err != nil {
			return results.Summary{}, err
		}
	}
	err := s.prepare(ctx, &o.Selection)
	if err == nil && o.exact {
		err = s.checkKnown(o.Selection)
	}
	// A run that is cancelled this early still goes to the executor, which aborts its tests and ends it.
	if err != nil && ctx.Err() == nil {
		return results.Summary{}, err
	}

	tests, folders := s.workspace.Tree(), s.workspace.Folders()
	var events []results.Event
	if len(folders) > 0 {
		o.Screenshots = s.screenshotDir(folders, o.Selection)
		defer func() { s.archive.file(folders, events) }()
	}
	o.First = s.board.failures()
	round := s.board.begin()
	remember := results.Overall(func(event results.Event) {
		s.board.observe(round, event)
		if event.Kind != results.OutputEvent {
			events = append(events, event)
		}
	})
	summary, err := s.Executor.Run(ctx, tests, o.Request, func(event results.Event) {
		s.diagnostics.observe(tests, event)
		remember(event)
		o.emit(event)
	})
	s.tellOutdated(s.board.end(round))
	if ctx.Err() != nil {
		return summary, nil
	}
	return summary, err
}

// follow replaces the id of a node that stood for a config or a build with those of the projects that have come from it.
func follow(ids []tree.ID, was tree.Node, before, projects []tree.Node) []tree.ID {
	holds := func(nodes []tree.Node, id tree.ID) bool {
		return slices.ContainsFunc(nodes, func(node tree.Node) bool { return node.ID == id })
	}
	var heirs []tree.ID
	for _, node := range projects {
		tookItsPlace := !holds(projects, was.ID) && !holds(before, node.ID) && discovery.Within(was.Path, node.Path)
		if tookItsPlace || node.Path == was.Path && strings.HasPrefix(node.Key, was.Key) {
			heirs = append(heirs, node.ID)
		}
	}
	if at := slices.Index(ids, was.ID); at >= 0 && len(heirs) > 0 {
		return slices.Concat(ids[:at], heirs, ids[at+1:])
	}
	return ids
}

// prepare trusts the workspace, as the user has asked to run its code, and brings the selection up to date.
func (s *server) prepare(ctx context.Context, selection *tree.Selection) error {
	before := s.workspace.Tree().Children(tree.Root)
	s.trusted.Store(true)
	if err := s.ready(ctx); err != nil {
		return err
	}
	if err := s.workspace.Refresh(ctx, selection.Include); err != nil {
		return err
	}
	projects := s.workspace.Tree().Children(tree.Root)
	for _, was := range before {
		if was.Unresolved || was.BuildFailed {
			selection.Include, selection.Exclude = follow(selection.Include, was, before, projects), follow(selection.Exclude, was, before, projects)
		}
	}
	return nil
}

func (s *server) checkKnown(selection tree.Selection) error {
	for _, id := range slices.Concat(selection.Include, selection.Exclude) {
		if _, ok := s.workspace.Tree().Node(id); !ok {
			return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "no test has the id %q: it may have been renamed or deleted", id)
		}
	}
	return nil
}
