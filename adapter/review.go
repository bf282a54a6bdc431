package adapter

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"

	"footlight/discovery/tree"
	"footlight/results"
	"footlight/results/regressor"
	"footlight/results/report"
)

const (
	methodChanges = "footlight/changes"
	methodReview  = "footlight/review"
)

var errUntrusted = errors.New("the folder is not trusted yet, so nothing in it is changed")

type changesResult struct {
	Changes []wireChange `json:"changes"`
}

type wireChange struct {
	ID    string         `json:"id"`
	Title string         `json:"title"`
	Test  tree.ID        `json:"test"`
	File  string         `json:"file"`
	Line  int            `json:"line"`
	URI   string         `json:"uri"`
	Range protocol.Range `json:"range"`
	Old   string         `json:"old"`
	New   string         `json:"new"`
}

type reviewParams struct {
	Accept []string `json:"accept"`
	Reject []string `json:"reject"`
}

type reviewResult struct {
	Rerun   []tree.ID `json:"rerun"`
	Problem string    `json:"problem,omitempty"`
}

// change is one that waits, and the review of the folder that it is in.
type change struct {
	regressor.Change
	review *regressor.Review
}

// pending returns the workspace's changes. Each is where its failure is now, if the board has that.
func (s *server) pending() ([]change, error) {
	var changes []change
	places, listed := s.changePlaces(), map[string]bool{}
	for _, folder := range s.workspace.Folders() {
		review := s.Executor.Review(folder)
		waiting, err := review.Pending()
		if err != nil {
			return nil, err
		}
		for _, c := range waiting {
			if at, ok := places[c.ID]; ok {
				c.Location = at
			}
			// One folder may lie within another.
			if !listed[c.ID] {
				listed[c.ID], changes = true, append(changes, change{c, review})
			}
		}
	}
	return changes, nil
}

// changePlaces has the place of each failure that stands for a change, by the change's id.
func (s *server) changePlaces() map[string]tree.Location {
	tests, places := s.workspace.Tree(), map[string]tree.Location{}
	for _, id := range s.board.failures() {
		v, _ := s.board.last(id)
		for _, failure := range v.moved(tests).Failures {
			if at, ok := placeOf(failure, tests.Lineage(id)); ok && failure.Change != "" {
				places[failure.Change] = at
			}
		}
	}
	return places
}

func (s *server) changes(ctx context.Context, _ none) (any, error) {
	if err := s.ready(ctx); err != nil {
		return nil, err
	}
	pending, err := s.pending()
	result, wire := changesResult{[]wireChange{}}, s.wire()
	for _, c := range pending {
		result.Changes = append(result.Changes, wireChange{
			ID: c.ID, Title: c.Title, Test: c.Test, Old: c.Old, New: c.New,
			File: tree.Relative(wire.Folders, c.Path), Line: c.Line, URI: wire.URI(c.Path), Range: toRange(c.Location),
		})
	}
	return extension{result}, err
}

func (s *server) review(ctx context.Context, params reviewParams) (any, error) {
	result, err := s.decide(ctx, params)
	return extension{result}, err
}

// decide stores and drops changes. One that is refused is the result's problem, and does not stop the others.
func (s *server) decide(ctx context.Context, params reviewParams) (reviewResult, error) {
	result := reviewResult{Rerun: []tree.ID{}}
	if !s.trusted.Load() {
		return result, errUntrusted
	}
	if err := s.ready(ctx); err != nil {
		return result, err
	}
	pending, err := s.pending()
	if err != nil {
		return result, err
	}
	accepted, acceptErr := each(pending, params.Accept, (*regressor.Review).Accept)
	_, rejectErr := each(pending, params.Reject, (*regressor.Review).Reject)
	if err := errors.Join(acceptErr, rejectErr); err != nil {
		result.Problem = validText(err.Error())
	}
	result.Rerun = s.mendedBy(accepted)
	return result, nil
}

// mendedBy returns the tests that failed for accepted changes, and the failed tests of their suites:
// a contract's other classes are held against the first one's transcript.
func (s *server) mendedBy(accepted []change) []tree.ID {
	tests, ids, suites := s.workspace.Tree(), []tree.ID{}, map[tree.ID]bool{}
	for _, c := range accepted {
		if node, ok := tests.Node(c.Test); ok {
			parent, _ := tests.Node(node.Parent)
			ids, suites[parent.ID] = append(ids, node.ID), parent.Kind == tree.Suite
		}
	}
	for _, id := range s.board.failures() {
		node, _ := tests.Node(id)
		v, _ := s.board.last(id)
		shares := slices.ContainsFunc(v.Failures, func(failure results.Failure) bool {
			return slices.ContainsFunc(accepted, func(c change) bool { return c.ID == failure.Change })
		})
		if shares || suites[node.Parent] && v.Outcome == results.Failed {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// each decides those of the ids that are pending, folder by folder, and returns their changes.
func each(pending []change, ids []string, decide func(*regressor.Review, ...string) error) (found []change, err error) {
	chosen, byReview := map[string]bool{}, map[*regressor.Review][]string{}
	for _, id := range ids {
		chosen[id] = true
	}
	for _, c := range pending {
		if chosen[c.ID] {
			found, byReview[c.review] = append(found, c), append(byReview[c.review], c.ID)
		}
	}
	if len(found) < len(chosen) {
		err = regressor.ErrNotPending
	}
	for review, ids := range byReview {
		err = errors.Join(err, decide(review, ids...))
	}
	return found, err
}

// reviewActions are for the changes whose failures are on a line.
func (s *server) reviewActions(path string, line int) ([]protocol.Command, error) {
	here := map[string]bool{}
	for id, at := range s.changePlaces() {
		if at.Path == path && at.Line == line {
			here[id] = true
		}
	}
	if len(here) == 0 || !s.trusted.Load() {
		return nil, nil
	}
	pending, err := s.pending()
	var actions []protocol.Command
	var all []string
	for _, c := range pending {
		if all = append(all, c.ID); here[c.ID] {
			title := oneLine(c.Title)
			actions = append(actions, command("Accept change: "+title, commandAccept, c.ID), command("Reject change: "+title, commandReject, c.ID))
		}
	}
	if len(actions) > 0 && len(all) > 1 {
		actions = append(actions, command(fmt.Sprintf("Accept all %d changes", len(all)), commandAccept, all...))
	}
	return actions, err
}

// reviewCommand starts the decision that it makes of the ids, and then the reruns that this calls for.
func (s *server) reviewCommand(args arguments, decision func(ids []string) reviewParams) error {
	ids, err := readIDs[string](args)
	if err != nil || len(ids) == 0 {
		return errors.New("it takes the ids of changes")
	}
	s.background("Reviewing", func(ctx context.Context) error {
		params := decision(ids)
		result, err := s.decide(ctx, params)
		switch {
		case err != nil:
			return err
		case result.Problem != "":
			s.show(protocol.MessageTypeError, report.Printable(result.Problem))
		case len(params.Reject) > 0:
			s.show(protocol.MessageTypeInfo, "Rejected: the baseline stays as it is.")
		}
		if len(result.Rerun) > 0 {
			s.launch(func() ([]tree.ID, error) { return result.Rerun, nil }, nil)
		}
		return nil
	})
	return nil
}

func (s *server) accept(args arguments) error {
	return s.reviewCommand(args, func(ids []string) reviewParams { return reviewParams{Accept: ids} })
}

func (s *server) reject(args arguments) error {
	return s.reviewCommand(args, func(ids []string) reviewParams { return reviewParams{Reject: ids} })
}
