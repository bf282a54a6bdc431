package browser

import (
	"maps"
	"time"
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

func (tree *frameTree) answered(id string) {
	if r, ok := tree.requests[id]; ok {
		tree.requests[id] = request{by: r.by, since: time.Now(), answered: true}
	}
}

// Fetching reports whether any frame awaits an answer, long polls and streams aside. One that has had none for
// as long as the patience is a long poll.
// It knows of the requests since the first call of Frames.
func (t *Tab) Fetching(patience time.Duration) bool {
	t.tree.mu.Lock()
	defer t.tree.mu.Unlock()
	maps.DeleteFunc(t.tree.requests, func(_ string, r request) bool {
		return r.answered && time.Since(r.since) > longStream || r.by != nil && r.by.Gone()
	})
	for _, r := range t.tree.requests {
		if time.Since(r.since) <= max(patience, longPoll) {
			return true
		}
	}
	return false
}
