package main

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"footlight/discovery"
	"footlight/discovery/tree"
	"footlight/executor/continuous"
)

var namesLine = regexp.MustCompile(`:\d+$`)

// watcher is `run --watch`.
type watcher struct {
	*runner
	workspace *discovery.Workspace
	loop      *continuous.Loop
	keys      *keyboard

	mu sync.Mutex
	// watched is what saves rerun.
	watched tree.Selection
	// last is what ran last, if anything has.
	last *tree.Selection
}

// watchSaves runs until the user quits. It fails if a watched test had failed by then.
func (r *runner) watchSaves(ctx context.Context) error {
	ctx, quit := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer quit()

	w := &watcher{runner: r, watched: tree.Selection{Title: r.request.Title}}
	w.workspace = newWorkspace(r.workspaceOptions())
	tests := w.workspace.Tree()
	w.loop = continuous.New(r.engine, tests, w.watched, w.rerun)
	w.workspace.OnSaved(func(paths []string) { w.saved(ctx, paths) })
	workers.Go(func() { _ = w.workspace.Watch(ctx) }) // it ends only with the context
	r.beforeEnd = func(units []tree.ID) { _ = w.workspace.Follow(ctx, r.engine.Folders(units)) }

	first, err := w.prepare(ctx)
	if err != nil {
		return err
	}
	if w.keys = openKeyboard(); w.keys != nil {
		defer w.keys.listen(func() { w.obeyKeys(quit) })()
	}
	w.start(first)
	w.loop.Serve(ctx)
	if _, failing := r.history.Rerun(tests, w.selection()); failing {
		return testsFailed
	}
	return nil
}

func (w *watcher) prepare(ctx context.Context) (choice, error) {
	err := w.workspace.Ready(ctx)
	if err == nil {
		err = w.workspace.Refresh(ctx, nil)
	}
	if err == nil {
		err = w.workspace.Follow(ctx, nil)
	}
	if err != nil {
		return choice{}, fmt.Errorf("looking for tests: %w", err)
	}
	named, err := w.workspace.Resolve()
	if err != nil {
		return choice{}, err
	}
	w.reselect(func(s *tree.Selection) { s.Include = named })
	return w.narrow(ctx, w.workspace.Tree(), w.selection())
}

func (w *watcher) saved(ctx context.Context, paths []string) {
	if paths = slices.DeleteFunc(paths, w.isOwnOutput); len(paths) == 0 {
		return
	}
	if err := w.workspace.Rebuild(ctx); err != nil && ctx.Err() == nil {
		tell(err.Error())
	}
	// A path takes in new tests. A line keeps naming the test that was there, wherever edits move that.
	if len(w.paths) > 0 && !slices.ContainsFunc(w.paths, namesLine.MatchString) {
		if named, err := w.workspace.Resolve(); err == nil {
			w.reselect(func(s *tree.Selection) { s.Include = named })
		}
	}
	w.loop.Saved(paths)
}

func (w *watcher) selection() tree.Selection {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.watched
}

func (w *watcher) reselect(change func(*tree.Selection)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change(&w.watched)
	w.loop.Select(w.watched)
}

func (w *watcher) start(chosen choice) {
	if chosen.nothing == "" {
		w.loop.Start(chosen.selection)
	} else {
		w.aside(chosen.nothing + " " + w.status())
	}
}

func (w *watcher) rerun(ctx context.Context, selection tree.Selection) {
	w.mu.Lock()
	w.last = &selection
	w.mu.Unlock()
	if !w.json {
		fmt.Fprintln(w.out)
	}
	_, err := w.round(ctx, func() (choice, error) {
		return choice{tests: w.workspace.Tree(), selection: selection}, w.workspace.Refresh(ctx, selection.Include)
	})
	if ctx.Err() != nil {
		w.hint("That run was cut short.")
		return
	}
	if err != nil {
		tell(err.Error())
	}
	w.hint(w.status())
}

// hint is left out where only a program reads along: the events tell it the same.
func (w *watcher) hint(text string) {
	if !w.json || w.keys != nil {
		w.aside(text)
	}
}

func (w *watcher) status() string {
	status := "Waiting for a save."
	if title := w.selection().Title; title != "" {
		status = fmt.Sprintf("Waiting for a save; filter: %q.", title)
	}
	if w.keys != nil {
		status += "  a all · f failed · t filter · Enter again · q quit"
	}
	return status
}

func (w *watcher) obeyKeys(quit func()) {
	const ctrlC, ctrlD = 3, 4
	for {
		key, err := w.keys.next()
		if err != nil {
			return
		}
		switch key {
		case 'a':
			w.filter("")
		case 'f':
			w.start(w.lastFailures(w.workspace.Tree(), w.selection()))
		case 't':
			if title, err := w.keys.ask("Title contains (empty for all): "); err == nil {
				w.filter(title)
			}
		case '\r', '\n':
			w.mu.Lock()
			last := cmp.Or(w.last, new(w.watched))
			w.mu.Unlock()
			w.loop.Start(*last)
		case 'q', ctrlC, ctrlD:
			quit()
		}
	}
}

func (w *watcher) filter(title string) {
	w.reselect(func(s *tree.Selection) { s.Title = title })
	w.loop.Start(w.selection())
}
