package recognition

import "errors"

type property struct {
	name     string
	weight   float64
	sketched bool
	text     func(*Properties) string
}

func allProperties() []property { return nil }

func encloses(outer, inner *Properties) bool { return false }

// Find looks for an object in a page. The weights are the map's.
func Find(object Object, weights Weights, page Page) (Verdict, error) { return Verdict{}, errors.ErrUnsupported }

// Learn remembers an element, and what sets it apart from its look-alikes.
func Learn(index int, page Page) (Object, error) { return Object{}, errors.ErrUnsupported }

// Differences names the properties that differ.
func Differences(old, now Properties) []string { return nil }
