package recognition

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

const (
	// shortlisted is how many visible elements are described and scored, at the least.
	shortlisted = 40
	// rare is how many elements at most have a value that is rare.
	rare = 8
	// rowSpan is how many sketches after a row's own are taken to be in it.
	rowSpan = 40
)

// shortlist describes the elements whose sketches are the most promising, and ranks them.
func (s *search) shortlist(page Page) ([]candidate, error) {
	order, inRow := s.order(page.Sketches)
	var elements []Match
	// Hidden elements take no place on the list.
	for batch := shortlisted; len(order) > 0 && len(elements) < shortlisted*3/4; batch *= 2 {
		n := min(batch, len(order))
		visible, err := page.visible(order[:n])
		if err != nil {
			return nil, err
		}
		elements, order = append(elements, visible...), order[n:]
	}
	ranked := s.rank(elements)
	if len(ranked) == 0 {
		return nil, nil
	}
	// Sketches cannot tell look-alikes apart, so all of them are described, or all in rows like the one that is found.
	best := ranked[0]
	rowFound := best.standing == identical && inRow[best.Index] && s.inOwnRow(&best.Properties)
	order = slices.DeleteFunc(order, func(i int) bool {
		sketch := &page.Sketches[i]
		return rowFound && !inRow[i] || !alike(sketch, &page.Sketches[best.Index]) && !alike(sketch, &s.object.Properties)
	})
	more, err := page.visible(order)
	if err != nil || len(more) == 0 {
		return ranked, err
	}
	return s.rank(append(elements, more...)), nil
}

// alike is true of sketches that a user could not tell apart.
func alike(a, b *Properties) bool {
	if a.Tag != b.Tag || a.Role != b.Role || a.Type != b.Type || a.Text != b.Text || a.Hint != b.Hint {
		return false
	}
	return a.Text+a.Hint != "" || kindOf(a) != content || slices.Equal(stableClasses(a), stableClasses(b))
}

// order puts the most promising sketches first, and marks those that follow the text of the object's row.
func (s *search) order(sketches []Properties) (order []int, inRow []bool) {
	old, w := &s.object.Properties, s.weights
	says := newVocabulary(s.caption(old) + " " + old.Hint)
	text, link := newVocabulary(old.Text), newVocabulary(old.Link)
	names := newVocabulary(old.ID + " " + strings.Join(old.Classes, " "))
	same := func(a, b string) float64 { return equality(a, b) * (1 - equality(a, "")) }

	promise := make([]float64, len(sketches))
	order, inRow = make([]int, len(sketches)), make([]bool, len(sketches))
	rowEnd := 0
	for i := range sketches {
		now := &sketches[i]
		if len(s.row) > 0 && s.opensRow(now) {
			rowEnd = i + rowSpan
		}
		order[i], inRow[i] = i, i < rowEnd
		p := w["testId"]*same(old.TestID, now.TestID) + w["id"]*same(old.ID, now.ID) + w["field"]*same(old.Field, now.Field) +
			w["tag"]*same(old.Tag, now.Tag) + w["role"]*same(old.Role, now.Role) + w["type"]*same(old.Type, now.Type) +
			w["hint"]*says.overlap(now.Hint) + w["link"]*link.overlap(now.Link) +
			w["id"]*names.overlap(now.ID) + w["classes"]*names.overlap(now.Classes...)
		switch {
		case old.Text == "" && now.Text == "":
			p += w["text"] / 4
		case old.Text == now.Text:
			p += w["text"]
		case old.Text == "":
			p += w["text"] * says.overlap(now.Text)
		default:
			p += w["text"] * text.overlap(now.Text)
		}
		if inRow[i] {
			p += w["ancestors"]
		}
		promise[i] = p
	}
	// Elements with similar words must not crowd out the few that have a rare value of the object's.
	for _, i := range s.withRareValue(sketches) {
		promise[i] += w["text"] + w["hint"]
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(promise[b], promise[a]), a-b) })
	return order, inRow
}

func (s *search) withRareValue(sketches []Properties) []int {
	old := &s.object.Properties
	var has []func(*Properties) bool
	for _, p := range s.properties {
		if p.sketched && p.text(old) != "" {
			has = append(has, func(now *Properties) bool { return p.text(now) == p.text(old) })
		}
	}
	for _, name := range append(stableClasses(old), old.ID) {
		has = append(has, func(now *Properties) bool {
			return name != "" && (now.ID == name || slices.Contains(now.Classes, name))
		})
	}
	var all []int
	for _, holds := range has {
		var holders []int
		for i := 0; i < len(sketches) && len(holders) <= rare; i++ {
			if holds(&sketches[i]) {
				holders = append(holders, i)
			}
		}
		if len(holders) <= rare {
			all = append(all, holders...)
		}
	}
	return all
}

// opensRow is true of a sketch whose text is that of the object's row, perhaps with its buttons after it.
func (s *search) opensRow(sketch *Properties) bool {
	return slices.ContainsFunc(s.object.Ancestors, func(a Ancestor) bool {
		rest, ok := strings.CutPrefix(sketch.Text, a.Name)
		return ok && a.Name != "" && isItem(a.Role) && (rest == "" || !unicode.IsDigit(rune(rest[0])))
	})
}

// A vocabulary has hashes of words, so that thousands of texts can be held against it with no allocation.
type vocabulary []uint32

func newVocabulary(text string) vocabulary {
	var v vocabulary
	hashWords(text, func(hash uint32) { v = append(v, hash) })
	return v
}

func (v vocabulary) overlap(texts ...string) float64 {
	if len(v) == 0 {
		return 0
	}
	var all, known int
	for _, text := range texts {
		hashWords(text, func(hash uint32) {
			all++
			if slices.Contains(v, hash) {
				known++
			}
		})
	}
	return 2 * float64(min(known, len(v))) / float64(all+len(v))
}

func hashWords(text string, each func(uint32)) {
	var hash uint32
	for _, r := range text {
		switch {
		case 'a' <= r && r <= 'z':
			hash = hash*131 + uint32(r)
		case inWord(r):
			hash = hash*131 + uint32(unicode.ToLower(r))
		case hash != 0:
			each(hash)
			hash = 0
		}
	}
	if hash != 0 {
		each(hash)
	}
}
