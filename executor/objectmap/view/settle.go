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
// Nor does a ticker: a node that has kept changing for as long as the patience, in this wait or an earlier one.
// Nor does a request that has had no answer for as long.
func (v *View) Settle(ctx context.Context, patience time.Duration) (ticking bool, err error) {
	w := wait{view: v, began: time.Now(), patience: patience, changes: map[*browser.Frame]int{}}
	var last string
	for calmSince := time.Now(); ; {
		asked := time.Now()
		doing, err := w.activity(ctx)
		if doing != "" {
			last, calmSince = doing, time.Now()
		} else if err == nil && asked.Sub(calmSince) >= quiet {
			return w.ticking, nil
		}
		if err == nil {
			err = pause(ctx, beat)
		}
		if err != nil && ctx.Err() != nil && last != "" {
			return false, fmt.Errorf("%w, as it was still %s: %w", ErrRestless, last, err)
		}
		if err != nil {
			return false, fmt.Errorf("waiting for the page to settle: %w", err)
		}
	}
}

// A wait is one call of Settle.
type wait struct {
	view     *View
	began    time.Time
	patience time.Duration
	// changes has each frame's count at the last look.
	changes map[*browser.Frame]int
	ticking bool
}

// activity says what the page has been doing since the last look.
func (w *wait) activity(ctx context.Context) (string, error) {
	v, first := w.view, len(w.changes) == 0
	look := map[string]any{"first": first, "elapsed": time.Since(w.began).Milliseconds(), "patience": w.patience.Milliseconds()}
	frames, err := v.tab.Frames(ctx)
	if err != nil {
		return "", err
	}
	pulses := make([]struct {
		Changes int
		Doing   string
		Ticking bool
	}, len(frames))
	err = inParallel(ctx, frames, func(ctx context.Context, i int, frame *browser.Frame) error {
		return v.call(ctx, frame, "pulse", look, &pulses[i])
	})
	if errors.Is(err, browser.ErrGone) {
		return "loading", nil
	}
	if err != nil {
		return "", err
	}
	var doing string
	if v.tab.Fetching(w.patience) {
		doing = "fetching"
	}
	for i, frame := range frames {
		if before, seen := w.changes[frame]; !first && (!seen || before != pulses[i].Changes) {
			doing = "changing"
		}
		doing, w.changes[frame] = cmp.Or(pulses[i].Doing, doing), pulses[i].Changes
		w.ticking = w.ticking || pulses[i].Ticking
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
