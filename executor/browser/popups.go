package browser

import (
	"context"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
)

// watchPopups has the dialogs of popups answered, as a tab's own are. A popup shares its opener's thread, so a
// dialog that waited would stop the test. Each new page is held until it is watched.
func (c *conn) watchPopups(ctx context.Context) error {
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
				c.listen(event.SessionID, nil)
			}
		}
	})
	return session{conn: c}.post(ctx, target.CommandSetAutoAttach, map[string]any{
		"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": []map[string]string{{"type": "page"}},
	})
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
