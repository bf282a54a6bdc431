package browser

import (
	"context"
	"fmt"
	"sync/atomic"

	"footlight/discovery/project"
)

const blank = "about:blank"

// TabOptions is what every document of a tab starts with.
type TabOptions struct {
	// Binding names a global function whose argument reaches Next, even if the page then hangs.
	Binding string
	// Prelude is a script that runs in each frame before the frame's own.
	Prelude string
}

// Tab is a page in a browser context of its own: it shares no storage or cache with another.
// One goroutine at a time drives it.
type Tab struct {
	tabDriver
	*tabState
}

// tabDriver is what each protocol does in its own way.
type tabDriver interface {
	// Navigate shows another test page. When it returns, the last one is gone, and so are its unread messages.
	Navigate(ctx context.Context, url string) error
	// WaitsForLastDocument reports whether one that hangs can hold up Navigate.
	WaitsForLastDocument() bool
	// CatchUp waits until the page has taken all commands so far. A document that gets a new process, as an isolated one
	// does, would otherwise start without those that are still on their way, such as the one for its prelude.
	CatchUp(ctx context.Context) error
	// Evaluate has the document run a script, and does not wait for it.
	Evaluate(ctx context.Context, script string) error
	// Forget follows Navigate. Afterwards nothing is left of what earlier documents of the origin have stored, or of
	// the tab's cookies and history.
	Forget(ctx context.Context, origin string) error
	// Popup waits for a window that the application has opened, and gives each one once. The caller closes it.
	Popup(ctx context.Context) (*Tab, error)

	// Emulate sets what the next document finds, in place of all earlier settings.
	Emulate(ctx context.Context, viewport project.Viewport, device project.Device) error
	// Screenshot returns a PNG of what the tab shows. A page that is stuck in a loop gives none.
	Screenshot(ctx context.Context) ([]byte, error)
	// Capture takes a picture of a part of the page.
	Capture(ctx context.Context, shot Shot) ([]byte, error)

	inputDriver

	resize(ctx context.Context, viewport project.Viewport) error
	// visit, reload and back each start a navigation.
	visit(ctx context.Context, url string) error
	reload(ctx context.Context) error
	back(ctx context.Context) error
	// follow has the tree told of all frames and requests from now on.
	follow(ctx context.Context) error
	// altered reports whether the page has changed the tab for good.
	altered() bool
	dispose()
}

// tabState is what a driver learns from the browser's events.
type tabState struct {
	options TabOptions
	// app is set for an application's tab, and not for a test page's.
	app   bool
	inbox *inbox
	tree  *frameTree
	// popups is set once the page has opened a window.
	popups atomic.Bool
	// life ends when the tab closes, and with it all work in the background.
	life context.Context
	end  context.CancelFunc
	lost <-chan struct{}
}

func newTabState(ctx context.Context, options TabOptions, app bool, lost <-chan struct{}) *tabState {
	t := &tabState{options: options, app: app, inbox: newInbox(), tree: newFrameTree(), lost: lost}
	t.life, t.end = context.WithCancel(context.WithoutCancel(ctx))
	return t
}

func (t *tabState) fail(s signal) {
	t.inbox.put(s)
	t.tree.fail(s.fault())
}

// Shot is a picture to take.
type Shot struct {
	// The area is in CSS pixels of the document, and Scale multiplies the picture's size.
	X, Y, Width, Height, Scale float64
	// JPEG is the quality of a JPEG, from 0 to 100. Without it the picture is a PNG.
	JPEG *int64
	// Transparent leaves out the white that lies behind a page.
	Transparent bool
}

// NewTab opens a blank tab.
func (b *Browser) NewTab(ctx context.Context, options TabOptions) (*Tab, error) {
	return b.openTab(ctx, options, false)
}

func (b *Browser) openTab(ctx context.Context, options TabOptions, app bool) (*Tab, error) {
	state := newTabState(ctx, options, app, b.driver.lost())
	driver, err := b.driver.openTab(ctx, state)
	if err != nil {
		state.end()
		return nil, err
	}
	return &Tab{driver, state}, nil
}

// Next returns the document's next call of the binding. Its error is a Fault if the document is gone.
func (t *Tab) Next(ctx context.Context) (Post, error) {
	return t.inbox.next(ctx, t.lost)
}

// SetViewport gives the page a size in CSS pixels.
func (t *Tab) SetViewport(ctx context.Context, width, height int) error {
	if width < 1 || height < 1 {
		return fmt.Errorf("a viewport's width and height must be at least 1, not %d and %d", width, height)
	}
	return t.resize(ctx, project.Viewport{Width: width, Height: height})
}

// Spoiled reports whether the tab has something that Forget does not undo, or has lost its page.
func (t *Tab) Spoiled() bool {
	return t.popups.Load() || t.altered() || t.inbox.broken()
}

// Close ends the tab, even while its page hangs, and unless it is a popup, its popups and storage too. It does not wait.
func (t *Tab) Close() {
	t.fail(signal{kind: closed})
	t.end()
	t.dispose()
}
