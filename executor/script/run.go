package script

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"footlight/discovery/script/jstests"
	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/results"
)

// root is the number by which a bridge names what is outside all suites.
const root = -1

// session is one page's talk with its framework's bridge.
type session struct {
	*program
	attempt *executor.Attempt
	origin  string
	// units has the page's units by their paths.
	units map[string]tree.Node
	// nodes are what the bridge has registered, by its numbers.
	nodes []tree.Node
	// unitIDs has the unit of each of them.
	unitIDs map[tree.ID]tree.ID
	// occurrences counts the siblings that would have the same id.
	occurrences map[tree.ID]int
	// current is the node that output belongs to.
	current tree.ID
	// spoiled are the units and suites whose errors keep their tests from running.
	spoiled map[tree.ID]bool
	planned bool
	// ran counts the scripts that a shared page has run.
	ran int
}

// Run loads the tests, tells the bridge which to run, and records what it reports.
func (p *program) Run(ctx context.Context, attempt *executor.Attempt) error {
	p, err := p.withoutCulprits(ctx, attempt)
	if err == nil {
		err = startCoverage(ctx, attempt)
	}
	if err != nil {
		return err
	}
	s := &session{
		program: p, attempt: attempt, origin: attempt.Page.Origin(), current: attempt.Job.Units[0].ID,
		units: map[string]tree.Node{}, occurrences: map[tree.ID]int{}, spoiled: map[tree.ID]bool{}, unitIDs: map[tree.ID]tree.ID{},
	}
	for _, unit := range attempt.Job.InPage {
		s.units[unit.Unit.Path] = unit
		if failures := p.broken[unit.Unit.Path]; failures != nil {
			s.fail(unit, true, failures...)
		}
	}
	for _, notice := range p.site.page.Notices {
		attempt.Notice(notice)
	}
	p.serve(attempt.Page, attempt)
	_, rest := p.document()
	attempt.Page.Begin(p.prelude(attempt.Job) + p.site.resolveInlineModules(ctx, rest, p.site.documentDir()))

	s.noteLoading()
	err = s.listen(ctx)
	for id := range s.spoiled {
		attempt.Abandon(id, results.Result{Outcome: results.Errored})
	}
	if err == nil {
		for _, unit := range attempt.Job.Units {
			attempt.Conclude(unit.ID)
		}
		s.takeCoverage(ctx)
	}
	return err
}

func (s *session) listen(ctx context.Context) error {
	for {
		message, err := s.attempt.Next(ctx)
		if err != nil || message.Kind == "done" {
			return err
		}
		switch message.Kind {
		case "plan":
			err = handle(message, func(request planRequest) error { return s.attempt.Page.Reply(ctx, message, s.plan(request)) })
		case "ran":
			s.ran++
			s.noteLoading()
		case "start":
			err = handle(message, s.start)
		case "stop":
			err = handle(message, s.stop)
		case "result":
			err = handle(message, s.result)
		case "failing":
			err = handle(message, func(report progress) error {
				if node, err := s.node(report.Node); err == nil {
					s.attempt.Photograph(ctx, node.ID)
				}
				return s.attempt.Page.Reply(ctx, message, nil)
			})
		case "error":
			err = handle(message, s.uncaught)
		case "console":
			err = handle(message, func(line executor.ConsoleLine) error {
				s.attempt.Output(s.current, strings.ReplaceAll(line.Text, s.origin, ""))
				return nil
			})
		case "notice":
			err = handle(message, func(text string) error { s.attempt.Notice(text); return nil })
		default:
			current, _ := s.attempt.Standing(s.current)
			err = s.attempt.Serve(ctx, executor.Call{Message: message, Node: current.Node, NodeOf: s.node, URLOf: s.urlOf, Locate: func(text, stack string) results.Failure {
				return s.failure(pageError{Message: text, Stack: stack}, s.origin)
			}})
		}
		if err != nil {
			return err
		}
	}
}

func (s *session) urlOf(file string) (string, bool) {
	return s.origin + s.site.urlOf(file), s.site.mayServe(file)
}

func handle[Body any](message executor.Message, with func(Body) error) error {
	var body Body
	if err := message.Decode(&body); err != nil {
		return err
	}
	return with(body)
}

// node returns the node with a bridge's number. The root is the first unit that runs.
func (s *session) node(number int) (tree.Node, error) {
	if number == root {
		return s.attempt.Job.Units[0], nil
	}
	if number < 0 || number >= len(s.nodes) {
		return tree.Node{}, fmt.Errorf("the page reported on node %d, which it has not registered", number)
	}
	return s.nodes[number], nil
}

type planRequest struct {
	Nodes []struct {
		Parent int
		Kind   tree.Kind
		// Name is a file's URL path.
		Name, Stack string
	}
	// Focused are the nodes that are marked to run alone.
	Focused []int
}

type planReply struct {
	Run []int `json:"run"`
	// Photographs asks the bridge to call "failing" and wait, when a test has failed and before its page is tidied.
	Photographs bool `json:"photographs"`
	// Serial asks for one test at a time.
	Serial bool `json:"serial"`
	// Briefs come with the first reply.
	Briefs map[string]any `json:"briefs,omitempty"`
}

// plan merges what the framework has registered with the tree, and picks the tests to run.
func (s *session) plan(request planRequest) planReply {
	reply := planReply{Run: []int{}, Photographs: s.attempt.Photographs(), Serial: s.attempt.Serial}
	if len(s.nodes) == 0 {
		reply.Briefs = s.attempt.Briefs()
	}
	s.planned = true
	s.noteLoading()
	for _, registered := range request.Nodes {
		if registered.Kind == tree.File {
			if s.planFile(registered.Name, len(request.Nodes) == 1) {
				reply.Run = append(reply.Run, len(s.nodes)-1)
			}
			continue
		}
		frames := s.frames(registered.Stack, s.origin)
		var parent tree.Node
		if 0 <= registered.Parent && registered.Parent < len(s.nodes) {
			parent = s.nodes[registered.Parent]
		} else if unit, ok := s.unitOf(registered.Stack); ok {
			parent = unit
		} else {
			parent = s.attempt.Job.InPage[0]
		}
		node := tree.Node{Parent: parent.ID, Kind: tree.Test, Name: registered.Name, Key: registered.Name}
		if registered.Kind == tree.Suite {
			node.Kind = tree.Suite
		}
		first := jstests.ID(parent.ID, node.Kind, node.Name, 0)
		node.ID = jstests.ID(parent.ID, node.Kind, node.Name, s.occurrences[first])
		s.occurrences[first]++
		s.unitIDs[node.ID] = cmp.Or(s.unitIDs[parent.ID], parent.ID)
		node.Location = tree.Location{Path: parent.Path, Line: parent.Line, Column: parent.Column}
		if own := slices.IndexFunc(frames, isOwn); own >= 0 {
			node.Location = frames[own].Location
		}

		if s.spoiled[parent.ID] {
			s.spoiled[node.ID] = true
		}
		if wanted := s.attempt.Register(node); wanted && node.Kind == tree.Test && !s.spoiled[node.ID] {
			reply.Run = append(reply.Run, len(s.nodes))
		}
		s.nodes = append(s.nodes, node)
	}
	if executor.InCI() {
		s.forbidFocus(request.Focused)
	}
	return reply
}

// forbidFocus errors the file of each focused node. If that only shares the page, the first that was selected stands in.
func (s *session) forbidFocus(numbers []int) {
	for _, number := range numbers {
		if node, err := s.node(number); err == nil {
			units := s.attempt.Job.Units
			own := slices.IndexFunc(units, func(unit tree.Node) bool { return unit.ID == s.unitIDs[node.ID] })
			message := fmt.Sprintf("%q is focused with .only, fit or fdescribe, which CI does not allow", node.Name)
			s.fail(units[max(own, 0)], false, results.Failure{Message: message, Location: node.Location})
		}
	}
}

// unitOf returns the unit whose loading a stack is part of: the outermost that it passes through.
func (s *session) unitOf(stack string) (tree.Node, bool) {
	if len(s.units) == 1 {
		return s.attempt.Job.InPage[0], true
	}
	// What require.context loads may be a unit of its own.
	if inner, _, ok := strings.Cut(stack, contextFrame); ok {
		if unit, ok := s.unitOf(inner); ok {
			return unit, true
		}
	}
	for _, line := range slices.Backward(strings.Split(stack, "\n")) {
		if _, address, row, column, ok := parseFrame(line, s.origin); ok {
			// A compiled output is the unit, though its lines lead elsewhere.
			if script := s.scriptAt(address); script != nil && s.units[script.path].Unit != nil {
				return s.units[script.path], true
			}
			if place, _ := s.trace(address, row, column); s.units[place.Path].Unit != nil {
				return s.units[place.Path], true
			}
		}
	}
	return tree.Node{}, false
}

type progress struct {
	Node  int
	Limit float64
}

func (s *session) start(report progress) error {
	node, err := s.node(report.Node)
	if err == nil {
		s.current = node.ID
		s.attempt.Start(node, milliseconds(report.Limit))
	}
	return err
}

func (s *session) stop(report progress) error {
	node, err := s.node(report.Node)
	if err == nil {
		s.attempt.Pause(node.ID)
	}
	return err
}

type resultReport struct {
	Node    int
	Outcome results.Outcome
	MS      float64
	Errors  []pageError
}

func (s *session) result(report resultReport) error {
	node, err := s.node(report.Node)
	if err != nil {
		return err
	}
	if !slices.Contains([]results.Outcome{results.Passed, results.Failed, results.Errored, results.Skipped, results.NotImplemented}, report.Outcome) {
		return fmt.Errorf("the page reported the unknown outcome %q", report.Outcome)
	}
	result := results.Result{Outcome: report.Outcome, Duration: milliseconds(report.MS)}
	for _, e := range report.Errors {
		failure := s.failure(e, s.origin)
		if known, _ := s.attempt.Standing(node.ID); failure.Path == "" {
			failure.Location = tree.Location{Path: known.Path, Line: known.Line, Column: known.Column}
		}
		result.Failures = append(result.Failures, failure)
	}
	s.attempt.Finish(node.ID, result)
	switch {
	case report.Node == root:
		for _, unit := range s.attempt.Job.Units {
			s.spoiled[unit.ID] = true
		}
	case node.Kind != tree.Test:
		s.spoiled[node.ID] = true
	case s.current == node.ID:
		s.current = node.Parent
	}
	return nil
}

type errorReport struct {
	Error pageError
	URL   string
}

// uncaught gives an error outside any test to the file that it came from. A file that did not load to its end runs no test.
func (s *session) uncaught(report errorReport) error {
	unit, found := s.units[s.fileAt(strings.TrimPrefix(report.URL, s.origin))]
	if !s.planned && report.URL != "" && strings.Contains(report.Error.Stack, contextFrame) {
		// The throw has also kept the rest of a require.context from loading.
		for _, unit := range s.attempt.Job.Units {
			s.fail(unit, true, s.failure(report.Error, s.origin))
		}
		return nil
	}
	if !found {
		unit, found = s.unitOf(report.Error.Stack)
	}
	if !found {
		unit = s.attempt.Job.Units[0]
	}
	s.fail(unit, found && !s.planned, s.failure(report.Error, s.origin))
	return nil
}

// fail errors a unit, unless it only shares the page with those that were selected.
func (s *session) fail(unit tree.Node, spoils bool, failures ...results.Failure) {
	if slices.ContainsFunc(s.attempt.Job.Units, func(selected tree.Node) bool { return selected.ID == unit.ID }) {
		s.attempt.Ledger.Finish(unit.ID, results.Result{Outcome: results.Errored, Failures: failures})
	}
	if spoils {
		s.spoiled[unit.ID] = true
	}
}

func milliseconds(count float64) time.Duration {
	const longest = 1 << 40
	return time.Duration(min(count, longest) * float64(time.Millisecond))
}
