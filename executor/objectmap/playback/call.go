package playback

import (
	"context"
	"errors"
	"fmt"
	"time"

	"footlight/executor"
	"footlight/executor/browser"
	"footlight/executor/input"
	"footlight/executor/objectmap/view"
)

const (
	// answerTime is what a page gets, past a call's timeout, for one last look at it.
	answerTime = 10 * time.Second
	// keyTime is what each character adds to the time for typing.
	keyTime = 100 * time.Millisecond
	// longestTimeout is in milliseconds: an hour.
	longestTimeout = 3_600_000
)

var errUnanswered = errors.New("the page stopped answering")

// call is a request under way.
type call struct {
	request
	from    executor.Call
	session *session
	tab     *tab
	began   time.Time
	timeout time.Duration
	// marked is a picture of an ambiguous object's rivals.
	marked []byte
}

func (c *call) perform(ctx context.Context) (any, error) {
	c.began, c.timeout = time.Now(), defaultTimeout
	if c.tab != nil {
		c.timeout = c.tab.timeout
	} else if c.Op != "open" && c.Op != "close" {
		return nil, errClosed
	}
	if given := c.Options.Timeout; given != nil {
		if *given < 1 || *given > longestTimeout {
			return nil, fmt.Errorf("a timeout is from 1 to %d milliseconds, not %v", longestTimeout, *given)
		}
		c.timeout = time.Duration(*given * float64(time.Millisecond))
	}
	switch c.Op {
	case "open":
		return nil, c.open(ctx)
	case "popup":
		return nil, c.popup(ctx)
	case "goto":
		return nil, c.goTo(ctx)
	case "back":
		return nil, c.travel(ctx, c.tab.Back)
	case "reload":
		return nil, c.travel(ctx, c.tab.Reload)
	case "close":
		c.session.closeTabs(func(number int, _ *tab) bool { return number == c.Tab })
		return nil, nil
	case "url", "title":
		return c.heading(ctx)
	case "exists", "absent":
		return c.presence(ctx)
	case "properties", "data", "children":
		return c.read(ctx)
	default:
		return nil, c.act(ctx)
	}
}

// limit gives the context for all that a call asks of the page while it finds and reads.
func (c *call) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithDeadlineCause(ctx, c.began.Add(c.timeout+answerTime), errUnanswered)
}

func (c *call) overdue() bool { return time.Since(c.began) >= c.timeout }

// settle waits until the call's timeout. A page that is at rest by then gets the time to show it.
// What keeps changing for half of the wait is a ticker.
func (c *call) settle(ctx context.Context) (ticking bool, err error) {
	const least = time.Second
	wait := max(c.timeout-time.Since(c.began), least)
	ctx, cancel := context.WithTimeoutCause(ctx, wait, fmt.Errorf("gave up after %s", c.timeout))
	defer cancel()
	return c.tab.view.Settle(ctx, wait/2)
}

// awaitsAnswer reports whether the page has a request that may be a long poll, but is still within the call's timeout.
func (c *call) awaitsAnswer() bool { return c.tab.Fetching(c.timeout) }

// lost reports whether an element went away between its find and its use, so that it has to be found again.
func lost(err error) bool {
	return errors.Is(err, input.ErrDetached) || errors.Is(err, browser.ErrGone) || errors.Is(err, view.ErrHidden)
}

// use passes the call's object to a function, and finds it again for as long as it is lost.
func (c *call) use(ctx context.Context, with func(browser.Element) error) error {
	for {
		wasLast := c.overdue()
		element, err := c.find(ctx, c.Steps)
		if err != nil {
			return err
		}
		if err = with(element); err == nil {
			return nil
		}
		if !lost(err) || wasLast {
			return fmt.Errorf("%s on %s: %w", c.Op, titleOf(c.Steps), err)
		}
	}
}
