package playback

import (
	"context"
	"fmt"
	"reflect"

	"footlight/executor/browser"
	"footlight/executor/objectmap/recognition"
	"footlight/executor/objectmap/view"
)

// read gives what an object has once the page has settled. Settling overlooks tickers, and the object may be one,
// so on a page that has any, an answer counts only when it comes twice. It overlooks slow requests too, which get the whole timeout.
func (c *call) read(ctx context.Context) (value any, err error) {
	ctx, cancel := c.limit(ctx)
	defer cancel()
	err = c.use(ctx, func(browser.Element) error {
		for before := any(nil); ; before = value {
			wasLast := before != nil && c.overdue()
			ticking, err := c.settle(ctx)
			if err == nil {
				value, err = c.readNow(ctx)
			}
			steady := !ticking || reflect.DeepEqual(value, before)
			if err != nil || steady && (wasLast || !c.awaitsAnswer()) {
				return err
			}
			if wasLast {
				return fmt.Errorf("it was still changing after %s", c.timeout)
			}
		}
	})
	return value, err
}

func (c *call) readNow(ctx context.Context) (any, error) {
	element, err := c.find(ctx, c.Steps)
	if err != nil {
		return nil, err
	}
	switch c.Op {
	case "data":
		return c.tab.view.Data(ctx, element)
	case "children":
		children, err := c.tab.view.Children(ctx, element)
		return len(children), err
	default:
		return c.steadyProperties(ctx, element)
	}
}

// steadyProperties leaves out those that change with the window or with other parts of the page.
func (c *call) steadyProperties(ctx context.Context, element browser.Element) (recognition.Properties, error) {
	p, err := c.tab.view.Describe(ctx, element)
	if err != nil {
		return p, err
	}
	if p.Tag == "" {
		return p, view.ErrHidden
	}
	p.Box, p.Path, p.Neighbours, p.Ancestors = recognition.Box{}, "", "", nil
	return cleaned(c.session, p), nil
}
