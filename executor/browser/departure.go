package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
)

// startLimit is how long a request for another document may go without a start. The browser tells nothing
// of one that it drops, such as a form's that the page's policy forbids.
const startLimit = time.Second

// departure is how far a document has got in being replaced.
type departure int

const (
	staying departure = iota
	requested
	started
)

func (tree *frameTree) followDepartures(message *cdproto.Message) {
	mark := func(id cdp.FrameID, now departure, from ...departure) {
		// A frame's first, empty document is nothing that a user could go on to act on.
		if f := tree.document(id); f != nil && f.url != "" && slices.Contains(from, f.departure) {
			f.departure = now
		}
	}
	on(tree, message, page.FrameRequestedNavigation, func(e page.EventFrameRequestedNavigation) {
		if e.Disposition == page.ClientNavigationDispositionCurrentTab {
			mark(e.FrameID, requested, staying, started)
		}
	})
	on(tree, message, page.FrameStartedNavigating, func(e page.EventFrameStartedNavigating) {
		mark(e.FrameID, started, staying, requested)
	})
	on(tree, message, page.FrameStoppedLoading, func(e page.EventFrameStoppedLoading) { mark(e.FrameID, staying, started) })
	on(tree, message, page.NavigatedWithinDocument, func(e page.EventNavigatedWithinDocument) {
		if e.NavigationType != page.NavigatedWithinDocumentNavigationTypeHistoryAPI {
			mark(e.FrameID, staying, requested, started)
		}
	})
}

// Act performs input that is meant for a frame. If that starts a navigation, in any frame, it returns only when
// the old document has gone, or is known to stay.
func (t *Tab) Act(ctx context.Context, f *Frame, input func() error) error {
	t.tree.update(func() {
		for _, document := range t.tree.documents {
			document.departure = staying
		}
	})
	if err := input(); err != nil {
		return err
	}
	// The answer comes after the events of all that the input's handlers did, or put off to the next task.
	if err := f.awaitIsolated(ctx, "new Promise((done) => setTimeout(done))"); err != nil && !errors.Is(err, ErrGone) {
		return err
	}
	none := func(stage departure) func() bool {
		return func() bool { return t.tree.find(func(f *Frame) bool { return f.departure == stage }) == nil }
	}
	starting, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	_ = t.await(starting, none(requested)) // any failure but the limit's is the next wait's too
	if err := t.await(ctx, none(started)); err != nil {
		return fmt.Errorf("waiting for the page that the action led to: %w", err)
	}
	return nil
}
