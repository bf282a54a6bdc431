package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/profiler"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"
)

const blank = "about:blank"

// TabOptions is what every document of a tab starts with.
type TabOptions struct {
	// Binding names a global function whose argument reaches Next, even if the page then hangs.
	Binding string
	// Prelude is a script that runs in each frame before the frame's own.
	Prelude string
}

// Tab is a page in a browser context of its own: it shares no storage, cache or focus with another.
// One goroutine at a time drives it.
type Tab struct {
	browser, page session
	context       cdp.BrowserContextID
	frame         cdp.FrameID
	inbox         *inbox
	tree          *frameTree
	options       TabOptions
	intercepted   intercepted
	emulated      emulated
	// app is set for an application's tab, and not for a test page's.
	app bool
	// popup is the target of a window that shares its opener's context, and given has the popups that Popup has returned.
	popup target.ID
	given sync.Map
	// life ends when the tab closes, and with it all work in the background.
	life context.Context
	end  context.CancelFunc

	popups, following atomic.Bool
}

// NewTab opens a blank tab.
func (b *Browser) NewTab(ctx context.Context, options TabOptions) (*Tab, error) {
	return b.openTab(ctx, options, false)
}

func (b *Browser) openTab(ctx context.Context, options TabOptions, app bool) (*Tab, error) {
	t := &Tab{browser: session{conn: b.conn}, inbox: newInbox(), options: options, app: app}
	created, err := call(ctx, t.browser, target.CreateBrowserContext, target.CreateBrowserContextParams{})
	if err != nil {
		return nil, err
	}
	t.context = created.BrowserContextID
	t.life, t.end = context.WithCancel(context.WithoutCancel(ctx))
	opened, err := call(ctx, t.browser, target.CreateTarget, target.CreateTargetParams{URL: blank, BrowserContextID: t.context})
	if err == nil {
		err = t.attach(ctx, opened.TargetID)
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (t *Tab) attach(ctx context.Context, id target.ID) error {
	attached, err := call(ctx, t.browser, target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	if err != nil {
		return err
	}
	t.frame = cdp.FrameID(id)
	t.tree = newFrameTree(t.frame)
	t.page = session{conn: t.browser.conn, id: attached.SessionID}
	t.page.conn.listen(t.page.id, t.receive)
	// Not waiting for these lets the renderer start while the first document is fetched.
	return errors.Join(t.page.post(ctx, inspector.CommandEnable, cdp.Empty{}), prepare(ctx, t.page, t.options))
}

// prepare has a session report its documents, and give each the binding and the prelude.
func prepare(ctx context.Context, s session, options TabOptions) error {
	err := errors.Join(
		s.post(ctx, page.CommandEnable, page.EnableParams{}),
		s.post(ctx, runtime.CommandEnable, cdp.Empty{}),
		// The inspector would otherwise take a stack of its own for every Error.
		s.post(ctx, runtime.CommandSetMaxCallStackSizeToCapture, runtime.SetMaxCallStackSizeToCaptureParams{}),
		s.post(ctx, emulation.CommandSetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}),
	)
	if err == nil && options.Binding != "" {
		err = s.post(ctx, runtime.CommandAddBinding, runtime.AddBindingParams{Name: options.Binding})
	}
	if err == nil && options.Prelude != "" {
		err = s.post(ctx, page.CommandAddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: options.Prelude})
	}
	return err
}

// receive runs on the connection's goroutine. An event that does not decode is one that nothing here needs.
func (t *Tab) receive(message *cdproto.Message) {
	t.receiveFromAny(t.page, message)
	if !t.app {
		t.signalNavigation(message)
	}
	switch string(message.Method) {
	case inspector.TargetCrashed.Method:
		t.fail(signal{kind: crashed})
	case inspector.Detached.Method:
		t.fail(signal{kind: closed})
		t.end()
	case page.WindowOpen.Method:
		t.popups.Store(true)
	}
}

func (t *Tab) fail(s signal) {
	t.inbox.put(s)
	t.tree.fail(s.fault())
}

func (t *Tab) signalNavigation(message *cdproto.Message) {
	switch string(message.Method) {
	case page.FrameNavigated.Method:
		var event page.EventFrameNavigated
		if decode(message.Params, &event) == nil && event.Frame.ID == t.frame {
			t.inbox.put(signal{kind: navigated, text: event.Frame.URL, loader: event.Frame.LoaderID})
		}
	case page.FrameRequestedNavigation.Method:
		var event page.EventFrameRequestedNavigation
		if decode(message.Params, &event) == nil && event.FrameID == t.frame && event.Disposition == page.ClientNavigationDispositionCurrentTab {
			t.inbox.put(signal{kind: leaving, text: event.URL, reload: event.Reason == page.ClientNavigationReasonReload})
		}
	case page.FrameStartedLoading.Method:
		var event page.EventFrameStartedLoading
		if decode(message.Params, &event) == nil && event.FrameID == t.frame {
			t.inbox.put(signal{kind: fetching})
		}
	case page.FrameStoppedLoading.Method:
		var event page.EventFrameStoppedLoading
		if decode(message.Params, &event) == nil && event.FrameID == t.frame {
			t.inbox.put(signal{kind: stayed})
		}
	}
}

// Navigate shows another document. When it returns, the last one is gone, and so are its unread messages.
func (t *Tab) Navigate(ctx context.Context, url string) error {
	// With the usual transition, the same URL counts as a reload, which pages can tell.
	result, err := call(ctx, t.page, page.Navigate, page.NavigateParams{URL: url, TransitionType: page.TransitionTypeAutoToplevel})
	if err != nil {
		return err
	}
	if result.ErrorText != "" {
		return fmt.Errorf("opening the test page: %s", result.ErrorText)
	}
	return t.inbox.skipTo(ctx, result.LoaderID, t.page.conn.lost)
}

// CatchUp waits until the page has taken all commands so far. A document that gets a new process, as an isolated one
// does, would otherwise start without those that are still on their way, such as the one for its prelude.
func (t *Tab) CatchUp(ctx context.Context) error {
	return t.page.Call(ctx, runtime.CommandEvaluate, runtime.EvaluateParams{Expression: "0"}, new(cdp.Empty))
}

// Next returns the document's next call of the binding. Its error is a Fault if the document is gone.
func (t *Tab) Next(ctx context.Context) (Post, error) {
	return t.inbox.next(ctx, t.page.conn.lost)
}

// Evaluate has the document run a script, and does not wait for it.
func (t *Tab) Evaluate(ctx context.Context, script string) error {
	return t.page.post(ctx, runtime.CommandEvaluate, runtime.EvaluateParams{Expression: script})
}

// Forget clears what earlier documents of the origin have stored, and the tab's cookies and history.
func (t *Tab) Forget(ctx context.Context, origin string) error {
	if err := errors.Join(
		t.page.post(ctx, page.CommandResetNavigationHistory, cdp.Empty{}),
		t.Evaluate(ctx, `sessionStorage.clear(); window.name = ""; if (history.state !== null) history.replaceState(null, ""); history.scrollRestoration = "auto"`),
	); err != nil {
		return err
	}
	if _, err := call(ctx, t.browser, storage.ClearCookies, storage.ClearCookiesParams{BrowserContextID: t.context}); err != nil {
		return err
	}
	_, err := call(ctx, t.page, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: origin, StorageTypes: "all"})
	return err
}

// Spoiled reports whether the tab has something that Forget does not undo, or has lost its page.
func (t *Tab) Spoiled() bool {
	return t.popups.Load() || t.emulated.spoiled() || t.inbox.broken()
}

// Screenshot returns a PNG of what the tab shows. A page that is stuck in a loop gives none.
func (t *Tab) Screenshot(ctx context.Context) ([]byte, error) {
	result, err := call(ctx, t.page, page.CaptureScreenshot, page.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
	return result.Data, err
}

// StartProfile begins to sample the page's calls.
func (t *Tab) StartProfile(ctx context.Context) error {
	if err := t.page.post(ctx, profiler.CommandEnable, cdp.Empty{}); err != nil {
		return err
	}
	_, err := call(ctx, t.page, profiler.Start, cdp.Empty{})
	return err
}

// StopProfile returns the samples since StartProfile.
func (t *Tab) StopProfile(ctx context.Context) (*profiler.Profile, error) {
	result, err := call(ctx, t.page, profiler.Stop, cdp.Empty{})
	return result.Profile, err
}

// Close ends the tab, even while its page hangs, and unless it is a popup, its popups and storage too. It does not wait.
func (t *Tab) Close() {
	if t.page.id != "" {
		t.fail(signal{kind: closed})
		t.tree.update(func() { t.tree.leave(t.page) })
	}
	t.end()
	if t.popup != "" {
		t.browser.drop(target.CommandCloseTarget, target.CloseTargetParams{TargetID: t.popup})
		return
	}
	t.browser.drop(target.CommandDisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: t.context})
}
