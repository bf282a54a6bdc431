package recognition

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A property is one row of the table that scoring, selecting and diffing share.
type property struct {
	name     string
	weight   float64
	sketched bool
	// text is set if the property is a string, and value if it is not.
	text  func(*Properties) string
	value func(*Properties) any
	// compare says how much two elements' values agree, and how much that says.
	compare func(old, now *Properties) evidence
}

// Evidence has a similarity, and the part of the property's weight that applies. Both are from 0 to 1.
type evidence struct{ similarity, part float64 }

const (
	// A property that one side lacks says less than one that differs, and one that is new says least.
	lostPart, gainedPart = 0.5, 0.2
	// generatedPart is for an id or class that may differ with each build.
	generatedPart = 0.3
	// The similarity of two places falls with the logarithm of their distance, from about near to far pixels.
	near, far = 50, 4000
)

func allProperties() []property {
	return []property{
		textual("testId", 6, true, func(p *Properties) string { return p.TestID }, equality),
		textual("role", 0.5, true, func(p *Properties) string { return p.Role }, equality),
		textual("tag", 1, true, func(p *Properties) string { return p.Tag }, equality),
		textual("type", 0.5, true, func(p *Properties) string { return p.Type }, equality),
		{name: "name", weight: 4, text: func(p *Properties) string { return p.Name }, compare: compareNames},
		wording("label", 4, false, func(p *Properties) string { return p.Label }),
		wording("text", 4, true, func(p *Properties) string { return p.Text }),
		wording("hint", 3, true, func(p *Properties) string { return p.Hint }),
		{name: "id", weight: 2, sketched: true, text: func(p *Properties) string { return p.ID }, compare: compareIDs},
		textual("field", 2, true, func(p *Properties) string { return p.Field }, equality),
		{name: "link", weight: 2, sketched: true, text: func(p *Properties) string { return p.Link }, compare: compareLinks},
		{name: "classes", weight: 1, value: func(p *Properties) any { return p.Classes }, compare: compareClasses},
		textual("neighbours", 1.5, false, func(p *Properties) string { return p.Neighbours }, textSimilarity),
		{name: "box", weight: 3, value: func(p *Properties) any { return p.Box }, compare: compareBoxes},
		textual("path", 1, false, func(p *Properties) string { return p.Path }, pathSimilarity),
		{name: "ancestors", weight: 1.5, value: func(p *Properties) any { return p.Ancestors }, compare: compareAncestors},
		{name: "custom", weight: 6, value: func(p *Properties) any { return p.Custom }, compare: compareCustom},
	}
}

// Differences names the properties that differ. A link's port is no difference.
func Differences(old, now Properties) []string {
	var names []string
	for _, p := range allProperties() {
		if !p.equal(&old, &now) {
			names = append(names, p.name)
		}
	}
	return names
}

func (p property) equal(a, b *Properties) bool {
	switch {
	case p.name == "link":
		return a.Link == b.Link || target(a.Link) == target(b.Link)
	case p.text != nil:
		return p.text(a) == p.text(b)
	}
	// In print, an empty list equals none.
	return fmt.Sprint(p.value(a)) == fmt.Sprint(p.value(b))
}

func textual(name string, weight float64, sketched bool, text func(*Properties) string, similarity func(a, b string) float64) property {
	return property{name: name, weight: weight, sketched: sketched, text: text, compare: func(old, now *Properties) evidence {
		return compareTexts(text(old), text(now), similarity)
	}}
}

// wording is a source of the accessible name. Words that move from one source to another have not changed.
func wording(name string, weight float64, sketched bool, text func(*Properties) string) property {
	return property{name: name, weight: weight, sketched: sketched, text: text, compare: func(old, now *Properties) evidence {
		a, b := text(old), text(now)
		if a == "" && b == now.Name && old.Name != "" {
			return evidence{}
		}
		if b == "" && a == old.Name {
			b = now.Name
		}
		return compareTexts(a, b, textSimilarity)
	}}
}

// compareNames leaves a name that repeats the label, text or hint to that property, so that it counts once.
func compareNames(old, now *Properties) evidence {
	if old.Name == "" && echoed(now) || old.Name != "" && echoed(old) {
		return evidence{}
	}
	return compareTexts(old.Name, now.Name, textSimilarity)
}

func echoed(p *Properties) bool {
	return sameText(p.Name, p.Text) || sameText(p.Name, p.Label) || sameText(p.Name, p.Hint)
}

func compareTexts(old, now string, similarity func(a, b string) float64) evidence {
	if old == "" || now == "" {
		return lacking(old != "", now != "")
	}
	return evidence{similarity(old, now), 1}
}

func lacking(had, has bool) evidence {
	switch {
	case had:
		return evidence{0, lostPart}
	case has:
		return evidence{0, gainedPart}
	}
	return evidence{}
}

func equality(a, b string) float64 {
	if a == b {
		return 1
	}
	return 0
}

// moved is true if one side's id is the other's class.
func moved(old, now *Properties) bool {
	return old.ID != now.ID && (slices.Contains(now.Classes, old.ID) || slices.Contains(old.Classes, now.ID))
}

func compareIDs(old, now *Properties) evidence {
	if moved(old, now) {
		return evidence{0.9, 1}
	}
	e := compareTexts(old.ID, now.ID, textSimilarity)
	if generated(old.ID) || old.ID == "" && generated(now.ID) {
		e.part *= generatedPart
	}
	return e
}

func compareLinks(old, now *Properties) evidence {
	return compareTexts(target(old.Link), target(now.Link), linkSimilarity)
}

func compareClasses(old, now *Properties) evidence {
	a, b := stableClasses(old), stableClasses(now)
	switch {
	case len(a) > 0 && len(b) > 0:
		return evidence{(overlap(a, b) + overlap(words(strings.Join(a, " ")), words(strings.Join(b, " ")))) / 2, 1}
	case moved(old, now):
		return evidence{}
	case len(a)+len(b) == 0 && common(old.Classes, now.Classes) > 0:
		return evidence{overlap(old.Classes, now.Classes), generatedPart}
	}
	return lacking(len(a) > 0, len(b) > 0)
}

func compareBoxes(old, now *Properties) evidence {
	a, b := old.Box, now.Box
	if a == (Box{}) {
		return evidence{}
	}
	ratio := func(x, y int) float64 { return float64(min(x, y)+1) / float64(max(x, y, 0)+1) }
	place := max(0, 1-math.Log1p(math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y))/near)/math.Log1p(far/near))
	if offPage(b) && !offPage(a) {
		return evidence{0, 1}
	}
	return evidence{(3*place + ratio(a.Width, b.Width)*ratio(a.Height, b.Height)) / 4, 1}
}

// offPage is true of a box that no scrolling brings into view.
func offPage(b Box) bool { return b.X+b.Width < 0 || b.Y+b.Height < 0 }

// pathSimilarity gives half for the tags, and half for their places among their siblings.
func pathSimilarity(a, b string) float64 {
	steps := func(path string) (placed, tags []string) {
		for step := range strings.SplitSeq(strings.TrimPrefix(path, "/html[1]/body[1]"), "/") {
			tag, _, _ := strings.Cut(step, "[")
			placed, tags = append(placed, step), append(tags, tag)
		}
		return placed, tags
	}
	placedA, tagsA := steps(a)
	placedB, tagsB := steps(b)
	return (overlap(placedA, placedB) + overlap(tagsA, tagsB)) / 2
}

func compareAncestors(old, now *Properties) evidence {
	if len(old.Ancestors) == 0 || len(now.Ancestors) == 0 {
		return lacking(len(old.Ancestors) > 0, len(now.Ancestors) > 0)
	}
	var sum float64
	for _, a := range old.Ancestors {
		var best float64
		for _, b := range now.Ancestors {
			if a.Role == b.Role {
				best = max(best, (1+2*textSimilarity(a.Name, b.Name))/3)
			}
		}
		sum += best
	}
	return evidence{sum / float64(max(len(old.Ancestors), len(now.Ancestors))), 1}
}

func compareCustom(old, now *Properties) evidence {
	if len(old.Custom) == 0 || len(now.Custom) == 0 {
		return lacking(len(old.Custom) > 0, len(now.Custom) > 0)
	}
	var same float64
	for key := range old.Custom {
		same += equality(old.Custom[key], now.Custom[key])
	}
	return evidence{same / float64(len(old.Custom)), 1}
}

// encloses checks the boxes too, since two frames can have the same paths.
func encloses(outer, inner *Properties) bool {
	a, b := outer.Box, inner.Box
	return outer.Path != "" && strings.HasPrefix(inner.Path, outer.Path+"/") &&
		a.X <= b.X+b.Width && b.X <= a.X+a.Width && a.Y <= b.Y+b.Height && b.Y <= a.Y+a.Height
}

// oneControl is true of an element and its wrapper, as in li > a > span.
func oneControl(a, b *Properties) bool {
	if encloses(b, a) {
		a, b = b, a
	}
	return encloses(a, b) && (sameText(a.Text, b.Text) || a.Box.Width*a.Box.Height < 2*b.Box.Width*b.Box.Height)
}
