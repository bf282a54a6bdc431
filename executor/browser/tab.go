package browser

import (
	"context"
	"errors"
	"fmt"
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
	popups        atomic.Bool
}

// NewTab opens a blank tab.
func (b *Browser) NewTab(ctx context.Context, options TabOptions) (*Tab, error) {
	t := &Tab{browser: session{conn: b.conn}, inbox: newInbox()}
	created, err := call(ctx, t.browser, target.CreateBrowserContext, target.CreateBrowserContextParams{})
	if err != nil {
		return nil, err
	}
	t.context = created.BrowserContextID
	if err := t.attach(ctx, options); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (t *Tab) attach(ctx context.Context, options TabOptions) error {
	created, err := call(ctx, t.browser, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", BrowserContextID: t.context})
	if err != nil {
		return err
	}
	attached, err := call(ctx, t.browser, target.AttachToTarget, target.AttachToTargetParams{TargetID: created.TargetID, Flatten: new(true)})
	if err != nil {
		return err
	}
	t.frame = cdp.FrameID(created.TargetID)
	t.page = session{conn: t.browser.conn, id: attached.SessionID}
	t.page.conn.listen(t.page.id, t.receive)
	// Not waiting for these lets the renderer start while the first document is fetched.
	return errors.Join(
		t.page.post(ctx, inspector.CommandEnable, cdp.Empty{}),
		t.page.post(ctx, page.CommandEnable, page.EnableParams{}),
		t.page.post(ctx, runtime.CommandEnable, cdp.Empty{}),
		// The inspector would otherwise take a stack of its own for every Error.
		t.page.post(ctx, runtime.CommandSetMaxCallStackSizeToCapture, runtime.SetMaxCallStackSizeToCaptureParams{}),
		t.page.post(ctx, runtime.CommandAddBinding, runtime.AddBindingParams{Name: options.Binding}),
		t.page.post(ctx, page.CommandAddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: options.Prelude}),
		t.page.post(ctx, emulation.CommandSetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}),
	)
}

// receive runs on the connection's goroutine. An event that does not decode is one that nothing here needs.
func (t *Tab) receive(message *cdproto.Message) {
	switch string(message.Method) {
	case runtime.BindingCalled.Method:
		var event runtime.EventBindingCalled
		if decode(message.Params, &event) == nil {
			t.inbox.put(signal{kind: posted, text: event.Payload})
		}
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
	case inspector.TargetCrashed.Method:
		t.inbox.put(signal{kind: crashed})
	case inspector.Detached.Method:
		t.inbox.put(signal{kind: closed})
	case page.WindowOpen.Method:
		t.popups.Store(true)
	case page.JavascriptDialogOpening.Method:
		t.page.acceptDialog()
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
	return t.popups.Load() || t.inbox.broken()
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

// Close ends the tab, its popups and its storage, even while its page hangs. It does not wait.
func (t *Tab) Close() {
	if t.page.id != "" {
		t.page.conn.listen(t.page.id, nil)
	}
	t.browser.drop(target.CommandDisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: t.context})
}
