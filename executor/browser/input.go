package browser

import (
	"context"
	"fmt"
	"time"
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

// Pointer is the state of the mouse once an event has happened. Its place is in CSS pixels of the tab's viewport.
type Pointer struct {
	X, Y      float64
	Held      Button
	Modifiers Modifiers
}

// unlessClosed is for input, whose very purpose may be to close its window. The next call learns of that.
func (t *tabState) unlessClosed(err error) error {
	if t.life.Err() != nil {
		return nil
	}
	return err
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

// whileOpen sends input, and returns when the page has handled it, which it may do by closing.
func (t *tabState) whileOpen(ctx context.Context, send func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.life, cancel)()
	return t.unlessClosed(send(ctx))
}

// inputDriver is a tab's mouse and keyboard.
type inputDriver interface {
	// MovePointer moves the mouse. A negative place is off the page.
	MovePointer(ctx context.Context, p Pointer) error
	// Button presses the button if the pointer holds it, and else releases it. Count is the click's place in a series.
	Button(ctx context.Context, p Pointer, button Button, count int) error
	// FinishSeries makes the rest of count clicks, whose first press is held, if the browser needs them all at once.
	FinishSeries(ctx context.Context, button Button, count int, hold time.Duration) (done bool, err error)
	// Wheel turns the wheel by CSS pixels.
	Wheel(ctx context.Context, p Pointer, deltaX, deltaY float64) error
	// Key sends a key event to whatever has the focus.
	Key(ctx context.Context, key KeyEvent) error
	// InsertText enters text at once in place of the selection, as an input method does.
	InsertText(ctx context.Context, text string) error
	// CatchFileChooser runs open, and returns the file input of the frame whose dialog that opens. No dialog is shown.
	CatchFileChooser(ctx context.Context, f *Frame, open func() error) (Element, error)
	// CatchDrag runs move, which moves the pointer with its button held, and says if the page began a drag and drop.
	// If so, it returns that drag, which the system's own pointer would otherwise take over.
	CatchDrag(ctx context.Context, move func() (began bool, err error)) (*Drag, error)
}

// SetFiles chooses files, by their absolute paths, in a file input.
func (e Element) SetFiles(ctx context.Context, paths []string) error {
	return e.Frame.driver.setFiles(ctx, fmt.Sprintf("%s.elements[%d].deref()", registry, e.Handle-1), paths)
}

func noFileChooser(cause error) error {
	return fmt.Errorf("the click opened no file chooser: %w", cause)
}
