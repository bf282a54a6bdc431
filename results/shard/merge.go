package shard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"footlight/discovery/tree"
	"footlight/results"
)

// Merged is the streams of a suite, as one run would have had them.
type Merged struct {
	// Events ends with the end event, whose duration is that of the longest shard.
	Events []results.Event
	// OK is false if any node had a bad outcome. NoTests is set if the shards looked for tests and none found any.
	OK, NoTests bool
}

// Merge joins all the shards of one suite, in any order. One stream of a run that was not sharded will do as well.
func Merge(streams []*Stream) (Merged, error) {
	if len(streams) > 1 || streams[0].end.Shard != nil {
		var err error
		if streams, err = inOrder(streams); err != nil {
			return Merged{}, err
		}
	}
	m := merger{
		Merged: Merged{OK: true}, end: results.Event{Kind: results.EndEvent, Counts: results.Counts{}},
		nodes: map[tree.ID]tree.Node{}, owners: map[tree.ID]*Stream{}, errors: map[verdict]int{}, noticed: map[string]bool{},
	}
	for _, s := range streams {
		for _, event := range s.events {
			if err := m.add(s, event); err != nil {
				return Merged{}, err
			}
		}
		m.close(s)
	}
	m.NoTests = m.NoTests && m.OK && len(m.end.Counts) == 0
	m.end.Result.Duration = cmp.Or(m.end.Result.Duration, m.testTime)
	m.Events = append(m.Events, m.end)
	return m.Merged, nil
}

// inOrder sorts the streams, and fails unless they are exactly the shards of one suite.
func inOrder(streams []*Stream) ([]*Stream, error) {
	first := streams[0]
	byIndex := map[int]*Stream{}
	for _, s := range streams {
		switch shard := s.end.Shard; {
		case shard == nil || shard.Index < 1 || shard.Index > shard.Count:
			return nil, fmt.Errorf("%s is not from a run with --shard, and cannot be merged with others", s.name)
		case shard.Count != first.end.Shard.Count:
			return nil, fmt.Errorf("%s is one of %d shards, but %s is one of %d", first.name, first.end.Shard.Count, s.name, shard.Count)
		case shard.Suite != first.end.Shard.Suite:
			return nil, fmt.Errorf("%s and %s are shards of different suites; run all on one commit, in one folder, with the same paths and flags", first.name, s.name)
		case byIndex[shard.Index] != nil:
			return nil, fmt.Errorf("shard %d/%d is given twice: %s and %s", shard.Index, shard.Count, byIndex[shard.Index].name, s.name)
		default:
			byIndex[shard.Index] = s
		}
	}
	var sorted []*Stream
	for index, count := 1, first.end.Shard.Count; index <= count; index++ {
		if byIndex[index] == nil {
			return nil, fmt.Errorf("shard %d/%d is missing; the files hold %d of the %d", index, count, len(streams), count)
		}
		sorted = append(sorted, byIndex[index])
	}
	return sorted, nil
}

type merger struct {
	Merged
	end   results.Event
	nodes map[tree.ID]tree.Node
	// owners has the stream in which each test ran.
	owners map[tree.ID]*Stream
	// errors has the place in Events of each result that belongs to no test. Several shards may meet the same.
	errors   map[verdict]int
	noticed  map[string]bool
	testTime time.Duration
}

func (m *merger) add(s *Stream, event results.Event) error {
	node := m.nodes[event.ID]
	switch event.Kind {
	case results.NodeEvent:
		if node == event.Node {
			return nil
		}
		if err := place(m.nodes, event.Node); err != nil {
			return fmt.Errorf("%s does not fit the other shards: %w", s.name, err)
		}
	case results.NoticeEvent:
		if m.noticed[event.Text] {
			return nil
		}
		m.noticed[event.Text] = true
	case results.ResultEvent:
		m.OK = m.OK && (event.Result.Retried || !event.Result.Outcome.Bad())
		if node.Kind != tree.Test {
			m.addError(event)
			return nil
		}
		if owner := m.owners[event.ID]; owner != nil && owner != s {
			return fmt.Errorf("%q ran in both %s and %s", node.Name, owner.name, s.name)
		}
		m.owners[event.ID] = s
		if m.nodes[node.Parent].Kind != tree.Test {
			m.testTime += event.Result.Duration
		}
	}
	m.Events = append(m.Events, event)
	return nil
}

func (m *merger) addError(event results.Event) {
	key := verdict{event.ID, event.Browser}
	at, known := m.errors[key]
	if !known {
		m.errors[key], m.Events = len(m.Events), append(m.Events, event)
		return
	}
	held := &m.Events[at].Result
	for _, failure := range event.Result.Failures {
		if !slices.ContainsFunc(held.Failures, failure.Repeats) {
			held.Failures = append(held.Failures, failure)
		}
	}
}

func (m *merger) close(s *Stream) {
	for outcome, n := range s.end.Counts {
		m.end.Counts[outcome] += n
	}
	if s.end.Text != "" {
		m.end.Text = strings.TrimPrefix(m.end.Text+"\n"+s.name+": "+s.end.Text, "\n")
	}
	if shard := s.end.Shard; shard != nil {
		m.NoTests = m.NoTests || shard.NoTests
		m.end.Result.Duration = max(m.end.Result.Duration, time.Duration(shard.MS*float64(time.Millisecond)))
	}
}
