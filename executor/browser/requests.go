package browser

import (
	"context"
	"maps"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/network"
)

const (
	// longPoll is how long a request may go unanswered before it is taken for one that waits for news.
	longPoll = 3 * time.Second
	// longStream is how long the body of an answer may take before it is taken for a stream, or for one that the page does not read.
	longStream = time.Second
)

// request is one that has not ended.
type request struct {
	// by is the document that made it, or that it will replace. The browser may not tell of its end after that has gone.
	by      *Frame
	awaited time.Time // until when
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
			tree.requests[e.RequestID] = request{by: tree.document(e.FrameID), awaited: time.Now().Add(longPoll)}
		}
	})
	on(tree, message, network.ResponseReceived, func(e network.EventResponseReceived) {
		if r, ok := tree.requests[e.RequestID]; ok {
			tree.requests[e.RequestID] = request{by: r.by, awaited: time.Now().Add(longStream)}
		}
	})
	on(tree, message, network.LoadingFinished, func(e network.EventLoadingFinished) { delete(tree.requests, e.RequestID) })
	on(tree, message, network.LoadingFailed, func(e network.EventLoadingFailed) { delete(tree.requests, e.RequestID) })
}

// Fetching reports whether any frame awaits an answer, long polls and streams aside.
// It knows of the requests since the first call of Frames.
func (t *Tab) Fetching() bool {
	t.tree.mu.Lock()
	defer t.tree.mu.Unlock()
	maps.DeleteFunc(t.tree.requests, func(_ network.RequestID, r request) bool {
		return time.Now().After(r.awaited) || r.by != nil && r.by.Gone()
	})
	return len(t.tree.requests) > 0
}
