package browser

import (
	"context"
	"errors"
	"slices"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
)

// followRemoteFrames has the browser attach a session's frames in other processes. It has told of those that
// exist when this returns, and holds each new one until it is joined.
func followRemoteFrames(ctx context.Context, s session) error {
	return s.Call(ctx, target.CommandSetAutoAttach, map[string]any{
		"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": []map[string]string{{"type": "iframe"}},
	}, &cdp.Empty{})
}

// receiveFromAny takes the events that the tab's own session and those of its remote frames have in common.
func (t *chromiumTab) receiveFromAny(from session, message *cdproto.Message) {
	t.tree.receive(from, message)
	t.receiveIntercepted(message)
	on(t.tree, message, target.AttachedToTarget, func(e target.EventAttachedToTarget) {
		remote := session{conn: from.conn, id: e.SessionID}
		ctx, cancel := context.WithCancel(t.life)
		t.remote = append(t.remote, remoteSession{session: remote, parent: from, end: cancel})
		t.tree.joining++
		from.conn.listen(remote.id, func(message *cdproto.Message) { t.receiveFromAny(remote, message) })
		go t.join(ctx, remote)
	})
	on(t.tree, message, target.DetachedFromTarget, func(e target.EventDetachedFromTarget) {
		t.leave(session{conn: from.conn, id: e.SessionID})
	})
	switch string(message.Method) {
	case runtime.BindingCalled.Method:
		var event runtime.EventBindingCalled
		if decode(message.Params, &event) == nil {
			t.inbox.put(signal{kind: posted, text: event.Payload, frame: t.tree.sender(from, event.ExecutionContextID)})
		}
	case page.JavascriptDialogOpening.Method:
		from.acceptDialog()
	}
}

// remoteSession is the session of a frame that runs in another process than its parent.
type remoteSession struct {
	session
	parent session
	end    context.CancelFunc
}

// join prepares a remote frame as its tab was prepared. Its commands fail only if the frame has gone again.
func (t *chromiumTab) join(ctx context.Context, remote session) {
	options := TabOptions{}
	if t.app {
		options = t.options
	}
	_ = errors.Join(
		prepare(ctx, remote, options),
		followRequests(ctx, remote),
		followRemoteFrames(ctx, remote),
		remote.post(ctx, runtime.CommandRunIfWaitingForDebugger, cdp.Empty{}),
	)
	known, err := call(ctx, remote, page.GetFrameTree, cdp.Empty{})
	t.tree.update(func() {
		t.tree.joining--
		if err == nil {
			t.tree.learn(known.FrameTree)
		}
	})
}

// leave forgets a session, with its documents and the sessions within it.
func (t *chromiumTab) leave(left session) {
	left.conn.listen(left.id, nil)
	t.tree.remove(func(f *Frame) bool { return inChromium(f).session == left })
	for _, remote := range slices.Clone(t.remote) {
		switch left {
		case remote.session:
			remote.end()
		case remote.parent:
			t.leave(remote.session)
		}
	}
	t.remote = slices.DeleteFunc(t.remote, func(remote remoteSession) bool { return remote.session == left })
}

func (t *chromiumTab) follow(ctx context.Context) error {
	if t.following.Load() {
		return nil
	}
	err := errors.Join(followRequests(ctx, t.page), followRemoteFrames(ctx, t.page))
	t.following.Store(err == nil)
	return err
}
