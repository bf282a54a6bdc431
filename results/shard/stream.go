package shard

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"footlight/discovery/tree"
	"footlight/results"
)

// Stream is all that one run printed with --json.
type Stream struct {
	name   string
	events []results.Event
	end    results.Event
}

// verdict names one of a node's results.
type verdict struct {
	id      tree.ID
	browser string
}

// Read reads a whole stream, whose name is for messages. It refuses one that has lost lines.
func Read(name string, r io.Reader, folders []string) (*Stream, error) {
	s := &Stream{name: name}
	wire := results.Wire{Folders: folders}
	lines := bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	for number, last := 1, false; !last; number++ {
		line, err := lines.ReadBytes('\n')
		if last = errors.Is(err, io.EOF); err != nil && !last {
			return nil, fmt.Errorf("reading %s: %w", name, err)
		}
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		switch event, err := wire.Parse(line); {
		case last && endsEarly(line, err):
			return nil, fmt.Errorf("%s is cut short in line %d: its run was killed, or it was not copied whole", name, number)
		case err != nil:
			return nil, fmt.Errorf("%s:%d is not one event, ended by LF or CRLF, from the stdout of `footlight run --json`: %w", name, number, err)
		case s.end.Kind != "":
			return nil, fmt.Errorf("%s:%d follows the end of a run; give each run a file of its own", name, number)
		case event.Kind == results.EndEvent:
			s.end = event
		default:
			s.events = append(s.events, event)
		}
	}
	if s.end.Kind == "" {
		return nil, fmt.Errorf("%s is cut short, with no end event: its run did not start or was killed, or it was not copied whole", name)
	}
	if err := s.check(); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", name, err)
	}
	return s, nil
}

func endsEarly(line []byte, err error) bool {
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	return ok && syntax.Offset == int64(len(line))
}

func (s *Stream) check() error {
	nodes := map[tree.ID]tree.Node{}
	counts := results.Counts{}
	settled := map[verdict]bool{}
	for _, event := range s.events {
		node, known := nodes[event.ID]
		switch key := (verdict{event.ID, event.Browser}); {
		case event.Kind == results.NodeEvent:
			if err := place(nodes, event.Node); err != nil {
				return err
			}
		case event.Kind == results.NoticeEvent:
		case !known:
			return fmt.Errorf("a %s event comes before its node", event.Kind)
		case event.Kind != results.ResultEvent || event.Result.Retried:
		case settled[key]:
			return fmt.Errorf("%q has two results", node.Name)
		case node.Kind == tree.Test:
			settled[key] = true
			counts[event.Result.Outcome]++
		}
	}
	if !maps.Equal(counts, s.end.Counts) {
		return errors.New("its results do not add up to the counts of its end event")
	}
	return nil
}

// place adds a node to those that are known, as long as they stay a tree.
func place(nodes map[tree.ID]tree.Node, node tree.Node) error {
	if _, known := nodes[node.Parent]; node.ID == tree.Root || !known && node.Parent != tree.Root {
		return fmt.Errorf("%q has no id, or comes before its parent", node.Name)
	}
	for above := node.Parent; above != tree.Root; above = nodes[above].Parent {
		if above == node.ID {
			return fmt.Errorf("%q is inside itself", node.Name)
		}
	}
	nodes[node.ID] = node
	return nil
}
