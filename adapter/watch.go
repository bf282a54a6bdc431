package adapter

import (
	"context"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"footlight/discovery/tree"
	"footlight/executor/continuous"
)

const (
	methodWatch    = "footlight/watch"
	methodOutdated = "footlight/outdated"
)

type outdatedParams struct {
	IDs []tree.ID `json:"ids"`
}

// watches are the continuous runs under way.
type watches struct {
	mu    sync.Mutex
	loops map[*continuous.Loop]bool
}

func (w *watches) add(loop *continuous.Loop) (remove func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.loops[loop] = true
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.loops, loop)
	}
}

func (w *watches) all() []*continuous.Loop {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Keys(w.loops))
}

func (s *server) watchRequest(ctx context.Context, params runParams) (any, error) {
	defer s.out.flush()
	return nil, s.watch(ctx, params.selection(), func(ctx context.Context, selection tree.Selection) {
		o := order{emit: s.stream(params.Run)}
		o.Selection, o.Browsers = selection, params.Browsers
		if _, err := s.execute(ctx, o); err != nil {
			s.show(protocol.MessageTypeError, "Rerunning the tests: "+err.Error())
		}
	})
}

// watch reruns what each save affects of the selection, until the context ends.
func (s *server) watch(ctx context.Context, selection tree.Selection, rerun continuous.Run) error {
	// The loop gathers saves from the start, so that none is lost while the selection is prepared.
	loop := continuous.New(s.Executor, s.workspace.Tree(), selection, rerun)
	defer s.watches.add(loop)()
	if err := s.prepare(ctx, &selection); err != nil && ctx.Err() == nil {
		s.show(protocol.MessageTypeError, "Preparing to watch: "+err.Error())
	}
	if err := s.checkKnown(selection); err != nil && ctx.Err() == nil {
		return err
	}
	loop.Select(selection)
	s.Executor.Learn(ctx, s.workspace.Tree(), selection)
	s.watchReach(ctx)
	loop.Serve(ctx)
	return nil
}

// watchReach has saves reported wherever tests take files from, which may be ignored by git or outside the workspace.
func (s *server) watchReach(ctx context.Context) {
	var units []tree.ID
	for _, unit := range s.workspace.Tree().Units() {
		units = append(units, unit.ID)
	}
	if err := s.workspace.Follow(ctx, s.Executor.Folders(units)); err != nil && ctx.Err() == nil {
		s.log("watching the files that tests use: " + err.Error())
	}
}

// saved finds what the paths affect, once for all who want to know. Only for a watch does it run the project's build.
func (s *server) saved(paths []string) {
	loops := s.watches.all()
	if len(loops) > 0 && s.workspace.Trusted() {
		if err := s.workspace.Rebuild(s.tasks.Context()); err != nil && s.tasks.Context().Err() == nil {
			s.show(protocol.MessageTypeError, "Building the project: "+err.Error())
		}
	}
	s.diagnostics.dropDeleted()
	s.types.saved(paths)
	s.objectsDue.raise()
	s.Executor.Changed(paths)
	units := s.Executor.Affected(s.workspace.Tree(), paths)
	// What an overtaking run leaves outdated is known at its end.
	if overtaken := s.board.outdate(units, lastWritten(paths)); !overtaken {
		s.tellOutdated(units)
	}
	for _, loop := range loops {
		loop.Judged(paths, units)
	}
}

func (s *server) tellOutdated(ids []tree.ID) {
	if s.client.explorer && len(ids) > 0 {
		s.out.outdated(ids)
	}
}

func lastWritten(paths []string) time.Time {
	var last time.Time
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return time.Now()
		}
		if info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}
