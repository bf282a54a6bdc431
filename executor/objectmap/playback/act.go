package playback

import (
	"context"
	"fmt"
	"time"

	"footlight/executor/browser"
	"footlight/executor/input"
)

// act performs an action. Its wait for the object to be ready begins when the object is found.
func (c *call) act(ctx context.Context) error {
	if err := c.prepare(); err != nil {
		return err
	}
	limited := func(perform func(context.Context) error) error {
		limit := c.timeout + time.Duration(len(c.Text))*keyTime
		ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("gave up after %s", limit))
		defer cancel()
		return perform(ctx)
	}
	if len(c.Steps) == 0 {
		return limited(func(ctx context.Context) error { return c.tab.user.Press(ctx, nil, c.Text) })
	}
	return c.use(ctx, func(element browser.Element) error {
		if c.Op != "dragTo" {
			return limited(func(ctx context.Context) error { return c.actOn(ctx, element) })
		}
		target, err := c.find(ctx, c.Target)
		if err != nil {
			return err
		}
		return limited(func(ctx context.Context) error { return c.drag(ctx, element, target) })
	})
}

// prepare puts a secret's text and the files' paths in the place of their names.
func (c *call) prepare() (err error) {
	if c.Secret != nil {
		c.Text, err = c.session.secrets.reveal(*c.Secret)
		c.from.Attempt.Conceal(c.session.secrets.hide)
	}
	for i := 0; c.Op == "upload" && i < len(c.Texts) && err == nil; i++ {
		c.Texts[i], _, err = c.file(c.Texts[i], "")
	}
	return err
}

func (c *call) actOn(ctx context.Context, element browser.Element) error {
	user := c.tab.user
	switch c.Op {
	case "type":
		return user.Type(ctx, element, c.Text)
	case "fill":
		return user.Fill(ctx, element, c.Text)
	case "press":
		return user.Press(ctx, &element, c.Text)
	case "select":
		return user.Select(ctx, element, c.Texts...)
	case "check", "uncheck":
		return user.Check(ctx, element, c.Op == "check")
	case "upload":
		return user.Upload(ctx, element, c.Texts...)
	}
	position, err := c.position(ctx, c.Options.Position, c.Steps, element)
	if err != nil {
		return err
	}
	click := input.ClickOptions{Position: position, Modifiers: c.Options.Modifiers}
	switch c.Op {
	case "hover":
		return user.Hover(ctx, element, input.HoverOptions{Position: position, Modifiers: c.Options.Modifiers})
	case "doubleClick":
		click.Count = 2
	case "rightClick":
		click.Button = browser.Right
	case "click":
	default:
		return fmt.Errorf("the page asked for the unknown action %q", c.Op)
	}
	return user.Click(ctx, element, click)
}

func (c *call) drag(ctx context.Context, source, target browser.Element) error {
	from, err := c.position(ctx, c.Options.From, c.Steps, source)
	if err != nil {
		return err
	}
	to, err := c.position(ctx, c.Options.To, c.Target, target)
	if err != nil {
		return err
	}
	return c.tab.user.Drag(ctx, source, target, input.DragOptions{From: from, To: to})
}

// position gives where in an element the pointer acts: for one that was found at a point, there.
func (c *call) position(ctx context.Context, given *input.Point, steps []step, element browser.Element) (*input.Point, error) {
	at := steps[len(steps)-1].At
	if given != nil || at == nil {
		return given, nil
	}
	var border input.Point
	box, err := c.tab.user.Locate(ctx, element)
	if err == nil {
		err = element.Frame.Call(ctx, c.script(), "border", element.Handle, &border)
	}
	return &input.Point{X: at.X - box.X - border.X, Y: at.Y - box.Y - border.Y}, err
}
