package view

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"footlight/executor/browser"
	"footlight/executor/objectmap/recognition"
)

var (
	// ErrHidden is the error for an element that has been hidden or removed since it was found.
	ErrHidden = errors.New("the element is no longer shown")
	// ErrNoParent is the error for the parent of an outermost object.
	ErrNoParent = errors.New("no object encloses it")
	// ErrNothingThere is the error for a point that has no object.
	ErrNothingThere = errors.New("no object is at that point of the viewport")
)

// Describe returns all the properties of an element. Their Tag is empty if it is hidden or gone.
func (v *View) Describe(ctx context.Context, element browser.Element) (recognition.Properties, error) {
	described, err := v.describe(ctx, []browser.Element{element}, false)
	return described[0], err
}

type describeParams struct {
	Handles []int `json:"handles"`
	// AsSurveyed lets the agent use what its last survey read.
	AsSurveyed bool `json:"asSurveyed"`
}

func (v *View) describe(ctx context.Context, elements []browser.Element, asSurveyed bool) ([]recognition.Properties, error) {
	all := make([]recognition.Properties, len(elements))
	return all, inParallel(ctx, byFrame(elements), func(ctx context.Context, _ int, b *batch) error {
		described, err := v.describeBatch(ctx, b, asSurveyed)
		if errors.Is(err, browser.ErrGone) {
			return nil
		}
		for i, properties := range described {
			all[b.places[i]] = properties
		}
		return err
	})
}

func (v *View) describeBatch(ctx context.Context, b *batch, asSurveyed bool) ([]recognition.Properties, error) {
	var described []recognition.Properties
	if err := v.call(ctx, b.frame, "describe", describeParams{b.handles, asSurveyed}, &described); err != nil {
		return nil, err
	}
	if len(described) != len(b.handles) {
		return nil, fmt.Errorf("the page described %d elements of %d", len(described), len(b.handles))
	}
	if b.frame.Parent() == nil {
		return described, nil
	}
	owner, err := v.owner(ctx, b.frame)
	if err != nil {
		return nil, err
	}
	frame, err := v.Describe(ctx, owner)
	if err != nil || frame.Tag == "" {
		return nil, err
	}
	outer := around(frame)
	for i := range described {
		if described[i].Tag != "" {
			described[i].Ancestors = append(described[i].Ancestors, outer...)
		}
	}
	return described, nil
}

// around returns the ancestors that a frame's element gives to all that is in the frame.
func around(frame recognition.Properties) []recognition.Ancestor {
	return append([]recognition.Ancestor{{Role: frame.Role, Name: cmp.Or(frame.Name, frame.TestID, frame.Field, frame.ID)}}, frame.Ancestors...)
}

// Data returns what an element holds, by its kind of control.
func (v *View) Data(ctx context.Context, element browser.Element) (json.RawMessage, error) {
	reply, err := ask[struct{ Data json.RawMessage }](ctx, v, element, "data")
	return reply.Data, err
}

// Parent returns the nearest mappable element around one, which may be its frame's <iframe>.
func (v *View) Parent(ctx context.Context, element browser.Element) (browser.Element, error) {
	reply, err := ask[struct{ Parent *int }](ctx, v, element, "parent")
	switch {
	case err != nil:
		return browser.Element{}, err
	case reply.Parent != nil:
		return browser.Element{Frame: element.Frame, Handle: *reply.Parent}, nil
	case element.Frame.Parent() != nil:
		return v.owner(ctx, element.Frame)
	}
	return browser.Element{}, ErrNoParent
}

// Children returns the nearest mappable elements inside one. Those of an <iframe> are its document's.
func (v *View) Children(ctx context.Context, element browser.Element) ([]browser.Element, error) {
	reply, err := ask[struct {
		Children []int
		IsFrame  bool
	}](ctx, v, element, "children")
	frame := element.Frame
	if err == nil && reply.IsFrame {
		if frame, err = v.frameOf(ctx, element); frame != nil {
			err = v.call(ctx, frame, "outermost", nil, &reply.Children)
		}
	}
	if err != nil {
		return nil, err
	}
	children := make([]browser.Element, len(reply.Children))
	for i, handle := range reply.Children {
		children[i] = browser.Element{Frame: frame, Handle: handle}
	}
	return children, nil
}

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// At returns the object at a point of the tab's viewport.
func (v *View) At(ctx context.Context, x, y float64) (browser.Element, error) {
	frames, err := v.tab.Frames(ctx)
	if err != nil {
		return browser.Element{}, err
	}
	return v.at(ctx, frames[0], point{x, y})
}

func (v *View) at(ctx context.Context, frame *browser.Frame, where point) (browser.Element, error) {
	var hit *struct {
		Handle int
		Inside *point // the same point in the viewport of the frame that was hit
	}
	if err := v.call(ctx, frame, "at", where, &hit); err != nil {
		return browser.Element{}, err
	}
	if hit == nil {
		return browser.Element{}, ErrNothingThere
	}
	element := browser.Element{Frame: frame, Handle: hit.Handle}
	if hit.Inside == nil {
		return element, nil
	}
	inner, err := v.frameOf(ctx, element)
	if inner == nil {
		return element, err
	}
	found, err := v.at(ctx, inner, *hit.Inside)
	if errors.Is(err, ErrNothingThere) {
		return element, nil
	}
	return found, err
}

// owner returns a frame's element, which can have a handle only once its own document has an agent.
func (v *View) owner(ctx context.Context, frame *browser.Frame) (browser.Element, error) {
	if err := v.call(ctx, frame.Parent(), "describe", describeParams{Handles: []int{}}, nil); err != nil {
		return browser.Element{}, err
	}
	return frame.Owner(ctx)
}

// frameOf returns the frame that an element shows, or nil.
func (v *View) frameOf(ctx context.Context, element browser.Element) (*browser.Frame, error) {
	frames, err := v.tab.Frames(ctx)
	if err != nil {
		return nil, err
	}
	for _, frame := range frames {
		if frame.Parent() != element.Frame {
			continue
		}
		owner, err := frame.Owner(ctx)
		if err != nil && !errors.Is(err, browser.ErrGone) {
			return nil, err
		}
		if owner == element {
			return frame, nil
		}
	}
	return nil, nil
}

// ask calls a method that answers null for an element that is not shown.
func ask[Reply any](ctx context.Context, v *View, element browser.Element, method string) (none Reply, err error) {
	var reply *Reply
	switch err := v.call(ctx, element.Frame, method, element.Handle, &reply); {
	case errors.Is(err, browser.ErrGone):
		return none, fmt.Errorf("%w: %w", ErrHidden, err)
	case err != nil:
		return none, err
	case reply == nil:
		return none, ErrHidden
	}
	return *reply, nil
}
