package input

import (
	"cmp"
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"footlight/executor/browser"
)

// Point is a place in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Box is a rectangle in CSS pixels.
type Box struct{ X, Y, Width, Height float64 }

// needs is what an action asks of its element. testpage/src/input/aim.ts explains the fields that it is sent.
type needs struct {
	Position *Point `json:"position,omitempty"`
	Enabled  bool   `json:"enabled"`
	Editable bool   `json:"editable"`
	Beneath  bool   `json:"beneath"`
	Force    bool   `json:"force"`
	// pointer has the pointer go to the element while it is watched, since being hovered may move it.
	pointer bool
}

// obstacle is why an element is not ready. It is empty for one that is.
type obstacle struct{ Kind, Text string }

// The kinds of obstacle that waiting alone does not remove, and the one that has no place.
const (
	outside   = "outside"
	covered   = "covered"
	unhovered = "unhovered"
	hidden    = "hidden"
)

// sight is how an element appears, in the tab's viewport.
type sight struct {
	Obstacle  obstacle
	Point     Point
	Box       Box
	IntoFrame bool
	Starting  bool
}

// viewport is where a frame lies in its parent.
type viewport struct {
	Origin, Scale Point
	Obstacle      obstacle
}

func (v viewport) point(p Point) Point {
	return Point{v.Origin.X + p.X*v.Scale.X, v.Origin.Y + p.Y*v.Scale.Y}
}

func (v viewport) box(b Box) Box {
	corner := v.point(Point{b.X, b.Y})
	return Box{corner.X, corner.Y, b.Width * v.Scale.X, b.Height * v.Scale.Y}
}

// Locate returns the element's box in the tab's viewport. It neither waits nor scrolls.
func (u *User) Locate(ctx context.Context, element browser.Element) (Box, error) {
	var seen sight
	if err := u.ask(ctx, element, "locate", nil, &seen.Box); err != nil {
		return Box{}, err
	}
	seen, err := u.carryUp(ctx, element.Frame, seen, needs{})
	return seen.Box, err
}

func (u *User) look(ctx context.Context, element browser.Element, n needs) (sight, error) {
	var seen sight
	if err := u.ask(ctx, element, "aim", n, &seen); err != nil {
		return seen, err
	}
	return u.carryUp(ctx, element.Frame, seen, n)
}

// carryUp takes a sight from a frame's viewport to the tab's. Each frame on the way may be covered in its parent.
func (u *User) carryUp(ctx context.Context, frame *browser.Frame, seen sight, n needs) (sight, error) {
	for ; frame.Parent() != nil; frame = frame.Parent() {
		if err := frame.Parent().Install(ctx, u.script()); err != nil {
			return seen, detachedIfGone(err)
		}
		owner, err := frame.Owner(ctx)
		if err != nil {
			return seen, detachedIfGone(err)
		}
		var in viewport
		if err := u.ask(ctx, owner, "enterFrame", map[string]any{"point": seen.Point, "needs": n}, &in); err != nil {
			return seen, err
		}
		seen.Point, seen.Box = in.point(seen.Point), in.box(seen.Box)
		if seen.Obstacle.Kind == "" {
			seen.Obstacle = in.Obstacle
		}
	}
	return seen, nil
}

// ready waits until the element meets the needs, and is in the same place before and after a paint.
func (u *User) ready(ctx context.Context, element browser.Element, n needs) (sight, error) {
	var last sight
	scrolls := 0
	pause := func() error {
		if kind := last.Obstacle.Kind; !n.pointer || kind != "" && kind != unhovered {
			return awaitPaint(ctx, element.Frame)
		}
		// The browser holds a move back until it next paints, so one paint serves both.
		var both errgroup.Group
		both.Go(func() error { return awaitPaint(ctx, element.Frame) })
		both.Go(func() error { return u.moveTo(ctx, last.Point) })
		return both.Wait()
	}
	err := retry(ctx, pause, func() (string, error) {
		seen, err := u.look(ctx, element, n)
		if kind := seen.Obstacle.Kind; err == nil && (kind == outside || kind == covered) {
			if err := u.ask(ctx, element, "reveal", map[string]any{"attempt": scrolls, "position": n.Position}, nil); err != nil {
				return "", err
			}
			scrolls++
			last = sight{}
			seen, err = u.look(ctx, element, n)
		}
		if err != nil {
			return "", err
		}
		if seen.Obstacle.Kind == "" && !seen.Starting && seen == last {
			return "", nil
		}
		last = seen
		return cmp.Or(seen.Obstacle.Text, "keeps moving"), nil
	})
	return last, err
}

// eachPaint is retry with a paint for its pause.
func eachPaint(ctx context.Context, frame *browser.Frame, try func() (lacking string, err error)) error {
	return retry(ctx, func() error { return awaitPaint(ctx, frame) }, try)
}

// retry tries until nothing is lacking. If the context ends first, the error says "the element" and what last was.
func retry(ctx context.Context, pause func() error, try func() (lacking string, err error)) error {
	reason := "is in a page that does not answer"
	for {
		lacking, err := try()
		if err == nil && lacking == "" {
			return nil
		}
		if err == nil {
			reason, err = lacking, pause()
		}
		if err != nil && ctx.Err() != nil {
			return fmt.Errorf("the element %s: %w", reason, context.Cause(ctx))
		} else if err != nil {
			return err
		}
	}
}

// awaitPaint waits for the top frame above one, since the browser does not paint every frame that is out of view.
func awaitPaint(ctx context.Context, frame *browser.Frame) error {
	for frame.Parent() != nil {
		frame = frame.Parent()
	}
	return detachedIfGone(frame.AwaitPaint(ctx))
}
