package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"footlight/executor/browser"
)

// ClickOptions' zero value is one click of the left button.
type ClickOptions struct {
	// Button is browser.Left unless it is set.
	Button browser.Button
	// Count is 2 for a double click.
	Count int
	// Position counts from the corner of the element's padding box.
	Position *Point
	// Modifiers names the keys to hold, such as "Shift" or "ControlOrMeta".
	Modifiers []string
	// Force clicks at the element's place even if it is disabled or covered, on whatever is there.
	Force bool
	// Disabled lets the element be disabled.
	Disabled bool
	// Hold is how long the button stays down.
	Hold time.Duration
}

// HoverOptions' fields are as in ClickOptions.
type HoverOptions struct {
	Position  *Point
	Modifiers []string
	Force     bool
}

// Hover puts the pointer on the element, which may be disabled.
func (u *User) Hover(ctx context.Context, element browser.Element, options HoverOptions) error {
	return u.tab.Act(ctx, element.Frame, func() error {
		return u.holding(ctx, options.Modifiers, func() error {
			seen, err := u.ready(ctx, element, needs{Position: options.Position, Force: options.Force, pointer: true})
			if err != nil || element.Frame.Parent() == nil {
				return err
			}
			// The browser picks a frame by what was last painted, which may have been stale at the first move.
			return u.moveTo(ctx, seen.Point)
		})
	})
}

// Unhover takes the pointer off the page.
func (u *User) Unhover(ctx context.Context) error {
	if !u.pointing {
		return nil
	}
	err := u.moveTo(ctx, Point{-1, -1})
	u.pointing = false
	return err
}

// Wheel turns the wheel over the element, by CSS pixels.
func (u *User) Wheel(ctx context.Context, element browser.Element, deltaX, deltaY float64) error {
	if err := u.Hover(ctx, element, HoverOptions{}); err != nil {
		return err
	}
	return u.tab.Act(ctx, element.Frame, func() error {
		if err := u.tab.Wheel(ctx, u.state(), deltaX, deltaY); err != nil {
			return err
		}
		// Another thread scrolls, and the page learns of it when it next paints.
		return unlessGone(errors.Join(awaitPaint(ctx, element.Frame), awaitPaint(ctx, element.Frame)))
	})
}

// Click clicks the element. A click that the page's moving would bring to another element is kept from the
// page, and tried again.
func (u *User) Click(ctx context.Context, element browser.Element, options ClickOptions) error {
	n := needs{Position: options.Position, Force: options.Force, Enabled: !options.Disabled, pointer: true}
	button, count := max(options.Button, browser.Left), max(options.Count, 1)
	return u.tab.Act(ctx, element.Frame, func() error {
		return u.holding(ctx, options.Modifiers, func() error {
			return u.pressOn(ctx, element, n, button, func(g *guard) error {
				if count > 1 {
					if done, err := u.tab.FinishSeries(ctx, button, count, options.Hold); done {
						u.buttons &^= button
						return cmp.Or(err, g.confirmPress(ctx, count))
					}
				}
				for nth := 1; nth < count; nth++ {
					if err := u.finishClick(ctx, element, n, button, nth, options.Hold); err != nil {
						return err
					}
					if err := u.pressAgain(ctx, g, button, nth+1); err != nil {
						return err
					}
				}
				if err := u.finishClick(ctx, element, n, button, count, options.Hold); err != nil {
					return err
				}
				return u.confirmClick(ctx, g, n)
			})
		})
	})
}

// finishClick releases the button on the element, which the press may have moved, as by a message that a
// field shows when it loses the focus.
func (u *User) finishClick(ctx context.Context, element browser.Element, n needs, button browser.Button, nth int, hold time.Duration) error {
	select {
	case <-time.After(hold):
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	seen, err := u.look(ctx, element, needs{Position: n.Position, Force: n.Force})
	if err == nil && seen.Obstacle.Kind == "" && !seen.Box.contains(u.pointer) {
		err = u.moveTo(ctx, seen.Point)
	}
	if err := unlessGone(err); err != nil {
		return err
	}
	return u.release(ctx, button, nth)
}

// confirmClick fails if the element slipped from under the pointer as the button rose. One that the press
// itself removed or covered, as by opening a menu, has had all that a user's click would give it.
func (u *User) confirmClick(ctx context.Context, g *guard, n needs) error {
	report, err := g.pressed(ctx)
	if err != nil || report.Missed == "" {
		return err
	}
	seen, err := u.look(ctx, g.target, needs{Position: n.Position})
	if err != nil || seen.Obstacle.Kind != "" || seen.Box.contains(u.pointer) {
		return unlessGone(err)
	}
	return fmt.Errorf("the element moved while it was pressed, and the click was kept from %s", report.Missed)
}

func (b Box) contains(p Point) bool {
	return p.X >= b.X && p.X < b.X+b.Width && p.Y >= b.Y && p.Y < b.Y+b.Height
}

func (u *User) pressAgain(ctx context.Context, g *guard, button browser.Button, nth int) error {
	if err := u.press(ctx, button, nth); err != nil {
		return err
	}
	return g.confirmPress(ctx, nth)
}

func (g *guard) confirmPress(ctx context.Context, nth int) error {
	report, err := g.pressed(ctx)
	if err == nil && !report.Landed {
		return fmt.Errorf("the element gave way to %s before click %d, which was held back", report.instead(), nth)
	}
	return err
}

// pressOn presses the button on the element once it is ready, and leaves the rest to then, under the same guard.
func (u *User) pressOn(ctx context.Context, element browser.Element, n needs, button browser.Button, then func(*guard) error) error {
	missed := ""
	for {
		seen, err := u.ready(ctx, element, n)
		if err == nil {
			var report report
			if report, err = u.tryPress(ctx, element, n.Force || seen.IntoFrame, button, then); report.Landed {
				return err
			} else if err == nil {
				missed = report.instead()
				continue
			}
		}
		if missed != "" && ctx.Err() != nil {
			return fmt.Errorf("%w (a press would have landed on %s)", err, missed)
		}
		return err
	}
}

func (u *User) tryPress(ctx context.Context, element browser.Element, unguarded bool, button browser.Button, then func(*guard) error) (r report, err error) {
	g := &guard{user: u, target: element}
	defer func() {
		err = errors.Join(err, tidy(ctx, func(ctx context.Context) error {
			return errors.Join(u.release(ctx, button, 1), g.disarm(ctx))
		}))
	}()
	if !unguarded {
		if err := g.arm(ctx); err != nil {
			return r, err
		}
	}
	if err := u.press(ctx, button, 1); err != nil {
		return r, err
	}
	if r, err = g.pressed(ctx); err != nil || !r.Landed {
		return r, err
	}
	return r, then(g)
}

func (u *User) state() browser.Pointer {
	return browser.Pointer{X: u.pointer.X, Y: u.pointer.Y, Held: u.buttons, Modifiers: u.modifiers()}
}

func (u *User) moveTo(ctx context.Context, p Point) error {
	u.pointer, u.pointing = p, true
	return u.tab.MovePointer(ctx, u.state())
}

func (u *User) press(ctx context.Context, button browser.Button, nth int) error {
	u.buttons |= button
	return u.tab.Button(ctx, u.state(), button, nth)
}

func (u *User) release(ctx context.Context, button browser.Button, nth int) error {
	if u.buttons&button == 0 {
		return nil
	}
	u.buttons &^= button
	return u.tab.Button(ctx, u.state(), button, nth)
}

// holding holds keys for an action. One that is held already stays so.
func (u *User) holding(ctx context.Context, names []string, action func() error) error {
	if len(names) == 0 {
		return action()
	}
	k, err := keyNamed(names[0])
	if err != nil {
		return err
	}
	if slices.ContainsFunc(u.held, k.same) {
		return u.holding(ctx, names[1:], action)
	}
	if err = u.down(ctx, k); err == nil {
		err = u.holding(ctx, names[1:], action)
	}
	return errors.Join(err, tidy(ctx, func(ctx context.Context) error { return u.up(ctx, k) }))
}
