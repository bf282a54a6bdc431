package browser

import (
	"context"
	"errors"
	"fmt"
)

var (
	errDownload      = errors.New("it is a download, not a page")
	errNoEarlierPage = errors.New("there is no earlier page")
)

// AppOptions is what every document of an application's tab starts with, in frames of any origin. Both are optional.
type AppOptions = TabOptions

// NewAppTab opens a blank tab for an application. Navigations are no fault in it: Next goes on through
// them, and fails only when the tab has closed or crashed.
func (b *Browser) NewAppTab(ctx context.Context, options AppOptions) (*Tab, error) {
	t, err := b.openTab(ctx, options, true)
	if err != nil {
		return nil, err
	}
	if _, err := t.Frames(ctx); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Visit shows a URL, and returns when its page has loaded.
func (t *Tab) Visit(ctx context.Context, url string) error {
	return t.travel(ctx, "opening "+url, false, func() error { return t.visit(ctx, url) })
}

// Reload loads the page again.
func (t *Tab) Reload(ctx context.Context) error {
	return t.travel(ctx, "reloading the page", false, func() error { return t.reload(ctx) })
}

// Back does what the browser's button does.
func (t *Tab) Back(ctx context.Context) error {
	return t.travel(ctx, "going back", true, func() error { return t.back(ctx) })
}

// travel starts a navigation, and waits for its arrival and then for the page's load.
func (t *Tab) travel(ctx context.Context, doing string, inAnyFrame bool, start func() error) error {
	arrivals := func() int {
		if inAnyFrame {
			return t.tree.arrivals
		}
		return t.tree.topArrivals
	}
	t.tree.mu.Lock()
	before := arrivals()
	t.tree.mu.Unlock()
	err := start()
	if err == nil {
		err = t.await(ctx, func() bool { return arrivals() > before })
	}
	if err == nil {
		err = t.AwaitLoad(ctx)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", doing, err)
	}
	return nil
}

// AwaitLoad returns when the page has loaded. It follows one that sends the browser on before that.
func (t *Tab) AwaitLoad(ctx context.Context) error {
	const loaded = `document.readyState === "complete" || new Promise((done) =>
		document.addEventListener("readystatechange", () => document.readyState === "complete" && setTimeout(done)))`
	for {
		frames, err := t.Frames(ctx)
		if err == nil {
			err = frames[0].awaitIsolated(ctx, loaded)
		}
		if !errors.Is(err, ErrGone) {
			return err
		}
	}
}
