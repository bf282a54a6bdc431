package browser

import (
	"context"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
)

// popupInterval is the time between two looks for a popup.
const popupInterval = 20 * time.Millisecond

func (t *chromiumTab) Popup(ctx context.Context) (*Tab, error) {
	for {
		all, err := call(ctx, t.browser, target.GetTargets, target.GetTargetsParams{})
		if err != nil {
			return nil, err
		}
		for _, info := range all.TargetInfos {
			if info.OpenerID == target.ID(t.frame) && info.URL != "" && t.claim(info.TargetID) {
				return t.attachPopup(ctx, info)
			}
		}
		select {
		case <-time.After(popupInterval):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func (t *chromiumTab) claim(popup target.ID) bool {
	_, given := t.given.LoadOrStore(popup, true)
	return !given
}

func (t *chromiumTab) attachPopup(ctx context.Context, info *target.Info) (*Tab, error) {
	driver := &chromiumTab{tabState: newTabState(ctx, t.options, true, t.lost), browser: t.browser, popup: info.TargetID}
	popup := &Tab{driver, driver.tabState}
	if err := driver.joinLate(ctx, info.URL); err != nil {
		popup.Close()
		return nil, err
	}
	return popup, nil
}

// joinLate attaches to a popup, which may have its first page already, or still be waiting for it.
func (t *chromiumTab) joinLate(ctx context.Context, url string) error {
	if err := t.attach(ctx, t.popup); err != nil {
		return err
	}
	known, err := call(ctx, t.page, page.GetFrameTree, cdp.Empty{})
	if err != nil {
		return err
	}
	t.tree.update(func() { t.tree.learn(known.FrameTree) })
	if shown := known.FrameTree.Frame.URL; isEmptyDocument(url) || !isEmptyDocument(shown) {
		return t.Evaluate(ctx, t.options.Prelude)
	}
	return t.await(ctx, func() bool { return !isEmptyDocument(t.tree.places[t.tree.top].url) })
}

// isEmptyDocument knows the browser's spellings of the address that a new window starts with.
func isEmptyDocument(url string) bool {
	return url == "" || url == ":" || url == blank
}

// followPages takes the browser's word of each page that it holds, and of each that has gone.
func (c *conn) followPages(ctx context.Context) {
	c.listen("", func(message *cdproto.Message) {
		switch string(message.Method) {
		case target.AttachedToTarget.Method:
			var event target.EventAttachedToTarget
			if decode(message.Params, &event) == nil && event.WaitingForDebugger {
				go session{conn: c, id: event.SessionID}.release(context.WithoutCancel(ctx), event.TargetInfo.OpenerID != "")
			}
		case target.DetachedFromTarget.Method:
			var event target.EventDetachedFromTarget
			if decode(message.Params, &event) == nil {
				c.detach(event.SessionID)
			}
		}
	})
}

// watchPopups has the dialogs of popups answered, as a tab's own are. A popup shares its opener's thread, so a
// dialog that waited would stop the test. Each new page is held until it is watched.
func (c *conn) watchPopups(ctx context.Context) error {
	return session{conn: c}.post(ctx, target.CommandSetAutoAttach, map[string]any{
		"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": []map[string]string{{"type": "page"}},
	})
}

// detach tells a session's listener that its page has gone. When the user closes a window, the session itself says nothing.
func (c *conn) detach(id target.SessionID) {
	c.mu.Lock()
	listener := c.listeners[id]
	c.mu.Unlock()
	c.listen(id, nil)
	if listener != nil {
		listener(&cdproto.Message{SessionID: id, Method: cdproto.MethodType(inspector.Detached.Method)})
	}
}

// release lets a held page go on. Its commands fail only once the browser is lost.
func (s session) release(ctx context.Context, isPopup bool) {
	if isPopup {
		s.conn.listen(s.id, func(message *cdproto.Message) {
			if string(message.Method) == page.JavascriptDialogOpening.Method {
				s.acceptDialog()
			}
		})
		_ = s.post(ctx, page.CommandEnable, page.EnableParams{})
	}
	_ = s.post(ctx, runtime.CommandRunIfWaitingForDebugger, cdp.Empty{})
}

func (s session) acceptDialog() {
	s.drop(page.CommandHandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
}
