package browser

import (
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

// Modifiers is a set of held modifier keys.
type Modifiers int64

// The modifiers.
const (
	Alt Modifiers = 1 << iota
	Control
	Meta
	Shift
)

// Button is a mouse button, or a set of them, as in the DOM's MouseEvent.buttons.
type Button int64

// The buttons.
const (
	Left Button = 1 << iota
	Right
	Middle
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

// Pointer is the state of the mouse once an event has happened. Its place is in CSS pixels of the tab's viewport.
type Pointer struct {
	X, Y      float64
	Held      Button
	Modifiers Modifiers
}

func (p Pointer) event(kind input.DispatchMouseEventType, button Button) input.DispatchMouseEventParams {
	event := input.DispatchMouseEventParams{Type: kind, X: p.X, Y: p.Y, Button: button.first(), Buttons: int64(p.Held), Modifiers: int64(p.Modifiers)}
	if p.Held != 0 {
		event.Force = 0.5 // what Pointer Events prescribes for a device that senses no pressure
	}
	return event
}

// dispatch sends an event, and returns when the page has handled it, which it may do by closing.
func (t *Tab) dispatch(ctx context.Context, method string, event any) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.life, cancel)()
	return t.unlessClosed(t.page.Call(ctx, method, event, &cdp.Empty{}))
}

// unlessClosed is for input, whose very purpose may be to close its window. The next call learns of that.
func (t *Tab) unlessClosed(err error) error {
	if t.life.Err() != nil {
		return nil
	}
	return err
}

// MovePointer moves the mouse.
func (t *Tab) MovePointer(ctx context.Context, p Pointer) error {
	return t.dispatch(ctx, input.CommandDispatchMouseEvent, p.event(input.DispatchMouseEventTypeMouseMoved, p.Held))
}

// Button presses the button if the pointer holds it, and else releases it. Count is the click's place in a series.
func (t *Tab) Button(ctx context.Context, p Pointer, button Button, count int) error {
	event := p.event(input.DispatchMouseEventTypeMouseReleased, button)
	if p.Held&button != 0 {
		event.Type = input.DispatchMouseEventTypeMousePressed
	}
	event.ClickCount = int64(count)
	return t.dispatch(ctx, input.CommandDispatchMouseEvent, event)
}

// Wheel turns the wheel by CSS pixels.
func (t *Tab) Wheel(ctx context.Context, p Pointer, deltaX, deltaY float64) error {
	// The generated type leaves out a delta of zero, and the browser wants both.
	return t.dispatch(ctx, input.CommandDispatchMouseEvent, map[string]any{
		"type": input.DispatchMouseEventTypeMouseWheel, "x": p.X, "y": p.Y, "modifiers": p.Modifiers, "deltaX": deltaX, "deltaY": deltaY,
	})
}

// KeyEvent is a key going down or up. Key, Code, KeyCode and Location are as in the DOM's KeyboardEvent.
type KeyEvent struct {
	Key, Code         string
	KeyCode, Location int
	// Text is what the key types, if anything.
	Text       string
	Up, Repeat bool
	Modifiers  Modifiers
	// Command is the editing command that the key stands for, where the browser leaves that to the system.
	Command string
}

// Key sends a key event to whatever has the focus.
func (t *Tab) Key(ctx context.Context, key KeyEvent) error {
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

// InsertText enters text at once in place of the selection, as an input method does.
func (t *Tab) InsertText(ctx context.Context, text string) error {
	return t.dispatch(ctx, input.CommandInsertText, input.InsertTextParams{Text: text})
}

// SetFiles chooses files, by their absolute paths, in a file input.
func (e Element) SetFiles(ctx context.Context, paths []string) error {
	object, err := e.Frame.evaluate(ctx, runtime.EvaluateParams{
		Expression: fmt.Sprintf("%s.elements[%d].deref()", registry, e.Handle-1), UniqueContextID: e.Frame.unique,
	})
	if err != nil {
		return err
	}
	defer e.Frame.release(object)
	_, err = callIn(ctx, e.Frame, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, ObjectID: object.ObjectID})
	return err
}

// intercepted is what the page began and the browser handed over, in place of asking the system. The tree's lock guards it.
type intercepted struct {
	drag    *input.DragData
	chooser *page.EventFileChooserOpened
}

func (t *Tab) receiveIntercepted(message *cdproto.Message) {
	on(t.tree, message, input.DragIntercepted, func(e input.EventDragIntercepted) { t.intercepted.drag = e.Data })
	on(t.tree, message, page.FileChooserOpened, func(e page.EventFileChooserOpened) { t.intercepted.chooser = &e })
}

// CatchFileChooser runs open, and returns the file input of the frame whose dialog that opens. No dialog is shown.
func (t *Tab) CatchFileChooser(ctx context.Context, f *Frame, open func() error) (Element, error) {
	t.tree.update(func() { t.intercepted.chooser = nil })
	if _, err := callIn(ctx, f, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true}); err != nil {
		return Element{}, err
	}
	defer func() { // it fails only for a tab that has gone
		_ = f.session.post(t.life, page.CommandSetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{})
	}()
	if err := open(); err != nil {
		return Element{}, err
	}
	var node cdp.BackendNodeID
	var owner *Frame
	if err := t.await(ctx, func() bool {
		if opened := t.intercepted.chooser; opened != nil {
			node, owner = opened.BackendNodeID, t.tree.document(opened.FrameID)
		}
		return owner != nil
	}); err != nil {
		return Element{}, fmt.Errorf("the click opened no file chooser: %w", err)
	}
	if node == 0 {
		return Element{}, errors.New("the file chooser belongs to no file input")
	}
	return owner.elementOf(ctx, node)
}
