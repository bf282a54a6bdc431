package discovery

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// settleTime lets the several steps of one save, or of one checkout, arrive as one change.
	settleTime = 15 * time.Millisecond
	// quietTime ends that wait early, when no event has come for so long and no file looks half saved.
	quietTime = 5 * time.Millisecond
	// pollTime is how often the folders that could not be watched are checked.
	pollTime = 2 * time.Second
)

// Watch scans the workspace and keeps the tree current until the context ends. Use it in place of Scan.
func (w *Workspace) Watch(ctx context.Context) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return w.follow(ctx, noWatcher{err}, nil, nil)
	}
	defer watcher.Close()
	return w.follow(ctx, watcher, watcher.Events, watcher.Errors)
}

func (w *Workspace) follow(ctx context.Context, watcher watcher, events <-chan fsnotify.Event, errs <-chan error) error {
	queue := &eventQueue{ops: map[string]fsnotify.Op{}, filled: make(chan struct{}, 1)}
	var workers sync.WaitGroup
	stop := make(chan struct{})
	workers.Go(func() { queue.collect(stop, events, errs) })
	workers.Go(func() { w.doChores(ctx) })
	defer func() {
		w.turn <- struct{}{}
		w.files.watches = watches{}
		w.endTurn()
		close(stop)
		workers.Wait()
	}()

	poll := time.NewTicker(pollTime)
	defer poll.Stop()
	var settled, quiet <-chan time.Time
	takeQueue := func() error {
		settled, quiet = nil, nil
		return w.takeIn(ctx, func() []string { return w.files.apply(queue.take()) })
	}
	err := w.update(ctx, false, func() {
		w.files.watches = watches{watcher: watcher, refusal: map[string]error{}, notify: w.notify}
		w.files.rewatch()
	})
	for ctx.Err() == nil {
		w.warnIfStale(ctx, err)
		err = nil
		select {
		case <-ctx.Done():
		case <-w.edited:
			err = w.update(ctx, false, nil)
		case <-queue.filled:
			if quiet = time.After(quietTime); settled == nil {
				settled = time.After(settleTime)
			}
		case <-quiet:
			if queue.looksWhole() {
				err = takeQueue()
			}
		case <-settled:
			err = takeQueue()
		case <-poll.C:
			err = w.takeIn(ctx, w.files.poll)
		}
	}
	return nil
}

// takeIn updates the tree, and then reports the paths that check returns or finds changed.
func (w *Workspace) takeIn(ctx context.Context, check func() []string) error {
	var saved []string
	err := w.update(ctx, false, func() {
		edited := w.files.changed
		w.files.changed = map[string]bool{}
		saved = slices.AppendSeq(check(), maps.Keys(w.files.changed))
		maps.Copy(w.files.changed, edited)
	})
	w.mu.Lock()
	report := w.onSaved
	w.mu.Unlock()
	if err == nil && report != nil && len(saved) > 0 {
		slices.Sort(saved)
		report(slices.Compact(saved))
	}
	return err
}

// eventQueue gathers events while a pass runs, so that the system's own queue does not fill.
type eventQueue struct {
	filled chan struct{}
	mu     sync.Mutex
	ops    map[string]fsnotify.Op
	lost   bool
}

func (q *eventQueue) collect(stop <-chan struct{}, events <-chan fsnotify.Event, errs <-chan error) {
	for {
		select {
		case <-stop:
			return
		case event := <-events:
			q.mu.Lock()
			q.ops[event.Name] |= event.Op
		case <-errs:
			// An overflow or any other fault: events are missing.
			q.mu.Lock()
			q.lost = true
		}
		q.mu.Unlock()
		signal(q.filled)
	}
}

// looksWhole reports whether each path is a file with content. Editors empty a file, or move it away, before they write it.
func (q *eventQueue) looksWhole() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	for path := range q.ops {
		if info, err := os.Stat(path); err != nil || info.IsDir() || info.Size() == 0 {
			return false
		}
	}
	return true
}

func (q *eventQueue) take() (ops map[string]fsnotify.Op, lost bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	ops, lost = q.ops, q.lost
	q.ops, q.lost = map[string]fsnotify.Op{}, false
	return ops, lost
}

// apply checks the folders that events point at, and returns the paths that were written, made or removed.
func (f *Files) apply(ops map[string]fsnotify.Op, lost bool) (saved []string) {
	if lost {
		f.rewatch()
	}
	dirs := map[string]bool{}
	for path, op := range ops {
		// A folder that was moved, or removed and made again, has lost its watches.
		if f.folders[path] != nil && op.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename) {
			f.forget(path)
		}
		dirs[filepath.Dir(path)] = true
		if op != fsnotify.Chmod {
			saved = append(saved, path)
		}
	}
	for dir := range dirs {
		f.recheck(dir)
	}
	return saved
}

// poll checks the folders that have no watch for want of room.
func (f *Files) poll() []string {
	for dir, refusal := range f.watches.refusal {
		if refusal != nil {
			f.recheck(dir)
		}
	}
	return nil
}

// rewatch sets every watch anew, and catches up with what happened without them.
func (f *Files) rewatch() {
	watched := slices.Collect(maps.Keys(f.watches.refusal))
	for _, dir := range watched {
		f.watches.remove(dir)
	}
	for dir, known := range f.folders {
		if known.listing != nil || slices.ContainsFunc(slices.Collect(maps.Keys(known.stamps)), isFile) || len(known.alone) > 0 {
			f.watches.add(dir)
		}
	}
	f.recheckAll()
}

type watcher interface {
	Add(dir string) error
	Remove(dir string) error
}

// noWatcher stands in when the system has no watcher to give, so that every folder is polled.
type noWatcher struct{ err error }

func (n noWatcher) Add(string) error    { return n.err }
func (n noWatcher) Remove(string) error { return nil }

// watches are the folders under watch. The zero value watches nothing.
type watches struct {
	watcher watcher
	// refusal has an entry for each folder: nil, or why the system would not watch it.
	refusal map[string]error
	notify  func(string)
	warned  bool
}

func (w *watches) add(dir string) {
	if _, tried := w.refusal[dir]; tried || w.watcher == nil {
		return
	}
	err := w.watcher.Add(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR) {
		return
	}
	w.refusal[dir] = err
	if err != nil && !w.warned {
		w.warned = true
		w.notify(fmt.Sprintf("The system's watch limit was reached at %s (%v), so some folders are checked every %v instead. "+
			"Raise the limit (fs.inotify.max_user_watches and max_user_instances on Linux, ulimit -n on macOS), "+
			"or add large folders to .gitignore.", dir, err, pollTime))
	}
}

func (w *watches) remove(dir string) {
	if _, tried := w.refusal[dir]; tried {
		// This fails when the folder is gone, and its watch with it.
		_ = w.watcher.Remove(dir)
		delete(w.refusal, dir)
	}
}
