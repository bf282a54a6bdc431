package input

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"footlight/executor/browser"
)

// Select chooses a <select>'s options, each by its label or else its value, and waits for them to be there.
// The events of a drop-down are not trusted on macOS, where keys only open its menu, or if it has one option.
func (u *User) Select(ctx context.Context, element browser.Element, options ...string) error {
	if _, err := u.ready(ctx, element, needs{Enabled: true}); err != nil {
		return err
	}
	var plan struct {
		Lacking, Key string
		Clicks       []struct {
			Handle int
			Toggle bool
		}
	}
	request := map[string]any{"names": append([]string{}, options...), "arrowsStep": runtime.GOOS != "darwin"}
	if err := u.tab.Act(ctx, element.Frame, func() error {
		if err := eachPaint(ctx, element.Frame, func() (string, error) {
			plan.Lacking = ""
			err := u.ask(ctx, element, "planChoice", request, &plan)
			return plan.Lacking, err
		}); err != nil || plan.Key == "" {
			return err
		}
		return errors.Join(u.awaitFocus(ctx, element.Frame), u.bareStroke(ctx, plan.Key), tidy(ctx, func(ctx context.Context) error {
			return unlessGone(u.call(ctx, element.Frame, "finishChoice", nil, nil))
		}))
	}); err != nil {
		return err
	}
	for _, click := range plan.Clicks {
		var how ClickOptions
		if click.Toggle {
			how.Modifiers = []string{"ControlOrMeta"}
		}
		if err := u.Click(ctx, browser.Element{Frame: element.Frame, Handle: click.Handle}, how); err != nil {
			return err
		}
	}
	return nil
}

// Check clicks a checkbox, radio button or switch unless it is as wanted, and waits for it to become so.
func (u *User) Check(ctx context.Context, element browser.Element, checked bool) error {
	var state struct{ Checked, Radio bool }
	if err := u.ask(ctx, element, "checkedState", nil, &state); err != nil || state.Checked == checked {
		return err
	}
	if state.Radio && !checked {
		return errors.New("the element is a radio button, which only checking another unchecks")
	}
	if err := u.Click(ctx, element, ClickOptions{}); err != nil {
		return err
	}
	return unlessGone(eachPaint(ctx, element.Frame, func() (string, error) {
		if err := u.ask(ctx, element, "checkedState", nil, &state); err != nil || state.Checked == checked {
			return "", err
		}
		return "was clicked, but did not change", nil
	}))
}

// Upload chooses files, or with none clears the choice. The element is a file input, which may be hidden, its
// label, an element around it, or a control that opens a file chooser when it is clicked.
func (u *User) Upload(ctx context.Context, element browser.Element, paths ...string) error {
	files := make([]string, len(paths))
	for i, path := range paths {
		var err error
		if files[i], err = filepath.Abs(path); err == nil {
			_, err = os.Stat(path)
		}
		if err != nil {
			return fmt.Errorf("choosing a file to upload: %w", err)
		}
	}
	var found struct {
		Handle   int
		Disabled bool
	}
	if err := eachPaint(ctx, element.Frame, func() (string, error) {
		found.Disabled = false
		if err := u.ask(ctx, element, "fileInput", nil, &found); err != nil || !found.Disabled {
			return "", err
		}
		return "is disabled", nil
	}); err != nil {
		return err
	}
	field := browser.Element{Frame: element.Frame, Handle: found.Handle}
	if found.Handle == 0 {
		var err error
		if field, err = u.tab.CatchFileChooser(ctx, element.Frame, func() error { return u.Click(ctx, element, ClickOptions{}) }); err != nil {
			return err
		}
	}
	return u.tab.Act(ctx, field.Frame, func() error {
		// An input that a script made only to click it is in no document, and so cannot be asked.
		if err := unlessGone(u.ask(ctx, field, "filesAllowed", len(files), nil)); err != nil || len(files) == 0 {
			return err
		}
		return detachedIfGone(field.SetFiles(ctx, files))
	})
}
