package input

import (
	"context"
	"errors"
	"slices"
	"strings"

	"footlight/executor/browser"
)

// Type types text into the element key by key, after what it has unless it has the focus already.
// A line break is the Enter key. With the zero Element, the keys go to whatever has the focus.
func (u *User) Type(ctx context.Context, element browser.Element, text string) error {
	return u.withFocus(ctx, element, needs{Enabled: true, Editable: true}, func() error {
		for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
			if err := u.stroke(ctx, keyTyping(r)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Press presses a key or a chord, such as "Enter" or "Control+A", on the element, or with nil on whatever has the focus.
func (u *User) Press(ctx context.Context, element *browser.Element, chord string) error {
	names := chordKeys(chord)
	var last key
	for _, name := range names {
		var err error
		if last, err = keyNamed(name); err != nil {
			return err
		}
	}
	if element == nil {
		element = new(browser.Element)
	}
	return u.withFocus(ctx, *element, needs{Enabled: true}, func() error {
		return u.holding(ctx, names[:len(names)-1], func() error { return u.stroke(ctx, last) })
	})
}

// KeyDown holds a key until KeyUp. For one that is held, it is a repeat.
func (u *User) KeyDown(ctx context.Context, name string) error {
	return u.sendKey(ctx, name, u.down)
}

// KeyUp releases a key.
func (u *User) KeyUp(ctx context.Context, name string) error {
	return u.sendKey(ctx, name, u.up)
}

func (u *User) sendKey(ctx context.Context, name string, send func(context.Context, key) error) error {
	k, err := keyNamed(name)
	if err != nil {
		return err
	}
	return u.withFocus(ctx, browser.Element{}, needs{}, func() error { return send(ctx, k) })
}

// Fill replaces the element's text at once. The browser has no input for a picker, such as a date's, so
// its value is set, and its events are not trusted.
func (u *User) Fill(ctx context.Context, element browser.Element, text string) error {
	return u.tab.Act(ctx, element.Frame, func() error {
		picked, err := u.focus(ctx, element, needs{Enabled: true, Editable: true}, true)
		switch {
		case err != nil:
			return err
		case picked:
			return u.ask(ctx, element, "setValue", text, nil)
		case text == "":
			return u.bareStroke(ctx, "Delete")
		}
		return u.tab.InsertText(ctx, text)
	})
}

// Clear deletes the element's text.
func (u *User) Clear(ctx context.Context, element browser.Element) error {
	return u.Fill(ctx, element, "")
}

// withFocus sends keys to an element, or for the zero Element to whatever has the focus.
func (u *User) withFocus(ctx context.Context, element browser.Element, n needs, keys func() error) error {
	if element.Frame == nil {
		frames, err := u.tab.Frames(ctx)
		if err != nil {
			return err
		}
		return u.tab.Act(ctx, frames[0], keys)
	}
	return u.tab.Act(ctx, element.Frame, func() error {
		if _, err := u.focus(ctx, element, n, false); err != nil {
			return err
		}
		return keys()
	})
}

func (u *User) focus(ctx context.Context, element browser.Element, n needs, replace bool) (picked bool, err error) {
	if _, err := u.ready(ctx, element, n); err != nil {
		return false, err
	}
	var answer struct{ Picked bool }
	if err := u.ask(ctx, element, "focus", map[string]bool{"replace": replace}, &answer); err != nil {
		return false, err
	}
	return answer.Picked, u.awaitFocus(ctx, element.Frame)
}

// awaitFocus lets the browser learn which process has the focus, since it sends the keys there.
func (u *User) awaitFocus(ctx context.Context, frame *browser.Frame) error {
	frames, err := u.tab.Frames(ctx)
	if err != nil || len(frames) == 1 {
		return err
	}
	return awaitPaint(ctx, frame)
}

func (u *User) modifiers() browser.Modifiers {
	var held browser.Modifiers
	for _, k := range u.held {
		held |= k.modifier
	}
	return held
}

func (u *User) stroke(ctx context.Context, k key) error {
	return errors.Join(u.down(ctx, k), tidy(ctx, func(ctx context.Context) error { return u.up(ctx, k) }))
}

// bareStroke presses a key of the action's own choosing, whose meaning held keys must not change.
func (u *User) bareStroke(ctx context.Context, name string) error {
	k, err := keyNamed(name)
	if err != nil {
		return err
	}
	held := u.held
	u.held = nil
	defer func() { u.held = held }()
	return u.stroke(ctx, k)
}

func (u *User) down(ctx context.Context, k key) error {
	repeat := slices.ContainsFunc(u.held, k.same)
	if !repeat {
		u.held = append(u.held, k)
	}
	event := u.keyEvent(k)
	event.Repeat = repeat
	return u.tab.Key(ctx, event)
}

func (u *User) up(ctx context.Context, k key) error {
	u.held = slices.DeleteFunc(u.held, k.same)
	event := u.keyEvent(k)
	event.Up = true
	return u.tab.Key(ctx, event)
}

func (u *User) keyEvent(k key) browser.KeyEvent {
	modifiers := u.modifiers()
	k = k.under(modifiers)
	return browser.KeyEvent{
		Key: k.value, Code: k.code, KeyCode: k.keyCode, Location: k.location, Text: k.text,
		Modifiers: modifiers, Command: k.command(modifiers),
	}
}
