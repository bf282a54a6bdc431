package view

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"footlight/executor/browser"
)

// All waiting is timed here, since a test may have faked its page's timers.
const (
	// beat is the least time between two looks at a page, which leaves it time for its own work.
	beat = 16 * time.Millisecond
	// quiet is how long a page must do nothing to count as settled. It spans the gaps in a chain of frames and short timers.
	quiet = 100 * time.Millisecond
)

// ErrRestless is the error for a page that did not settle in time.
var ErrRestless = errors.New("the page did not settle")

// Settle waits until the page has stopped loading, fetching, changing and animating. An endless animation does not count.
func (v *View) Settle(ctx context.Context) error {
	changes := map[*browser.Frame]int{}
	var last string
	for calmSince := time.Now(); ; {
		asked := time.Now()
		doing, err := v.activity(ctx, changes)
		if doing != "" {
			last, calmSince = doing, time.Now()
		} else if err == nil && asked.Sub(calmSince) >= quiet {
			return nil
		}
		if err == nil {
			err = pause(ctx, beat)
		}
		if err != nil && ctx.Err() != nil && last != "" {
			return fmt.Errorf("%w, as it was still %s: %w", ErrRestless, last, err)
		}
		if err != nil {
			return fmt.Errorf("waiting for the page to settle: %w", err)
		}
	}
}

// activity says what the page has been doing since it had these counts of changes, and updates them.
func (v *View) activity(ctx context.Context, changes map[*browser.Frame]int) (string, error) {
	frames, err := v.tab.Frames(ctx)
	if err != nil {
		return "", err
	}
	pulses := make([]struct {
		Changes int
		Doing   string
	}, len(frames))
	err = inParallel(ctx, frames, func(ctx context.Context, i int, frame *browser.Frame) error {
		return v.call(ctx, frame, "pulse", nil, &pulses[i])
	})
	if errors.Is(err, browser.ErrGone) {
		return "loading", nil
	}
	if err != nil {
		return "", err
	}
	var doing string
	if v.tab.Fetching() {
		doing = "fetching"
	}
	first := len(changes) == 0
	for i, frame := range frames {
		if before, seen := changes[frame]; !first && (!seen || before != pulses[i].Changes) {
			doing = "changing"
		}
		doing, changes[frame] = cmp.Or(pulses[i].Doing, doing), pulses[i].Changes
	}
	return doing, nil
}

// AwaitChange returns once any frame has changed since its last survey, or after the longest wait: a page can
// also change in ways that nothing announces, such as by a style for :hover.
func (v *View) AwaitChange(ctx context.Context, most time.Duration) error {
	limited, cancel := context.WithTimeout(ctx, most)
	defer cancel()
	if pause(limited, beat) != nil {
		return context.Cause(ctx)
	}
	frames, err := v.tab.Frames(limited)
	if err == nil {
		err = inParallel(limited, frames, func(ctx context.Context, _ int, frame *browser.Frame) error {
			defer cancel()
			return v.call(ctx, frame, "changed", nil, nil)
		})
	}
	if errors.Is(err, browser.ErrGone) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
