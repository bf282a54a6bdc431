package results

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"footlight/discovery/tree"
)

// Parse is the reverse of Event. It takes files to be in the first folder.
func (w Wire) Parse(line []byte) (Event, error) {
	var read struct {
		wireEvent
		wirePlace
		Parent      tree.ID
		Kind        tree.Kind
		Name, Error string
	}
	if err := json.Unmarshal(line, &read); err != nil {
		return Event{}, err
	}
	event := Event{Kind: read.Event, ID: read.ID, Browser: read.Browser, Text: read.Text, Counts: read.Counts, Shard: read.Shard, Picture: read.Picture}
	switch read.Event {
	case NodeEvent:
		if !slices.Contains([]tree.Kind{tree.Project, tree.Package, tree.File, tree.Suite, tree.Test}, read.Kind) {
			return Event{}, fmt.Errorf("%q is no kind of node", read.Kind)
		}
		event.Node = tree.Node{ID: read.ID, Parent: read.Parent, Kind: read.Kind, Name: read.Name, Error: read.Error, Location: w.location(read.wirePlace)}
	case ResultEvent:
		if !read.Outcome.Bad() && !slices.Contains([]Outcome{Passed, Skipped, NotImplemented}, read.Outcome) {
			return Event{}, fmt.Errorf("%q is no outcome", read.Outcome)
		}
		event.Result = w.result(read.wireEvent)
	case StartedEvent, OutputEvent, RemovedEvent, NoticeEvent, EndEvent:
	default:
		return Event{}, fmt.Errorf("%q is no kind of event", read.Event)
	}
	return event, nil
}

func (w Wire) result(read wireEvent) Result {
	result := Result{Outcome: read.Outcome, Screenshot: read.Screenshot, Attempt: max(0, read.Attempt-1), Retried: read.Retried}
	if read.MS != nil {
		result.Duration = time.Duration(*read.MS * float64(time.Millisecond)).Round(time.Microsecond)
	}
	for _, f := range read.Failures {
		failure := Failure{Message: f.Message, Location: w.location(f.wirePlace), Change: f.Change}
		if f.Expected != nil && f.Actual != nil {
			failure.Diff = &Diff{*f.Expected, *f.Actual}
		}
		for _, frame := range f.Stack {
			failure.Stack = append(failure.Stack, Frame{frame.Name, w.location(frame.wirePlace)})
		}
		result.Failures = append(result.Failures, failure)
	}
	return result
}

func (w Wire) location(place wirePlace) tree.Location {
	path := filepath.FromSlash(place.File)
	if filepath.IsLocal(path) {
		path = filepath.Join(w.Folders[0], path)
	}
	return tree.Location{Path: path, Line: place.Line}
}
