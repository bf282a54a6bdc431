package adapter

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"

	"footlight/discovery/tree"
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
		review := regressor.Open(folder)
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
	rejected, rejectErr := each(pending, params.Reject, (*regressor.Review).Reject)
	if err := errors.Join(acceptErr, rejectErr); err != nil {
		result.Problem = validText(err.Error())
	}

	// A change that still waits may have been against a baseline that its test inherits, which is in the same file.
	written := map[string]bool{}
	for _, c := range pending {
		written[c.File] = written[c.File] || accepted[c.ID]
	}
	for _, c := range pending {
		if written[c.File] && !rejected[c.ID] {
			result.Rerun = append(result.Rerun, c.Test)
		}
	}
	slices.Sort(result.Rerun)
	result.Rerun = s.existing(slices.Compact(result.Rerun))
	return result, nil
}

// each decides those of the ids that are pending, folder by folder, and returns the set of all.
func each(pending []change, ids []string, decide func(*regressor.Review, ...string) error) (map[string]bool, error) {
	chosen, byReview := map[string]bool{}, map[*regressor.Review][]string{}
	for _, id := range ids {
		chosen[id] = true
	}
	missing := len(chosen)
	for _, c := range pending {
		if chosen[c.ID] {
			byReview[c.review] = append(byReview[c.review], c.ID)
			missing--
		}
	}
	var errs []error
	if missing > 0 {
		errs = append(errs, regressor.ErrNotPending)
	}
	for review, ids := range byReview {
		errs = append(errs, decide(review, ids...))
	}
	return chosen, errors.Join(errs...)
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
