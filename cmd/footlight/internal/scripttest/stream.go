package scripttest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// event is declared apart from the product's types, so that a change to the format is noticed.
type event struct {
	Event, ID, Parent, Kind, Name, File, Text, Outcome, Browser string
	Line                                                        int
	Retried, Flaky                                              bool
	Failures                                                    []failure
	Counts                                                      map[string]int
}

type failure struct {
	Message, File    string
	Line             int
	Expected, Actual *string
}

type node struct {
	event
	children []*node
	output   strings.Builder
	// results has the last one of each browser, which has no name in a run in one.
	results map[string]*event
	removed bool
}

// stream is what a client knows after reading events.
type stream struct {
	// nodes has the root under the empty id.
	nodes    map[string]*node
	notices  []string
	browsers []string
	// isRun is set by any event that `list` does not print.
	isRun bool
	end   *event
}

// readStream returns an error for the first event that breaks a rule of the format.
func readStream(text string) (*stream, error) {
	s := &stream{nodes: map[string]*node{"": {}}}
	for line := range strings.Lines(text) {
		var e event
		err := json.Unmarshal([]byte(line), &e)
		if err == nil {
			err = s.add(e)
		}
		if err != nil {
			return nil, fmt.Errorf("%w: %s", err, line)
		}
	}
	if s.isRun {
		return s, s.checkEnd()
	}
	return s, nil
}

func (s *stream) add(e event) error {
	s.isRun = s.isRun || e.Event != "node"
	switch {
	case s.end != nil:
		return errors.New("an event after end")
	case e.Event == "node":
		return s.announce(e)
	case e.Event == "end":
		s.end = &e
		return nil
	case e.Event == "notice":
		s.notices = append(s.notices, e.Text)
		return nil
	}
	n := s.nodes[e.ID]
	switch {
	case e.ID == "" || n == nil || n.removed:
		return errors.New("an event before its node, or after its removal")
	case e.Event == "output":
		n.output.WriteString(e.Text)
	case n.results[e.Browser] != nil:
		return fmt.Errorf("%s already has a result", n.Name)
	case e.Event == "result":
		if !slices.Contains([]string{"passed", "failed", "errored", "aborted", "skipped", "notImplemented"}, e.Outcome) {
			return errors.New("an unknown outcome")
		}
		if !e.Retried {
			n.results[e.Browser] = &e
		}
		if !slices.Contains(s.browsers, e.Browser) {
			s.browsers = append(s.browsers, e.Browser)
			slices.Sort(s.browsers)
		}
	case e.Event == "removed":
		n.remove()
	case e.Event != "started":
		return errors.New("an unknown event")
	}
	return nil
}

func (s *stream) announce(e event) error {
	parent := s.nodes[e.Parent]
	if e.ID == "" || parent == nil || parent.removed {
		return errors.New("a node with no id, or before its parent")
	}
	n := s.nodes[e.ID]
	switch {
	case n == nil:
		n = &node{results: map[string]*event{}}
		s.nodes[e.ID] = n
	case n.Parent == e.Parent:
		n.event, n.removed = e, false
		return nil
	default:
		former := s.nodes[n.Parent]
		former.children = slices.DeleteFunc(former.children, func(child *node) bool { return child == n })
	}
	n.event, n.removed = e, false
	parent.children = append(parent.children, n)
	return nil
}

func (n *node) remove() {
	n.removed = true
	for _, child := range n.children {
		child.remove()
	}
}

func (s *stream) checkEnd() error {
	if s.end == nil {
		return errors.New("the run has no end event")
	}
	counts := map[string]int{}
	for _, n := range s.nodes {
		switch {
		case n.removed && len(n.results) > 0:
			return fmt.Errorf("%s has a result and was removed", n.Name)
		case n.Kind != "test" || n.removed:
		case len(n.results) < max(len(s.browsers), 1):
			return fmt.Errorf("%s has no result", n.Name)
		default:
			for _, result := range n.results {
				counts[result.Outcome]++
			}
		}
	}
	if s.end.Counts == nil || !maps.Equal(counts, s.end.Counts) {
		return fmt.Errorf("end counts %v, but the results add up to %v", s.end.Counts, counts)
	}
	return nil
}
