package input

import (
	"cmp"
	"context"
	"errors"

	"footlight/executor/browser"
)

// guard has every frame keep from its page a click that would land on another element than the target.
// Until it is armed, it takes each press to have landed.
type guard struct {
	user   *User
	target browser.Element
	armed  []*browser.Frame
}

// report is what became of a press.
type report struct {
	Landed bool
	Missed string
}

func (r report) instead() string { return cmp.Or(r.Missed, "something outside its document") }

func (g *guard) arm(ctx context.Context) error {
	frames, err := g.user.tab.Frames(ctx)
	if err != nil {
		return err
	}
	for _, frame := range frames {
		handle := 0
		if frame == g.target.Frame {
			handle = g.target.Handle
		}
		g.armed = append(g.armed, frame)
		if err := unlessGone(g.user.call(ctx, frame, "arm", handle, nil)); err != nil {
			return err
		}
	}
	if g.target.Frame.Gone() {
		return ErrDetached
	}
	return nil
}

func (g *guard) pressed(ctx context.Context) (report, error) {
	var r report
	if g.armed == nil {
		return report{Landed: true}, nil
	}
	err := g.user.call(ctx, g.target.Frame, "pressed", nil, &r)
	if errors.Is(err, browser.ErrGone) {
		// The press itself may have led away, and must then not be made again.
		return report{Landed: true}, nil
	}
	return r, err
}

func (g *guard) disarm(ctx context.Context) error {
	var err error
	for _, frame := range g.armed {
		err = errors.Join(err, unlessGone(g.user.call(ctx, frame, "disarm", nil, nil)))
	}
	return err
}
