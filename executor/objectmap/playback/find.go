package playback

import (
	"context"
	"errors"
	"fmt"
	"time"

	"footlight/executor/browser"
	"footlight/executor/input"
	"footlight/executor/objectmap/recognition"
	"footlight/executor/objectmap/view"
)

// lookInterval is the longest time between two looks at a page that announces no change.
const lookInterval = 200 * time.Millisecond

var errNoChild = errors.New("there are no longer that many children")

// step is a part of the way to an object. It has one field set, and only the first may have a name or a point.
type step struct {
	Name   *string
	Query  recognition.Query
	At     *input.Point
	Parent bool
	Child  int
}

// sighting is what one look at the page shows of an object.
type sighting struct {
	element browser.Element
	// change is set if the way led through a likely match.
	change *change
	// miss says why there is no element.
	miss     error
	rivals   []view.Label
	presence recognition.Presence
}

// find waits for an object. A miss stands only at the timeout, and a likely match only once the page has had half
// of that and has settled: until then, the right element may be about to appear.
func (c *call) find(ctx context.Context, steps []step) (browser.Element, error) {
	ctx, cancel := c.limit(ctx)
	defer cancel()
	for settled := false; ; {
		wasLast := c.overdue()
		seen, err := c.look(ctx, steps)
		switch {
		case err != nil:
		case seen.miss != nil && wasLast:
			c.mark(ctx, seen.rivals)
			return browser.Element{}, seen.miss
		case seen.miss == nil && seen.change == nil:
			return seen.element, nil
		case seen.miss == nil && settled:
			c.report(seen.change)
			return seen.element, nil
		case seen.miss == nil && (time.Since(c.began) >= c.timeout/2 || c.hasReported(seen.change)):
			if _, err = c.settle(ctx); err != nil {
				return c.lastLook(ctx, steps, fmt.Errorf("%s has only a likely match, which is not used while more may come: %w", titleOf(steps[:1]), err))
			}
			settled = true
		default:
			settled, err = false, c.tab.view.AwaitChange(ctx, lookInterval)
		}
		if err != nil {
			return browser.Element{}, err
		}
	}
}

// lastLook takes an object that has become certain on a page that does not settle.
func (c *call) lastLook(ctx context.Context, steps []step, otherwise error) (browser.Element, error) {
	if seen, err := c.look(ctx, steps); err == nil && seen.miss == nil && seen.change == nil {
		return seen.element, nil
	}
	return browser.Element{}, otherwise
}

// presence answers "exists" and "absent". An answer counts if it still holds once the page has settled. What settling
// overlooks may yet bring the object, so on such a page it is absent only at the timeout.
func (c *call) presence(ctx context.Context) (bool, error) {
	ctx, cancel := c.limit(ctx)
	defer cancel()
	for settled, ticking := false, false; ; {
		wasLast := c.overdue()
		seen, err := c.look(ctx, c.Steps)
		answers := seen.presence == recognition.Absent || seen.presence == recognition.Present && c.Op == "exists"
		switch {
		case err != nil:
		case answers && settled && (seen.presence == recognition.Present || wasLast || !ticking && !c.awaitsAnswer()):
			return seen.presence == recognition.Present, nil
		case answers && !settled:
			settled = true
			ticking, err = c.settle(ctx)
		case !wasLast:
			settled, err = false, c.tab.view.AwaitChange(ctx, lookInterval)
		case seen.presence == recognition.Present:
			err = fmt.Errorf("%s is still on the page after %s", titleOf(c.Steps), c.timeout)
		default:
			c.mark(ctx, seen.rivals)
			err = c.doubt(seen)
		}
		if err != nil {
			return false, err
		}
	}
}

// look follows the steps on the page as it is now.
func (c *call) look(ctx context.Context, steps []step) (sighting, error) {
	seen, err := c.follow(ctx, steps)
	if lost(err) {
		return sighting{miss: fmt.Errorf("%s was not found, since the page kept being replaced", titleOf(steps))}, nil
	} else if err != nil {
		return seen, fmt.Errorf("looking for %s: %w", titleOf(steps), err)
	}
	return seen, nil
}

func (c *call) follow(ctx context.Context, steps []step) (seen sighting, err error) {
	survey, err := c.tab.view.Survey(ctx)
	for i := 0; i < len(steps) && err == nil && seen.miss == nil; i++ {
		change, title := seen.change, titleOf(steps[:i+1])
		switch s := steps[i]; {
		case s.Name != nil:
			seen, err = c.recognise(*s.Name, survey)
			change = seen.change
		case s.Query != nil && i == 0:
			seen, err = c.match(title, s.Query, survey)
		case s.Query != nil:
			seen, err = c.match(title, s.Query, survey.Within(seen.element))
		default:
			seen, err = c.relative(ctx, title, s, seen.element)
		}
		// What lies beyond a doubtful step is in doubt too.
		if seen.change = change; i > 0 && change != nil || i < len(steps)-1 && seen.presence == recognition.Present && seen.miss != nil {
			seen.presence = recognition.InDoubt
		}
	}
	return seen, err
}

func (c *call) recognise(name string, survey *view.Survey) (sighting, error) {
	entry, err := c.entry(name)
	if err != nil {
		return sighting{}, err
	}
	verdict, err := recognition.Find(entry.object, entry.weights, survey.Page)
	if err != nil {
		return sighting{}, err
	}
	seen := sighting{presence: verdict.Presence}
	switch verdict.Ending {
	case recognition.Certain:
		seen.element = survey.Element(verdict.Matches[0].Index)
		c.from.Attempt.Baselines.Agrees(entry.path, name)
	case recognition.Changed:
		seen.element = survey.Element(verdict.Matches[0].Index)
		seen.change, err = c.newChange(entry, verdict.Matches[0], survey.Page)
	case recognition.Ambiguous:
		seen.rivals = labelsOf(verdict.Matches, survey)
		seen.miss = fmt.Errorf("%q is ambiguous: these match about equally well%s", name, c.list(verdict.Matches, true))
	case recognition.NotFound:
		seen.miss = fmt.Errorf("%q was not found within %s", name, c.timeout)
		if near := nearMisses(verdict.Matches); len(near) > 0 {
			seen.miss = fmt.Errorf("%w. The nearest misses:%s", seen.miss, c.list(near, true))
		}
	}
	return seen, err
}

func (c *call) match(title string, query recognition.Query, survey *view.Survey) (sighting, error) {
	matches, err := recognition.Select(query, survey.Page)
	switch len(matches) {
	case 0:
		return sighting{presence: recognition.Absent, miss: fmt.Errorf("%s was not found within %s", title, c.timeout)}, err
	case 1:
		return sighting{presence: recognition.Present, element: survey.Element(matches[0].Index)}, err
	default:
		miss := fmt.Errorf("%s is ambiguous: %d objects have these properties%s", title, len(matches), c.list(matches, false))
		return sighting{presence: recognition.Present, miss: miss, rivals: labelsOf(matches, survey)}, err
	}
}

// relative takes a step to a point, or from an element to its parent or a child.
func (c *call) relative(ctx context.Context, title string, s step, from browser.Element) (seen sighting, err error) {
	switch {
	case s.At != nil:
		seen.element, err = c.tab.view.At(ctx, s.At.X, s.At.Y)
	case s.Parent:
		seen.element, err = c.tab.view.Parent(ctx, from)
	default:
		var children []browser.Element
		if children, err = c.tab.view.Children(ctx, from); s.Child < len(children) {
			seen.element = children[s.Child]
		} else if err == nil {
			err = errNoChild
		}
	}
	if errors.Is(err, view.ErrNothingThere) || errors.Is(err, view.ErrNoParent) || errors.Is(err, errNoChild) {
		return sighting{presence: recognition.Absent, miss: fmt.Errorf("%s was not found: %w", title, err)}, nil
	}
	seen.presence = recognition.Present
	return seen, err
}
