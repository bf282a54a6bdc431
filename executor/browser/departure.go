package browser

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// startLimit is how long a request for another document may go without a start. The browser tells nothing
// of one that it drops, such as a form's that the page's policy forbids.
const startLimit = time.Second

// departure is how far a document has got in being replaced. The page's process tells of the request and the
// browser's of the start, so a further request may be waiting while an earlier one has started.
type departure struct{ requested, started bool }

func (tree *frameTree) departureOf(id string) *departure {
	// A frame's first, empty document is nothing that a user could go on to act on.
	if f := tree.document(id); f != nil && f.url != "" {
		return &f.departure
	}
	return new(departure)
}

// Act performs input that is meant for a frame. If that starts a navigation, in any frame, it returns only when
// the old document has gone, or is known to stay.
func (t *Tab) Act(ctx context.Context, f *Frame, input func() error) error {
	t.tree.update(func() {
		for _, document := range t.tree.documents {
			document.departure = departure{}
		}
	})
	if err := input(); err != nil {
		return err
	}
	// The answer comes after the events of all that the input's handlers did, or put off to the next task.
	if err := f.awaitIsolated(ctx, "new Promise((done) => setTimeout(done))"); err != nil && !errors.Is(err, ErrGone) {
		return err
	}
	noneRequested := func() bool { return t.tree.find(func(f *Frame) bool { return f.departure.requested }) == nil }
	noneStarted := func() bool { return t.tree.find(func(f *Frame) bool { return f.departure.started }) == nil }
	starting, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	_ = t.await(starting, noneRequested) // any failure but the limit's is the next wait's too
	if err := t.unlessClosed(t.await(ctx, noneStarted)); err != nil {
		return fmt.Errorf("waiting for the page that the action led to: %w", err)
	}
	return nil
}
