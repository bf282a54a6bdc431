package adapter

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"footlight/discovery"
	"footlight/discovery/tree"
	"footlight/results"
	"footlight/results/history"
)

const methodHistory = "footlight/history"

// saveDelay keeps the writing of history away from the reply to a run, and from a rerun right behind it.
const saveDelay = 500 * time.Millisecond

// archive is the history of each workspace folder.
type archive struct {
	due signal

	mu      sync.Mutex
	opened  map[string]*history.History
	unsaved []finishedRun

	// restoring guards restored, which has each folder whose results are back, and whether it was trusted then.
	restoring sync.Mutex
	restored  map[string]bool
}

type finishedRun struct {
	folders []string
	events  []results.Event
}

type historyResult struct {
	Events []any `json:"events"`
}

func newArchive() *archive {
	return &archive{due: newSignal(), opened: map[string]*history.History{}, restored: map[string]bool{}}
}

// of returns the history of the innermost folder that holds the path, or else of the first. There must be a folder.
func (a *archive) of(folders []string, path string) *history.History {
	home := folders[0]
	for _, folder := range folders {
		if discovery.Within(folder, path) && (!discovery.Within(home, path) || len(folder) > len(home)) {
			home = folder
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.opened[home] == nil {
		a.opened[home] = history.Open(home)
	}
	return a.opened[home]
}

// file takes a run's events for the next save. A history is locked while it is written, so no run touches one.
func (a *archive) file(folders []string, events []results.Event) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.unsaved = append(a.unsaved, finishedRun{folders, events})
	a.due.raise()
}

// save records each event in the history of its project's folder.
func (a *archive) save() error {
	a.mu.Lock()
	unsaved := a.unsaved
	a.unsaved = nil
	a.mu.Unlock()
	used := map[*history.History]bool{}
	for _, run := range unsaved {
		homes := map[tree.ID]*history.History{}
		for _, event := range run.events {
			if event.Kind == results.NodeEvent {
				if homes[event.ID] = homes[event.Node.Parent]; event.Node.Parent == tree.Root {
					homes[event.ID] = a.of(run.folders, event.Node.Path)
				}
			}
			if h := homes[event.ID]; h != nil {
				h.Record(event)
				used[h] = true
			}
		}
	}
	var errs []error
	for h := range used {
		errs = append(errs, h.Save())
	}
	return errors.Join(errs...)
}

// afterRuns does what no run waits for. The last save of history is stop's.
func (s *server) afterRuns(ctx context.Context) {
	warned := false
	s.archive.due.serve(ctx, saveDelay, func() {
		s.watchReach(ctx)
		if err := s.archive.save(); err != nil && !warned {
			warned = true
			s.show(protocol.MessageTypeWarning, "The results will be lost at a restart: "+err.Error())
		}
	})
}

// screenshotDir is in the history of the selection's first node.
func (s *server) screenshotDir(folders []string, selection tree.Selection) string {
	var first tree.Node
	if len(selection.Include) > 0 {
		first, _ = s.workspace.Tree().Node(selection.Include[0])
	}
	return s.archive.of(folders, first.Path).ScreenshotDir()
}

// restore brings back each folder's results once it is scanned, and again once trust has resolved its projects.
func (s *server) restore(folders []string, trusted bool) {
	s.archive.restoring.Lock()
	defer s.archive.restoring.Unlock()
	maps.DeleteFunc(s.archive.restored, func(folder string, _ bool) bool { return !slices.Contains(folders, folder) })
	for _, folder := range folders {
		if was, done := s.archive.restored[folder]; !done || trusted && !was {
			s.archive.restored[folder] = trusted
			s.restoreFrom(s.archive.of(folders, folder))
		}
	}
}

func (s *server) restoreFrom(h *history.History) {
	tests := s.workspace.Tree()
	nodes, registered := map[tree.ID]tree.Node{}, map[tree.ID]bool{}
	for _, was := range h.Nodes() {
		now, found := tests.Node(was.ID)
		if !found {
			// Where discovery can name all the children, one that it does not find has been deleted.
			parent, _ := tests.Node(was.Parent)
			if !parent.Open && !registered[was.Parent] || was.Kind != tree.Test && was.Kind != tree.Suite {
				continue
			}
			if now = was; sameLine(was, nodes[was.Parent]) {
				now.Location = parent.Location
			}
			now, registered[was.ID] = tests.Register(now), true
		}
		now.Location = was.Location
		nodes[was.ID] = now
		if result, ok := h.Last(was.ID); ok {
			s.board.restore(lineageIn(nodes, was.ID), result)
		}
	}
}

func (s *server) history(ctx context.Context, _ none) (any, error) {
	if err := s.ready(ctx); err != nil {
		return nil, err
	}
	tests, wire := s.workspace.Tree(), s.wire()
	events, announced := []any{}, map[tree.ID]bool{}
	for _, node := range tests.Below(tree.Root) {
		v, _ := s.board.last(node.ID)
		if v.Outcome == "" {
			continue
		}
		for _, above := range tests.Lineage(node.ID) {
			if !announced[above.ID] {
				announced[above.ID] = true
				events = append(events, wire.Event(results.Event{Kind: results.NodeEvent, ID: above.ID, Node: above}))
			}
		}
		if announced[node.ID] {
			events = append(events, wire.Event(results.Event{Kind: results.ResultEvent, ID: node.ID, Result: v.moved(tests)}))
		}
	}
	s.out.flush()
	return extension{historyResult{events}}, nil
}
