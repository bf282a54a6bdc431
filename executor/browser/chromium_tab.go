package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"
)

// chromiumTab is a page, and the sessions of its frames in other processes.
type chromiumTab struct {
	*tabState
	browser, page session
	context       cdp.BrowserContextID
	frame         cdp.FrameID
	emulated      emulated
	// The tree's lock guards these.
	remote      []remoteSession
	intercepted intercepted
	// popup is the target of a window that shares its opener's context, and given has the popups that Popup has returned.
	popup target.ID
	given sync.Map

	following atomic.Bool
}

func (c *chromium) openTab(ctx context.Context, state *tabState) (tabDriver, error) {
	t := &chromiumTab{tabState: state, browser: session{conn: c.conn}}
	created, err := call(ctx, t.browser, target.CreateBrowserContext, target.CreateBrowserContextParams{})
	if err != nil {
		return nil, err
	}
	t.context = created.BrowserContextID
	opened, err := call(ctx, t.browser, target.CreateTarget, target.CreateTargetParams{URL: blank, BrowserContextID: t.context})
	if err == nil {
		err = t.attach(ctx, opened.TargetID)
	}
	if err == nil && t.app {
		// A full browser would save what a test downloads among the user's own files.
		_, err = call(ctx, t.browser, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
			Behavior: browser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: t.context,
		})
	}
	if err != nil {
		t.dispose()
		return nil, err
	}
	return t, nil
}

func (t *chromiumTab) attach(ctx context.Context, id target.ID) error {
	attached, err := call(ctx, t.browser, target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	if err != nil {
		return err
	}
	t.frame = cdp.FrameID(id)
	t.tree.top = string(id)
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
func (t *chromiumTab) receive(message *cdproto.Message) {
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

func (t *chromiumTab) signalNavigation(message *cdproto.Message) {
	switch string(message.Method) {
	case page.FrameNavigated.Method:
		var event page.EventFrameNavigated
		if decode(message.Params, &event) == nil && event.Frame.ID == t.frame {
			t.inbox.put(signal{kind: navigated, text: event.Frame.URL, loader: string(event.Frame.LoaderID)})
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

func (t *chromiumTab) Navigate(ctx context.Context, url string) error {
	// With the usual transition, the same URL counts as a reload, which pages can tell.
	result, err := call(ctx, t.page, page.Navigate, page.NavigateParams{URL: url, TransitionType: page.TransitionTypeAutoToplevel})
	if err != nil {
		return err
	}
	if result.ErrorText != "" {
		return fmt.Errorf("opening the test page: %s", result.ErrorText)
	}
	return t.inbox.skipTo(ctx, string(result.LoaderID), t.lost)
}

func (t *chromiumTab) WaitsForLastDocument() bool { return true }

func (t *chromiumTab) CatchUp(ctx context.Context) error {
	return t.page.Call(ctx, runtime.CommandEvaluate, runtime.EvaluateParams{Expression: "0"}, new(cdp.Empty))
}

func (t *chromiumTab) Evaluate(ctx context.Context, script string) error {
	return t.page.post(ctx, runtime.CommandEvaluate, runtime.EvaluateParams{Expression: script})
}

func (t *chromiumTab) Forget(ctx context.Context, origin string) error {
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

func (t *chromiumTab) Screenshot(ctx context.Context) ([]byte, error) {
	result, err := call(ctx, t.page, page.CaptureScreenshot, page.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
	return result.Data, err
}

func (t *chromiumTab) altered() bool { return t.emulated.spoiled() }

func (t *chromiumTab) visit(ctx context.Context, url string) error {
	result, err := call(ctx, t.page, page.Navigate, page.NavigateParams{URL: url})
	switch {
	case result.IsDownload:
		return errDownload
	case result.ErrorText != "":
		return errors.New(result.ErrorText)
	}
	return err
}

func (t *chromiumTab) reload(ctx context.Context) error {
	_, err := call(ctx, t.page, page.Reload, page.ReloadParams{})
	return err
}

func (t *chromiumTab) back(ctx context.Context) error {
	history, err := call(ctx, t.page, page.GetNavigationHistory, cdp.Empty{})
	if err != nil {
		return err
	}
	earlier := history.Entries[:history.CurrentIndex]
	if len(earlier) == 0 || len(earlier) == 1 && earlier[0].URL == blank {
		return errNoEarlierPage
	}
	_, err = call(ctx, t.page, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: earlier[len(earlier)-1].ID})
	return err
}

func (t *chromiumTab) dispose() {
	t.tree.update(func() {
		if t.page.id != "" {
			t.leave(t.page)
		}
	})
	if t.popup != "" {
		t.browser.drop(target.CommandCloseTarget, target.CloseTargetParams{TargetID: t.popup})
		return
	}
	t.browser.drop(target.CommandDisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: t.context})
}
