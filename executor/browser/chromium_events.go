package browser

import (
	"context"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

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
	on(tree, message, runtime.ExecutionContextCreated, func(e runtime.EventExecutionContextCreated) { tree.addWorld(from, e.Context) })
	on(tree, message, runtime.ExecutionContextDestroyed, func(e runtime.EventExecutionContextDestroyed) {
		tree.remove(func(f *Frame) bool { return f.unique == e.ExecutionContextUniqueID })
	})
	if string(message.Method) == runtime.ExecutionContextsCleared.Method {
		tree.update(func() { tree.remove(func(f *Frame) bool { return inChromium(f).session == from }) })
	}
	on(tree, message, page.FrameAttached, func(e page.EventFrameAttached) {
		tree.places[string(e.FrameID)] = place{parent: string(e.ParentFrameID), url: tree.places[string(e.FrameID)].url}
	})
	on(tree, message, page.FrameDetached, func(e page.EventFrameDetached) {
		if e.Reason == page.FrameDetachedReasonRemove {
			tree.remove(func(f *Frame) bool { return f.id == string(e.FrameID) })
			delete(tree.places, string(e.FrameID))
		}
	})
	on(tree, message, page.FrameNavigated, func(e page.EventFrameNavigated) {
		tree.arrive(string(e.Frame.ID), place{parent: string(e.Frame.ParentID), url: e.Frame.URL + e.Frame.URLFragment})
	})
	on(tree, message, page.NavigatedWithinDocument, func(e page.EventNavigatedWithinDocument) {
		tree.arrive(string(e.FrameID), place{parent: tree.places[string(e.FrameID)].parent, url: e.URL})
	})
	tree.followDepartures(message)
	tree.receiveRequests(message)
}

func (tree *frameTree) addWorld(from session, world *runtime.ExecutionContextDescription) {
	var about struct {
		IsDefault bool   `json:"isDefault"`
		FrameID   string `json:"frameId"`
	}
	if decode(world.AuxData, &about) != nil || !about.IsDefault {
		return
	}
	f := tree.add(about.FrameID, world.UniqueID)
	f.driver = &chromiumDocument{Frame: f, session: from, world: world.ID}
}

// learn takes in the frames that a process had before its session began.
func (tree *frameTree) learn(known *page.FrameTree) {
	if tree.places[string(known.Frame.ID)].url == "" {
		tree.arrive(string(known.Frame.ID), place{parent: string(known.Frame.ParentID), url: known.Frame.URL + known.Frame.URLFragment})
	}
	for _, child := range known.ChildFrames {
		tree.learn(child)
	}
}

// sender returns the document of a session that has the world.
func (tree *frameTree) sender(from session, world runtime.ExecutionContextID) *Frame {
	tree.mu.Lock()
	defer tree.mu.Unlock()
	return tree.find(func(f *Frame) bool { return inChromium(f).session == from && inChromium(f).world == world })
}

func (tree *frameTree) followDepartures(message *cdproto.Message) {
	of := tree.departureOf
	on(tree, message, page.FrameRequestedNavigation, func(e page.EventFrameRequestedNavigation) {
		if e.Disposition == page.ClientNavigationDispositionCurrentTab {
			of(string(e.FrameID)).requested = true
		}
	})
	on(tree, message, page.FrameStartedNavigating, func(e page.EventFrameStartedNavigating) { *of(string(e.FrameID)) = departure{started: true} })
	on(tree, message, page.FrameStoppedLoading, func(e page.EventFrameStoppedLoading) { of(string(e.FrameID)).started = false })
	on(tree, message, page.NavigatedWithinDocument, func(e page.EventNavigatedWithinDocument) {
		if e.NavigationType != page.NavigatedWithinDocumentNavigationTypeHistoryAPI {
			*of(string(e.FrameID)) = departure{}
		}
	})
}

// followRequests has a session tell of its requests from now on, and keep none of their content.
func followRequests(ctx context.Context, s session) error {
	return s.post(ctx, network.CommandEnable, map[string]int{"maxTotalBufferSize": 1, "maxResourceBufferSize": 1, "maxPostDataSize": 1})
}

func (tree *frameTree) receiveRequests(message *cdproto.Message) {
	on(tree, message, network.RequestWillBeSent, func(e network.EventRequestWillBeSent) {
		// A worker's script has no loader, and its end is told to the worker's session.
		endless := e.Type == network.ResourceTypeEventSource || e.Type == network.ResourceTypeMedia || e.LoaderID == ""
		if !endless {
			tree.requests[string(e.RequestID)] = request{by: tree.document(string(e.FrameID)), since: time.Now()}
		}
	})
	on(tree, message, network.ResponseReceived, func(e network.EventResponseReceived) { tree.answered(string(e.RequestID)) })
	on(tree, message, network.LoadingFinished, func(e network.EventLoadingFinished) { delete(tree.requests, string(e.RequestID)) })
	on(tree, message, network.LoadingFailed, func(e network.EventLoadingFailed) { delete(tree.requests, string(e.RequestID)) })
}
