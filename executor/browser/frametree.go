package browser

import (
	"context"
	"slices"
	"sync"
)

// frameTree follows a tab's documents and requests, as its driver tells of them.
type frameTree struct {
	top string

	mu sync.Mutex
	// changed is closed and replaced at each change.
	changed chan struct{}
	// documents are the living ones, oldest first.
	documents []*Frame
	places    map[string]place
	requests  map[string]request
	// joining counts the frames in other processes that are yet to report their documents.
	joining int
	// arrivals counts all frames' navigations, within a document too, and topArrivals the top frame's.
	arrivals, topArrivals int
	// fault is set once the tab can show nothing more.
	fault error
}

// place is what is known of a frame apart from its document, of which the browser tells separately.
type place struct {
	parent string
	url    string
}

func newFrameTree() *frameTree {
	return &frameTree{changed: make(chan struct{}), places: map[string]place{}, requests: map[string]request{}}
}

func (tree *frameTree) update(change func()) {
	tree.mu.Lock()
	defer tree.mu.Unlock()
	change()
	close(tree.changed)
	tree.changed = make(chan struct{})
}

// add puts a new document in a frame. The caller gives it its driver.
func (tree *frameTree) add(id, unique string) *Frame {
	tree.remove(func(f *Frame) bool { return f.id == id })
	f := &Frame{tree: tree, id: id, unique: unique, url: tree.places[id].url}
	f.life, f.end = context.WithCancel(context.Background())
	tree.documents = append(tree.documents, f)
	tree.parentOf(f)
	return f
}

// remove ends the documents that match, and those within them.
func (tree *frameTree) remove(matches func(*Frame) bool) {
	tree.documents = slices.DeleteFunc(tree.documents, func(f *Frame) bool {
		if matches(f) || f.parent != nil && f.parent.Gone() {
			f.end()
		}
		return f.Gone()
	})
}

func (tree *frameTree) arrive(id string, at place) {
	tree.places[id] = at
	tree.arrivals++
	if id == tree.top {
		tree.topArrivals++
	}
	if f := tree.document(id); f != nil {
		f.url = at.url
	}
}

func (tree *frameTree) fail(fault error) {
	tree.update(func() {
		tree.fault = fault
		tree.remove(func(*Frame) bool { return true })
	})
}

func (tree *frameTree) document(id string) *Frame {
	return tree.find(func(f *Frame) bool { return f.id == id })
}

func (tree *frameTree) find(matches func(*Frame) bool) *Frame {
	if i := slices.IndexFunc(tree.documents, matches); i >= 0 {
		return tree.documents[i]
	}
	return nil
}

func (tree *frameTree) parentOf(f *Frame) *Frame {
	if f.parent == nil && !f.Gone() {
		f.parent = tree.document(tree.places[f.id].parent)
	}
	return f.parent
}

// from lists a document and those within it, parents first.
func (tree *frameTree) from(f *Frame) []*Frame {
	frames := []*Frame{f}
	for _, other := range tree.documents {
		if tree.parentOf(other) == f {
			frames = append(frames, tree.from(other)...)
		}
	}
	return frames
}

// await waits until a condition holds, which it tests under the tree's lock.
func (t *tabState) await(ctx context.Context, holds func() bool) error {
	for {
		t.tree.mu.Lock()
		fault, changed := t.tree.fault, t.tree.changed
		done := fault != nil || holds()
		t.tree.mu.Unlock()
		if done {
			return fault
		}
		select {
		case <-changed:
		case <-t.lost:
			return ErrLost
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Frames returns the tab's documents, whatever their origins: the top one first, and parents before their children.
func (t *Tab) Frames(ctx context.Context) ([]*Frame, error) {
	if err := t.follow(ctx); err != nil {
		return nil, err
	}
	var frames []*Frame
	err := t.await(ctx, func() bool {
		if top := t.tree.document(t.tree.top); top != nil && t.tree.joining == 0 {
			frames = t.tree.from(top)
		}
		return frames != nil
	})
	return frames, err
}
