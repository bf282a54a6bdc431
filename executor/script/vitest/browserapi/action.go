package browserapi

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"footlight/executor"
	"footlight/executor/browser"
	"footlight/executor/host"
	"footlight/executor/input"
)

type action struct {
	Verb string
	// Timeout and Delay are in milliseconds. A Timeout of zero is none.
	Timeout, Delay float64
	// An element is given by its handle, after those of the frames that it is in.
	Element, Target []int
	input.ClickOptions
	TargetPosition *input.Point
	Delta          input.Point
	Text           string
	Steps          []input.Step
	Files          []location
}

// outcome is why an action did not take place, where the page can go on from that.
type outcome struct {
	Detached bool `json:"detached"`
	// Late is what was still in the way when the time was up.
	Late string `json:"late"`
}

var errLate = errors.New("the time was up")

func (s *Service) act(ctx context.Context, attempt *executor.Attempt, a action) (outcome, error) {
	if a.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, milliseconds(a.Timeout), errLate)
		defer cancel()
	}
	done, err := s.awaitTurn(ctx, attempt)
	if err == nil {
		defer done()
		err = a.do(ctx, attempt)
	}
	switch {
	case err != nil && errors.Is(context.Cause(ctx), errLate):
		return outcome{Late: strings.ReplaceAll(err.Error(), ": "+errLate.Error(), "")}, nil
	case errors.Is(err, input.ErrDetached):
		return outcome{Detached: true}, nil
	}
	return outcome{}, err
}

func (a action) do(ctx context.Context, attempt *executor.Attempt) error {
	user, tab := attempt.Page.User(), attempt.Page.Tab()
	if a.Verb == "steps" {
		return user.Perform(ctx, typable(a.Steps))
	}
	element, err := find(ctx, tab, a.Element)
	if err != nil {
		return err
	}
	switch a.Verb {
	case "click":
		// The page has waited for the element to be enabled, by Playwright's rule.
		a.Hold, a.Disabled = milliseconds(a.Delay), true
		return user.Click(ctx, element, a.ClickOptions)
	case "hover":
		return user.Hover(ctx, element, input.HoverOptions{Position: a.Position, Modifiers: a.Modifiers, Force: a.Force})
	case "fill":
		return user.Fill(ctx, element, a.Text)
	case "wheel":
		return user.Wheel(ctx, element, a.Delta.X, a.Delta.Y)
	case "drag":
		target, err := find(ctx, tab, a.Target)
		if err != nil {
			return err
		}
		return user.Drag(ctx, element, target, input.DragOptions{From: a.Position, To: a.TargetPosition})
	case "upload":
		paths := make([]string, len(a.Files))
		for i, file := range a.Files {
			if paths[i], err = file.allowed(attempt, host.Read); err != nil {
				return err
			}
			if _, err := os.Stat(paths[i]); err != nil {
				return fmt.Errorf("choosing a file to upload: %w", err)
			}
		}
		return tab.Act(ctx, element.Frame, func() error { return element.SetFiles(ctx, paths) })
	}
	return fmt.Errorf("the page asked for the unknown action %q", a.Verb)
}

// typable turns the press of a key that the keyboard lacks, or of a tab character, into its text, as Vitest does.
func typable(steps []input.Step) (possible []input.Step) {
	for _, step := range steps {
		switch {
		case step.Key == "" || step.Key != "\t" && input.IsKey(step.Key):
			possible = append(possible, step)
		case !step.Up:
			possible = append(possible, input.Step{Text: step.Key})
		}
	}
	return possible
}

func find(ctx context.Context, tab *browser.Tab, handles []int) (browser.Element, error) {
	frames, err := tab.Frames(ctx)
	if err != nil {
		return browser.Element{}, err
	}
	element := browser.Element{Frame: frames[0]}
	for depth, handle := range handles {
		if depth > 0 {
			if element.Frame = frameIn(ctx, element, frames); element.Frame == nil {
				return element, input.ErrDetached
			}
		}
		element.Handle = handle
	}
	return element, nil
}

func frameIn(ctx context.Context, owner browser.Element, frames []*browser.Frame) *browser.Frame {
	for _, frame := range frames {
		if frame.Parent() == owner.Frame {
			if its, err := frame.Owner(ctx); err == nil && its == owner {
				return frame
			}
		}
	}
	return nil
}

// prepareFrames lets the page take handles of the elements in its frames.
func prepareFrames(ctx context.Context, page *executor.Page) error {
	frames, err := page.Tab().Frames(ctx)
	for _, frame := range frames {
		if failed := page.User().Prepare(ctx, frame); !errors.Is(failed, browser.ErrGone) {
			err = errors.Join(err, failed)
		}
	}
	return err
}

func milliseconds(count float64) time.Duration {
	const longest = 1 << 31
	return time.Duration(min(count, longest) * float64(time.Millisecond))
}
