package input

import (
	"context"

	"footlight/executor/browser"
)

// Step is one move of a hand, made wherever the pointer and the focus are. It has one of Key, Text, Button and To.
type Step struct {
	// Key is a name as for KeyDown. A character stays as it is given, whichever modifiers are held.
	Key string
	// Text is entered at once, with no key.
	Text   string
	Button browser.Button
	// Up releases the key or the button. Nth is a click's place in a series.
	Up  bool
	Nth int
	To  *Point
}

// IsKey reports whether a US keyboard has a key of that name, or one that types that character.
func IsKey(name string) bool {
	k, err := keyNamed(name)
	return err == nil && k.code != ""
}

// Perform makes the steps as one action. What they leave pressed stays so.
func (u *User) Perform(ctx context.Context, steps []Step) error {
	return u.withFocus(ctx, browser.Element{}, needs{}, func() error {
		for _, step := range steps {
			if err := u.perform(ctx, step); err != nil {
				return err
			}
		}
		return nil
	})
}

func (u *User) perform(ctx context.Context, step Step) error {
	switch {
	case step.To != nil:
		return u.moveTo(ctx, *step.To)
	case step.Button != 0 && step.Up:
		return u.release(ctx, step.Button, max(step.Nth, 1))
	case step.Button != 0:
		return u.press(ctx, step.Button, max(step.Nth, 1))
	case step.Key == "":
		return u.tab.InsertText(ctx, step.Text)
	}
	k, err := keyNamed(step.Key)
	if err != nil {
		return err
	}
	k.literal = k.value == step.Key
	if step.Up {
		return u.up(ctx, k)
	}
	return u.down(ctx, k)
}

// Prepare gives a frame the input's script ahead of any action, so that its elements can be given handles.
func (u *User) Prepare(ctx context.Context, frame *browser.Frame) error {
	return frame.Install(ctx, u.script())
}
