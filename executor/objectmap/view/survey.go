package view

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"footlight/executor/browser"
	"footlight/executor/objectmap/recognition"
)

// A Survey is the visible candidates of a tab, in document order, with each frame's after its <iframe>.
type Survey struct {
	// Page describes elements within the context that the survey was taken in.
	Page recognition.Page

	places   []place
	describe func([]browser.Element) ([]recognition.Properties, error)
}

type place struct {
	element browser.Element
	depth   int // how many candidates enclose it
}

// Survey sketches the candidates of all frames, as they are now.
func (v *View) Survey(ctx context.Context) (*Survey, error) {
	for {
		whole, err := v.sketchFrames(ctx)
		// A survey without the frame that has just navigated would show its objects as absent.
		if errors.Is(err, browser.ErrGone) {
			if err = pause(ctx, beat); err == nil {
				continue
			}
		}
		if err != nil {
			return nil, fmt.Errorf("reading the page: %w", err)
		}
		return newSurvey(whole.sketches, whole.places, func(elements []browser.Element) ([]recognition.Properties, error) {
			return v.describe(ctx, elements, true)
		}), nil
	}
}

func newSurvey(sketches []recognition.Properties, places []place, describe func([]browser.Element) ([]recognition.Properties, error)) *Survey {
	s := &Survey{places: places, describe: describe}
	s.Page = recognition.Page{Sketches: sketches, Describe: func(indices []int) ([]recognition.Properties, error) {
		elements := make([]browser.Element, len(indices))
		for i, index := range indices {
			elements[i] = s.Element(index)
		}
		return describe(elements)
	}}
	return s
}

func (v *View) sketchFrames(ctx context.Context) (sheet, error) {
	frames, err := v.tab.Frames(ctx)
	if err != nil {
		return sheet{}, err
	}
	sheets, owners := make([]sheet, len(frames)), make([]browser.Element, len(frames))
	err = inParallel(ctx, frames, func(ctx context.Context, i int, frame *browser.Frame) (err error) {
		sheets[i], err = v.sketchFrame(ctx, frame)
		return err
	})
	if err != nil {
		return sheet{}, err
	}
	err = inParallel(ctx, frames[1:], func(ctx context.Context, i int, frame *browser.Frame) (err error) {
		owners[i+1], err = frame.Owner(ctx)
		return err
	})
	if err != nil {
		return sheet{}, err
	}
	// Children come after their parents, so each is whole by the time that it is put into its own.
	for i := len(frames) - 1; i > 0; i-- {
		if parent := slices.Index(frames, owners[i].Frame); parent >= 0 {
			sheets[parent].insert(sheets[i], owners[i])
		}
	}
	return sheets[0], nil
}

// Element returns the element of a sketch.
func (s *Survey) Element(index int) browser.Element {
	return s.places[index].element
}

// IndexOf returns the index of an element's sketch, or -1 if it is hidden, gone or no candidate.
func (s *Survey) IndexOf(element browser.Element) int {
	return indexOf(s.places, element)
}

func indexOf(places []place, element browser.Element) int {
	return slices.IndexFunc(places, func(p place) bool { return p.element == element })
}

// Within returns the part of the survey that is inside an element.
func (s *Survey) Within(element browser.Element) *Survey {
	index := s.IndexOf(element)
	if index < 0 {
		return newSurvey(nil, nil, s.describe)
	}
	end := index + 1
	for end < len(s.places) && s.places[end].depth > s.places[index].depth {
		end++
	}
	return newSurvey(s.Page.Sketches[index+1:end], s.places[index+1:end], s.describe)
}
