package recognition

import (
	"errors"
	"slices"
	"strings"
)

// mostUnlike keeps an object's entry in the map short.
const mostUnlike = 20

// Learn remembers an element, and what sets it apart from the others on its page.
func Learn(index int, page Page) (Object, error) {
	if index < 0 || index >= len(page.Sketches) {
		return Object{}, errors.New("the element is not one of the page's")
	}
	sketch := &page.Sketches[index]
	var related []int
	for i := range page.Sketches {
		now := &page.Sketches[i]
		if i == index || alike(sketch, now) || reworded(caption(sketch), caption(now)) || sameWords(sketch, now) ||
			extended(sketch, now) || sharesIdentifier(sketch, now) {
			related = append(related, i)
		}
	}
	others, err := page.visible(related)
	if err != nil {
		return Object{}, err
	}
	at := slices.IndexFunc(others, func(m Match) bool { return m.Index == index })
	if at < 0 {
		return Object{}, errors.New("the element is hidden, or has left the page")
	}
	object := Object{Properties: others[at].Properties}
	object.Twin = twinOf(object, index, others)
	own := &object.Properties
	others = slices.Delete(others, at, at+1)

	for _, id := range allIdentifiers() {
		if slices.ContainsFunc(others, func(m Match) bool { return id.same(own, &m.Properties) }) {
			object.Shared = append(object.Shared, id.name)
		}
	}
	others = slices.DeleteFunc(others, func(m Match) bool { return oneControl(own, &m.Properties) })
	object.learnUnlike(others)
	object.learnApart(others)
	return object, nil
}

func sameWords(a, b *Properties) bool {
	return caption(a) != "" && kindOf(a) == kindOf(b) && sameText(caption(a), caption(b))
}

func sharesIdentifier(a, b *Properties) bool {
	return slices.ContainsFunc(allIdentifiers(), func(id identifier) bool { return id.same(a, b) })
}

// learnUnlike notes the captions and rows that a find would otherwise take for its own, reworded.
func (o *Object) learnUnlike(others []Match) {
	s := newSearch(*o, nil)
	for _, m := range others {
		unlike := caption(&m.Properties)
		if sameText(caption(&o.Properties), unlike) {
			if s.standByRow(&m.Properties, nil) != altered {
				continue
			}
			row, _ := rowWords(&m.Properties)
			unlike = strings.Join(row, " ")
		} else if !reworded(caption(&o.Properties), unlike) && !extended(&o.Properties, &m.Properties) {
			continue
		}
		if unlike != "" && !slices.Contains(o.Unlike, unlike) {
			o.Unlike = append(o.Unlike, unlike)
		}
	}
	// Among so many, any rewording is more likely another element.
	if len(o.Unlike) > mostUnlike {
		o.Unlike, o.Apart = nil, append(o.Apart, "name")
	}
}

// learnApart takes the most lasting properties that tell the object from its look-alikes.
func (o *Object) learnApart(others []Match) {
	own, s := &o.Properties, newSearch(*o, nil)
	lookalikes := slices.DeleteFunc(others, func(m Match) bool {
		now := &m.Properties
		return kindOf(own) != kindOf(now) || !sameText(caption(own), caption(now)) ||
			caption(own) == "" && s.standByLooks(now) < altered && !sharesIdentifier(own, now)
	})
	setApart := func(name string, differs func(*Properties) bool) {
		before := len(lookalikes)
		lookalikes = slices.DeleteFunc(lookalikes, func(m Match) bool { return differs(&m.Properties) })
		if len(lookalikes) < before {
			o.Apart = append(o.Apart, name)
		}
	}
	try := func(name string, usable bool) {
		if usable {
			setApart(name, func(now *Properties) bool { return differ(name, own, now) })
		}
	}
	if len(s.row) > 0 {
		setApart("row", func(now *Properties) bool { return !s.inOwnRow(now) })
	}
	try("custom", len(own.Custom) > 0)
	// An identifier with a number may count rows, and pass to the next row when one goes.
	try("testId", own.TestID != "" && !hasDigit(own.TestID))
	try("id", own.ID != "" && !generated(own.ID))
	try("field", own.Field != "" && !hasDigit(own.Field))
	try("link", target(own.Link) != "")
	try("ancestors", true)
	try("neighbours", true)
	for _, name := range []string{"testId", "field", "link", "classes"} {
		try(name, true)
	}
}

// twinOf counts as a find does.
func twinOf(object Object, index int, elements []Match) Twin {
	s := newSearch(object, nil)
	twins := slices.DeleteFunc(slices.Clone(elements), func(m Match) bool { return !s.exact(&m.Properties) })
	if !slices.ContainsFunc(twins, func(m Match) bool { return m.Index != index && !oneControl(&object.Properties, &m.Properties) }) {
		return Twin{}
	}
	return Twin{Nth: 1 + slices.IndexFunc(twins, func(m Match) bool { return m.Index == index }), Of: len(twins)}
}
