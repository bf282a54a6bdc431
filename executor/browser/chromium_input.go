package browser

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
)

func (b Button) first() input.MouseButton {
	switch {
	case b&Left != 0:
		return input.MouseButtonLeft
	case b&Right != 0:
		return input.MouseButtonRight
	case b&Middle != 0:
		return input.MouseButtonMiddle
	}
	return input.MouseButtonNone
}

func (p Pointer) event(kind input.DispatchMouseEventType, button Button) input.DispatchMouseEventParams {
	event := input.DispatchMouseEventParams{Type: kind, X: p.X, Y: p.Y, Button: button.first(), Buttons: int64(p.Held), Modifiers: int64(p.Modifiers)}
	if p.Held != 0 {
		event.Force = 0.5 // what Pointer Events prescribes for a device that senses no pressure
	}
	return event
}

func (t *chromiumTab) dispatch(ctx context.Context, method string, event any) error {
	return t.whileOpen(ctx, func(ctx context.Context) error { return t.page.Call(ctx, method, event, &cdp.Empty{}) })
}

func (t *chromiumTab) MovePointer(ctx context.Context, p Pointer) error {
	return t.dispatch(ctx, input.CommandDispatchMouseEvent, p.event(input.DispatchMouseEventTypeMouseMoved, p.Held))
}

func (t *chromiumTab) Button(ctx context.Context, p Pointer, button Button, count int) error {
	event := p.event(input.DispatchMouseEventTypeMouseReleased, button)
	if p.Held&button != 0 {
		event.Type = input.DispatchMouseEventTypeMousePressed
	}
	event.ClickCount = int64(count)
	return t.dispatch(ctx, input.CommandDispatchMouseEvent, event)
}

func (t *chromiumTab) FinishSeries(context.Context, Button, int, time.Duration) (bool, error) {
	return false, nil
}

func (t *chromiumTab) Wheel(ctx context.Context, p Pointer, deltaX, deltaY float64) error {
	// The generated type leaves out a delta of zero, and the browser wants both.
	return t.dispatch(ctx, input.CommandDispatchMouseEvent, map[string]any{
		"type": input.DispatchMouseEventTypeMouseWheel, "x": p.X, "y": p.Y, "modifiers": p.Modifiers, "deltaX": deltaX, "deltaY": deltaY,
	})
}

func (t *chromiumTab) Key(ctx context.Context, key KeyEvent) error {
	const keypad = 3
	event := input.DispatchKeyEventParams{
		Type: input.DispatchKeyEventTypeKeyUp, Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: int64(key.KeyCode),
		Location: int64(key.Location), IsKeypad: new(key.Location == keypad), Modifiers: int64(key.Modifiers),
	}
	if !key.Up {
		event.Type, event.AutoRepeat = input.DispatchKeyEventTypeRawKeyDown, &key.Repeat
		if key.Text != "" {
			event.Type, event.Text, event.UnmodifiedText = input.DispatchKeyEventTypeKeyDown, key.Text, key.Text
		}
		if key.Command != "" {
			event.Commands = []string{key.Command}
		}
	}
	return t.dispatch(ctx, input.CommandDispatchKeyEvent, event)
}

func (t *chromiumTab) InsertText(ctx context.Context, text string) error {
	return t.dispatch(ctx, input.CommandInsertText, input.InsertTextParams{Text: text})
}

// intercepted is what the page began and the browser handed over, in place of asking the system. The tree's lock guards it.
type intercepted struct {
	drag    *input.DragData
	chooser *page.EventFileChooserOpened
}

func (t *chromiumTab) receiveIntercepted(message *cdproto.Message) {
	on(t.tree, message, input.DragIntercepted, func(e input.EventDragIntercepted) { t.intercepted.drag = e.Data })
	on(t.tree, message, page.FileChooserOpened, func(e page.EventFileChooserOpened) { t.intercepted.chooser = &e })
}

func (t *chromiumTab) CatchFileChooser(ctx context.Context, f *Frame, open func() error) (Element, error) {
	t.tree.update(func() { t.intercepted.chooser = nil })
	if _, err := callIn(ctx, inChromium(f), page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true}); err != nil {
		return Element{}, err
	}
	defer func() { // it fails only for a tab that has gone
		_ = inChromium(f).session.post(t.life, page.CommandSetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{})
	}()
	if err := open(); err != nil {
		return Element{}, err
	}
	var node cdp.BackendNodeID
	var owner *Frame
	if err := t.await(ctx, func() bool {
		if opened := t.intercepted.chooser; opened != nil {
			node, owner = opened.BackendNodeID, t.tree.document(string(opened.FrameID))
		}
		return owner != nil
	}); err != nil {
		return Element{}, noFileChooser(err)
	}
	if node == 0 {
		return Element{}, errors.New("the file chooser belongs to no file input")
	}
	return inChromium(owner).elementOf(ctx, node)
}
