package input

import (
	"context"
	"errors"
	"math"

	"footlight/executor/browser"
)

const (
	// startDistance is past the few pixels that browsers and libraries allow a click to slip by.
	startDistance = 12
	// dragSteps is how many moves make up each leg of a drag. Many pages act only from the second.
	dragSteps = 4
)

// DragOptions has the points to take and to drop at, each as ClickOptions' Position.
type DragOptions struct{ From, To *Point }

// Drag drags one element onto another, whether the page uses HTML's drag and drop or follows the pointer.
func (u *User) Drag(ctx context.Context, source, target browser.Element, options DragOptions) error {
	// What is dragged will hide any cover, so look now, unless the target shows only during a drag.
	goal, err := u.look(ctx, target, needs{Position: options.To})
	if err == nil && goal.Obstacle.Kind != hidden {
		goal, err = u.ready(ctx, target, needs{Position: options.To})
	}
	if err != nil {
		return err
	}
	return u.tab.Act(ctx, source.Frame, func() error {
		return u.pressOn(ctx, source, needs{Position: options.From, Enabled: true, pointer: true}, browser.Left, func(g *guard) error {
			native, err := u.startDrag(ctx, source.Frame, goal.Point)
			if err != nil {
				return err
			}
			if err = u.carry(ctx, native, target, options.To); errors.Is(err, ErrDetached) {
				// The page has seen half a drag, so to find the elements again would not make it right.
				err = errors.New("the element to drop on left the page during the drag")
			}
			if native == nil {
				return err
			}
			u.buttons &^= browser.Left // its end stands for the release
			if err != nil {
				return errors.Join(err, tidy(ctx, func(ctx context.Context) error { return native.Cancel(ctx, u.state()) }))
			}
			return native.Drop(ctx, u.state())
		})
	})
}

// startDrag moves a little way towards the goal. It returns the drag and drop that this began, if any.
func (u *User) startDrag(ctx context.Context, frame *browser.Frame, goal Point) (*browser.Drag, error) {
	from := u.pointer
	sin, cos := math.Sincos(math.Atan2(goal.Y-from.Y, goal.X-from.X))
	return u.tab.CatchDrag(ctx, func() (began bool, err error) {
		for step := 1; step <= dragSteps && !began && err == nil; step++ {
			if err = u.moveTo(ctx, between(from, Point{from.X + startDistance*cos, from.Y + startDistance*sin}, step)); err == nil {
				err = u.call(ctx, frame, "dragBegan", nil, &began)
			}
		}
		return began, err
	})
}

// carry takes what is being dragged to the target.
func (u *User) carry(ctx context.Context, native *browser.Drag, target browser.Element, position *Point) error {
	goal, err := u.ready(ctx, target, needs{Position: position, Beneath: true})
	if err != nil {
		return err
	}
	move := u.moveTo
	if native != nil {
		move = func(ctx context.Context, p Point) error {
			u.pointer = p
			return native.Over(ctx, u.state())
		}
	}
	from := u.pointer
	for step := 1; step <= dragSteps; step++ {
		if err := move(ctx, between(from, goal.Point, step)); err != nil {
			return err
		}
	}
	// A page may take a frame to notice what the pointer is over, and a drop must follow a move within its target.
	if err := awaitPaint(ctx, target.Frame); err != nil {
		return err
	}
	return move(ctx, goal.Point)
}

func between(from, to Point, step int) Point {
	part := float64(step) / dragSteps
	return Point{from.X + (to.X-from.X)*part, from.Y + (to.Y-from.Y)*part}
}
