package recorder

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"footlight/executor/browser"
	"footlight/executor/objectmap/view"
)

// patience is how long a document may take to answer. A busy one must not hold up the recording.
const patience = 2 * time.Second

var errUnseen = errors.New("its element was not visible")

// frames keeps the last still of each document. An action comes with that of its own document, taken before the page
// could react. The others show its look-alikes elsewhere, and the frames around it.
type frames struct {
	tab    *browser.Tab
	script browser.Script
	stills map[*browser.Frame]view.FrameStill
}

func (f *frames) call(ctx context.Context, frame *browser.Frame, method string, params, result any) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return frame.Call(ctx, f.script, method, params, result)
}

// living returns the tab's documents, or none while it has none to show.
func (f *frames) living(ctx context.Context) []*browser.Frame {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	all, _ := f.tab.Frames(ctx)
	return all
}

// survey returns the page around an element, as near to the moment of its still as can be had.
func (f *frames) survey(ctx context.Context, element browser.Element, still view.Still, forStep bool) (*view.Survey, error) {
	f.stills[element.Frame] = view.FrameStill{Still: still, Owner: f.stills[element.Frame].Owner}
	survey := view.Assemble(f.stills, element.Frame)
	if element.Frame.Gone() || !forStep && survey.IndexOf(element) >= 0 && f.isPlaced(element.Frame) {
		return seen(survey, element)
	}
	// The action may have closed its own frame, which only the earlier stills then show.
	fresh := f.retake(ctx, element.Frame, still.Tags)
	if now := view.Assemble(fresh, element.Frame); now.IndexOf(element) >= 0 && (fresh[element.Frame].Owner.Frame != nil || element.Frame.Parent() == nil) {
		f.stills, survey = fresh, now
	}
	return seen(survey, element)
}

func (f *frames) isPlaced(frame *browser.Frame) bool {
	return frame.Parent() == nil || f.stills[frame].Owner.Frame != nil
}

func seen(survey *view.Survey, element browser.Element) (*view.Survey, error) {
	if survey.IndexOf(element) < 0 {
		return nil, errUnseen
	}
	return survey, nil
}

// retake returns new stills of all documents but one. A document that does not answer is left out.
func (f *frames) retake(ctx context.Context, except *browser.Frame, tags []string) map[*browser.Frame]view.FrameStill {
	living := f.living(ctx)
	if !slices.Contains(living, except) {
		return maps.Clone(f.stills)
	}
	stills := map[*browser.Frame]view.FrameStill{}
	for _, frame := range living {
		taken := view.FrameStill{Still: f.stills[except].Still}
		if frame != except {
			taken = view.FrameStill{}
			if f.call(ctx, frame, "still", tags, &taken.Still) != nil {
				continue
			}
		}
		if frame.Parent() != nil {
			limited, cancel := context.WithTimeout(ctx, patience)
			taken.Owner, _ = frame.Owner(limited) // a frame that has none is in no survey
			cancel()
		}
		stills[frame] = taken
	}
	return stills
}
