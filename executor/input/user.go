// Package input acts on a page as a user does, with the browser's own, trusted events. An action first waits
// for its element to be visible, still, enabled and uncovered, for as long as its context lasts.
package input

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"footlight/executor/browser"
)

// ErrDetached means that the element left its document before the action took effect. It may be found again.
var ErrDetached = errors.New("the element is no longer in the page")

const scriptName = "input"

// tidyLimit is how long the page gets to take the release of keys and buttons, after an action's context has ended.
const tidyLimit = 2 * time.Second

// User is the mouse and the keyboard of one tab. It does one thing at a time.
type User struct {
	tab     *browser.Tab
	scripts func(name string) string

	pointer Point
	// pointing is set while the pointer is over the page.
	pointing bool
	buttons  browser.Button
	held     []key
}

// NewUser returns the user of a tab. Scripts gives the test page's scripts by name.
func NewUser(tab *browser.Tab, scripts func(name string) string) *User {
	return &User{tab: tab, scripts: scripts}
}

// Reset lets go of all keys and takes the pointer off the page, so that the next document meets neither.
func (u *User) Reset(ctx context.Context) error {
	u.held = nil
	return u.Unhover(ctx)
}

func (u *User) script() browser.Script {
	return browser.Script{Name: scriptName, Source: u.scripts(scriptName)}
}

func (u *User) call(ctx context.Context, frame *browser.Frame, method string, params, result any) error {
	return frame.Call(ctx, u.script(), method, params, result)
}

// ask calls a method on an element.
func (u *User) ask(ctx context.Context, element browser.Element, method string, params, result any) error {
	var answer json.RawMessage
	if err := u.call(ctx, element.Frame, method, map[string]any{"handle": element.Handle, "params": params}, &answer); err != nil {
		return detachedIfGone(err)
	}
	var common *struct{ Refusal string }
	switch err := json.Unmarshal(answer, &common); {
	case err != nil:
		return err
	case common == nil:
		return ErrDetached
	case common.Refusal != "":
		return errors.New("the element " + common.Refusal)
	case result == nil:
		return nil
	}
	return json.Unmarshal(answer, result)
}

func detachedIfGone(err error) error {
	if errors.Is(err, browser.ErrGone) {
		return ErrDetached
	}
	return err
}

// unlessGone is for what follows an action, which may well have removed its element or document.
func unlessGone(err error) error {
	if errors.Is(err, browser.ErrGone) || errors.Is(err, ErrDetached) {
		return nil
	}
	return err
}

// tidy undoes what an action began, even if the action's context has ended.
func tidy(ctx context.Context, undo func(context.Context) error) error {
	if ctx.Err() == nil {
		return undo(ctx)
	}
	ctx, cancel := context.WithTimeoutCause(context.WithoutCancel(ctx), tidyLimit, errors.New("the page stopped answering"))
	defer cancel()
	return undo(ctx)
}
