package browser

import (
	"context"
	"maps"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/network"
)

const (
	// longPoll is the least time that a request may go unanswered before it is taken for one that waits for news.
	longPoll = 3 * time.Second
	// longStream is how long the body of an answer may take before it is taken for a stream, or for one that the page does not read.
	longStream = time.Second
)

// request is one that has not ended.
type request struct {
	// by is the document that made it, or that it will replace. The browser may not tell of its end after that has gone.
	by *Frame
	// since is when it was made, or else answered.
	since    time.Time
	answered bool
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
			tree.requests[e.RequestID] = request{by: tree.document(e.FrameID), since: time.Now()}
		}
	})
	on(tree, message, network.ResponseReceived, func(e network.EventResponseReceived) {
		if r, ok := tree.requests[e.RequestID]; ok {
			tree.requests[e.RequestID] = request{by: r.by, since: time.Now(), answered: true}
		}
	})
	on(tree, message, network.LoadingFinished, func(e network.EventLoadingFinished) { delete(tree.requests, e.RequestID) })
	on(tree, message, network.LoadingFailed, func(e network.EventLoadingFailed) { delete(tree.requests, e.RequestID) })
}

// Fetching reports whether any frame awaits an answer, long polls and streams aside. One that has had none for
// as long as the patience is a long poll.
// It knows of the requests since the first call of Frames.
func (t *Tab) Fetching(patience time.Duration) bool {
	t.tree.mu.Lock()
	defer t.tree.mu.Unlock()
	maps.DeleteFunc(t.tree.requests, func(_ network.RequestID, r request) bool {
		return r.answered && time.Since(r.since) > longStream || r.by != nil && r.by.Gone()
	})
	for _, r := range t.tree.requests {
		if time.Since(r.since) <= max(patience, longPoll) {
			return true
		}
	}
	return false
}
