package browser

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

// frameTree follows a tab's documents through the events of its sessions: the tab's own, and one for each
// frame that runs in another process.
type frameTree struct {
	top cdp.FrameID

	mu sync.Mutex
	// changed is closed and replaced at each change.
	changed chan struct{}
	// documents are the living ones, oldest first.
	documents []*Frame
	places    map[cdp.FrameID]place
	requests  map[network.RequestID]request
	// remote has the sessions of frames in other processes, and joining counts those yet to report their documents.
	remote  []remoteSession
	joining int
	// arrivals counts all frames' navigations, within a document too, and topArrivals the top frame's.
	arrivals, topArrivals int
	// fault is set once the tab can show nothing more.
	fault error
}

// place is what is known of a frame apart from its document, of which the browser tells separately.
type place struct {
	parent cdp.FrameID
	url    string
}

func newFrameTree(top cdp.FrameID) *frameTree {
	return &frameTree{top: top, changed: make(chan struct{}), places: map[cdp.FrameID]place{}, requests: map[network.RequestID]request{}}
}

func (tree *frameTree) update(change func()) {
	tree.mu.Lock()
	defer tree.mu.Unlock()
	change()
	close(tree.changed)
	tree.changed = make(chan struct{})
}

// on applies an event to the tree, if the message is that event.
func on[E any](tree *frameTree, message *cdproto.Message, kind cdp.Event[E], apply func(E)) {
	if string(message.Method) != kind.Method {
		return
	}
	var event E
	if decode(message.Params, &event) == nil {
		tree.update(func() { apply(event) })
	}
}

func (tree *frameTree) receive(from session, message *cdproto.Message) {
	on(tree, message, runtime.ExecutionContextCreated, func(e runtime.EventExecutionContextCreated) { tree.add(from, e.Context) })
	on(tree, message, runtime.ExecutionContextDestroyed, func(e runtime.EventExecutionContextDestroyed) {
		tree.remove(func(f *Frame) bool { return f.unique == e.ExecutionContextUniqueID })
	})
	if string(message.Method) == runtime.ExecutionContextsCleared.Method {
		tree.update(func() { tree.remove(func(f *Frame) bool { return f.session == from }) })
	}
	on(tree, message, page.FrameAttached, func(e page.EventFrameAttached) {
		tree.places[e.FrameID] = place{parent: e.ParentFrameID, url: tree.places[e.FrameID].url}
	})
	on(tree, message, page.FrameDetached, func(e page.EventFrameDetached) {
		if e.Reason == page.FrameDetachedReasonRemove {
			tree.remove(func(f *Frame) bool { return f.id == e.FrameID })
			delete(tree.places, e.FrameID)
		}
	})
	on(tree, message, page.FrameNavigated, func(e page.EventFrameNavigated) {
		tree.arrive(e.Frame.ID, place{parent: e.Frame.ParentID, url: e.Frame.URL + e.Frame.URLFragment})
	})
	on(tree, message, page.NavigatedWithinDocument, func(e page.EventNavigatedWithinDocument) {
		tree.arrive(e.FrameID, place{parent: tree.places[e.FrameID].parent, url: e.URL})
	})
	tree.followDepartures(message)
	tree.receiveRequests(message)
}

func (tree *frameTree) add(from session, world *runtime.ExecutionContextDescription) {
	var about struct {
		IsDefault bool        `json:"isDefault"`
		FrameID   cdp.FrameID `json:"frameId"`
	}
	if decode(world.AuxData, &about) != nil || !about.IsDefault {
		return
	}
	tree.remove(func(f *Frame) bool { return f.id == about.FrameID })
	f := &Frame{tree: tree, id: about.FrameID, session: from, world: world.ID, unique: world.UniqueID, url: tree.places[about.FrameID].url}
	f.life, f.end = context.WithCancel(context.Background())
	tree.documents = append(tree.documents, f)
	tree.parentOf(f)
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

func (tree *frameTree) arrive(id cdp.FrameID, at place) {
	tree.places[id] = at
	tree.arrivals++
	if id == tree.top {
		tree.topArrivals++
	}
	if f := tree.document(id); f != nil {
		f.url = at.url
	}
}

// learn takes in the frames that a process had before its session began.
func (tree *frameTree) learn(known *page.FrameTree) {
	if tree.places[known.Frame.ID].url == "" {
		tree.arrive(known.Frame.ID, place{parent: known.Frame.ParentID, url: known.Frame.URL + known.Frame.URLFragment})
	}
	for _, child := range known.ChildFrames {
		tree.learn(child)
	}
}

func (tree *frameTree) fail(fault error) {
	tree.update(func() {
		tree.fault = fault
		tree.remove(func(*Frame) bool { return true })
	})
}

func (tree *frameTree) document(id cdp.FrameID) *Frame {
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

// sender returns the document of a session that has the world.
func (tree *frameTree) sender(from session, world runtime.ExecutionContextID) *Frame {
	tree.mu.Lock()
	defer tree.mu.Unlock()
	return tree.find(func(f *Frame) bool { return f.session == from && f.world == world })
}

// await waits until a condition holds, which it tests under the tree's lock.
func (t *Tab) await(ctx context.Context, holds func() bool) error {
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
		case <-t.page.conn.lost:
			return ErrLost
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Frames returns the tab's documents, whatever their origins: the top one first, and parents before their children.
func (t *Tab) Frames(ctx context.Context) ([]*Frame, error) {
	if !t.following.Load() {
		if err := errors.Join(followRequests(ctx, t.page), followRemoteFrames(ctx, t.page)); err != nil {
			return nil, err
		}
		t.following.Store(true)
	}
	var frames []*Frame
	err := t.await(ctx, func() bool {
		if top := t.tree.document(t.frame); top != nil && t.tree.joining == 0 {
			frames = t.tree.from(top)
		}
		return frames != nil
	})
	return frames, err
}
