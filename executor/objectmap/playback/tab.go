package playback

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"footlight/executor"
	"footlight/executor/browser"
	"footlight/executor/input"
	"footlight/executor/objectmap/view"
	"footlight/testpage"
)

const (
	applicationScript = "application"
	defaultTimeout    = 5 * time.Second
	// leastLoad allows for a development server that builds at the first request.
	leastLoad   = 30 * time.Second
	longestSide = 10_000
)

// tab is an application, or the test's own page.
type tab struct {
	*browser.Tab
	view    *view.View
	user    *input.User
	timeout time.Duration
	lasting bool
	// stopListening passes on what is left of an application's output.
	stopListening func()
}

func newTab(page *executor.Page, shown *browser.Tab, user *input.User) *tab {
	return &tab{Tab: shown, view: view.New(shown, page.Script), user: user, timeout: defaultTimeout}
}

// listen passes the console's text to output, until the tab closes.
func (t *tab) listen(ctx context.Context, output func(text string)) {
	drain := func(ctx context.Context) {
		for post, err := t.Next(ctx); err == nil; post, err = t.Next(ctx) {
			output(post.Payload)
		}
	}
	ctx = context.WithoutCancel(ctx)
	listening, cancel := context.WithCancel(ctx)
	var listener sync.WaitGroup
	listener.Go(func() { drain(listening) })
	t.stopListening = func() {
		cancel()
		listener.Wait()
		// Past its deadline, a tab still gives what it had by then.
		past, cancel := context.WithDeadline(ctx, time.Now())
		defer cancel()
		drain(past)
	}
}

func (t *tab) close() {
	t.stopListening()
	t.Close()
}

func (c *call) script() browser.Script {
	return browser.Script{Name: applicationScript, Source: c.from.Attempt.Page.Script(applicationScript)}
}

func (c *call) open(ctx context.Context) error {
	address, err := c.address()
	if err != nil {
		return err
	}
	size := c.Options.Viewport
	if size != nil && (min(size.Width, size.Height) < 1 || max(size.Width, size.Height) > longestSide) {
		return fmt.Errorf("a viewport has a width and a height, from 1 to %d", longestSide)
	}
	return c.travel(ctx, func(ctx context.Context) error {
		opened, err := c.from.Attempt.Page.NewAppTab(ctx, browser.AppOptions{Binding: testpage.Binding, Prelude: c.script().Source})
		if err != nil {
			return err
		}
		c.adopt(ctx, opened, c.timeout)
		if size != nil {
			if err := opened.SetViewport(ctx, size.Width, size.Height); err != nil {
				return err
			}
		}
		return opened.Visit(ctx, address)
	})
}

func (c *call) popup(ctx context.Context) error {
	waiting, cancel := context.WithTimeoutCause(ctx, c.timeout, fmt.Errorf("the page opened no window within %s", c.timeout))
	defer cancel()
	opened, err := c.tab.Popup(waiting)
	if err != nil {
		return err
	}
	c.adopt(ctx, opened, c.tab.timeout)
	return c.travel(ctx, opened.AwaitLoad)
}

// adopt gives an application's tab the call's number.
func (c *call) adopt(ctx context.Context, opened *browser.Tab, timeout time.Duration) {
	page := c.from.Attempt.Page
	t := newTab(page, opened, input.NewUser(opened, page.Script))
	t.timeout, t.lasting = timeout, c.Lasting
	t.listen(ctx, c.session.output)
	c.session.addTab(c.Tab, t)
}

func (c *call) goTo(ctx context.Context) error {
	address, err := c.address()
	if err != nil {
		return err
	}
	return c.travel(ctx, func(ctx context.Context) error { return c.tab.Visit(ctx, address) })
}

// travel limits a navigation.
func (c *call) travel(ctx context.Context, navigate func(context.Context) error) error {
	limit := max(c.timeout, leastLoad)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it did not load within %s", limit))
	defer cancel()
	err := navigate(ctx)
	if err != nil && c.from.Attempt.Job.Offline && strings.Contains(err.Error(), "ERR_NAME_NOT_RESOLVED") {
		return fmt.Errorf("%w, since this run is offline", err)
	}
	return err
}

// heading gives the "url" or the "title" of the settled page.
func (c *call) heading(ctx context.Context) (string, error) {
	ctx, cancel := c.limit(ctx)
	defer cancel()
	for {
		if _, err := c.settle(ctx); err != nil {
			return "", err
		}
		var text string
		frames, err := c.tab.Frames(ctx)
		if err == nil {
			err = frames[0].Call(ctx, c.script(), c.Op, nil, &text)
		}
		if !errors.Is(err, browser.ErrGone) {
			return text, err
		}
	}
}
