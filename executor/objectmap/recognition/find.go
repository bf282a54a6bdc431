package recognition

import (
	"cmp"
	"maps"
	"slices"
)

// Thresholds turn scores into endings.
type Thresholds struct {
	Certain float64 // the least score of a certain match, unless it has the object's test id or id
	Context float64 // the least score of its surroundings alone, likewise
	Likely  float64 // the least score of any match
	Margin  float64 // the least lead over a rival
}

// DefaultThresholds are those of Find. docs/recognition.md says how they were chosen.
func DefaultThresholds() Thresholds {
	return Thresholds{Certain: 0.55, Context: 0.3, Likely: 0.45, Margin: 0.06}
}

// Find looks for an object in a page. The weights are the map's.
func Find(object Object, weights Weights, page Page) (Verdict, error) {
	return DefaultThresholds().Find(object, weights, page)
}

// Find looks for an object in a page, with these thresholds.
func (t Thresholds) Find(object Object, weights Weights, page Page) (Verdict, error) {
	s := newSearch(object, weights)
	ranked, err := s.shortlist(page)
	if err != nil {
		return Verdict{}, err
	}
	return s.decide(ranked, t), nil
}

type search struct {
	object     Object
	weights    Weights
	properties []property // those that are switched on
	row        []string
}

func newSearch(object Object, weights Weights) *search {
	s := &search{object: object, weights: DefaultWeights()}
	maps.Copy(s.weights, weights)
	maps.Copy(s.weights, object.Weights)
	s.properties = slices.DeleteFunc(allProperties(), func(p property) bool { return s.weights[p.name] == 0 })
	if s.weights["ancestors"] > 0 {
		s.row, _ = rowWords(&object.Properties)
	}
	return s
}

type candidate struct {
	Match
	standing standing
	anchors  []string // the object's identifiers that it alone has
}

func (c *candidate) named() bool {
	return slices.Contains(c.anchors, "testId") || slices.Contains(c.anchors, "id")
}

// rank scores elements, and puts the best first.
func (s *search) rank(elements []Match) []candidate {
	anchors := make([][]string, len(elements))
	for _, id := range allIdentifiers() {
		if s.weights[id.name] == 0 || slices.Contains(s.object.Shared, id.name) {
			continue
		}
		var holders []int
		for i := range elements {
			if id.same(&s.object.Properties, &elements[i].Properties) {
				holders = append(holders, i)
			}
		}
		if len(holders) == 1 {
			anchors[holders[0]] = append(anchors[holders[0]], id.name)
		}
	}
	ranked := make([]candidate, len(elements))
	for i, element := range elements {
		c := candidate{element, s.stand(&element.Properties, anchors[i]), anchors[i]}
		c.Score = s.score(s.properties, &c)
		if c.standing == other {
			c.Score /= 2
		}
		ranked[i] = c
	}
	// Where the element with the object's test id or id agrees with it, one that merely looks like it is not it.
	if slices.ContainsFunc(ranked, func(c candidate) bool { return c.named() && c.standing == identical }) {
		for i, c := range ranked {
			if !c.named() {
				ranked[i].standing = min(c.standing, unproven)
			}
		}
	}
	slices.SortFunc(ranked, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Index-b.Index) })
	return ranked
}

// score is the weighted mean of the similarities. A property that neither side has counts for nothing.
func (s *search) score(properties []property, c *candidate) float64 {
	var sum, total float64
	textIsData := s.textIsData(c.anchors)
	for _, p := range properties {
		e := p.compare(&s.object.Properties, &c.Properties)
		if p.name == "text" && textIsData {
			e.part *= e.similarity
		}
		sum += s.weights[p.name] * e.part * e.similarity
		total += s.weights[p.name] * e.part
	}
	if total == 0 {
		return 0
	}
	return sum / total
}

// equal is true of elements that differ in nothing but their place, their state and generated names.
func (s *search) equal(a, b *Properties) bool {
	for _, p := range s.properties {
		switch {
		case p.name == "box", p.name == "path", p.name == "id" && generated(a.ID) && generated(b.ID):
		case p.name == "classes":
			if !slices.Equal(stableClasses(a), stableClasses(b)) {
				return false
			}
		case !p.equal(a, b):
			return false
		}
	}
	return true
}

func (s *search) exact(now *Properties) bool { return s.equal(&s.object.Properties, now) }

// shown is how many rivals or misses a verdict lists.
const shown = 5

func (s *search) decide(ranked []candidate, t Thresholds) Verdict {
	possible := slices.DeleteFunc(slices.Clone(ranked), func(c candidate) bool { return c.standing < altered })
	if len(possible) == 0 {
		if slices.ContainsFunc(ranked, func(c candidate) bool {
			return c.standing == unproven && c.Score >= t.Likely && s.resembles(&c.Properties)
		}) {
			return Verdict{NotFound, controls(ranked), InDoubt}
		}
		return Verdict{NotFound, controls(ranked), Absent}
	}
	// An element that has not changed at all has no rival but its twins.
	if twins := slices.DeleteFunc(slices.Clone(possible), func(c candidate) bool { return !s.exact(&c.Properties) }); len(twins) > 0 {
		return s.decideAmongTwins(twins)
	}
	best := possible[0]
	if best.Score < t.Likely {
		return Verdict{NotFound, controls(ranked), InDoubt}
	}
	sure := s.sure(&best, t)
	presence := InDoubt
	if sure {
		presence = Present
	}
	// An element that cannot be the match is still a reason for doubt if it scores better.
	rivals := controls(slices.DeleteFunc(slices.Clone(ranked), func(c candidate) bool {
		if c.Index == best.Index || oneControl(&best.Properties, &c.Properties) {
			return true
		}
		if c.standing < altered {
			return c.standing == other || sure || c.Score <= best.Score
		}
		return best.Score-c.Score >= t.Margin && !s.equal(&best.Properties, &c.Properties)
	}))
	switch {
	case len(rivals) > 0:
		rivals = append(rivals, best.Match)
		slices.SortStableFunc(rivals, func(a, b Match) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Index-b.Index) })
		return Verdict{Ambiguous, rivals, presence}
	case s.object.Twin.Of > 0:
		return Verdict{NotFound, controls(ranked), InDoubt}
	case sure:
		return Verdict{Certain, []Match{best.Match}, presence}
	}
	return Verdict{Changed, []Match{best.Match}, presence}
}

// resembles is true of an element that may be the object under another name: too little to act on, but enough for doubt.
func (s *search) resembles(now *Properties) bool {
	old := &s.object.Properties
	sameContent := s.weights["text"] > 0 && kindOf(old) == content && old.Text != "" && sameText(old.Text, now.Text)
	return extended(old, now) || sameContent && old.Role == now.Role && !isItem(old.Role)
}

// extended is true of two elements of one role, if the caption of one has all the words of the other's.
func extended(old, now *Properties) bool {
	if old.Role == "" || old.Role != now.Role || isItem(old.Role) {
		return false
	}
	a, b := stems(caption(old)), stems(caption(now))
	kept := common(a, b)
	return kept > 0 && kept == min(len(a), len(b))
}

// sure asks for more than the same words, which a copy of a link in the footer has too.
func (s *search) sure(c *candidate, t Thresholds) bool {
	if c.standing != identical || s.object.Twin.Of > 0 {
		return false
	}
	if c.named() {
		return true
	}
	surroundings := slices.DeleteFunc(slices.Clone(s.properties), func(p property) bool {
		return !slices.Contains([]string{"neighbours", "box", "path", "ancestors"}, p.name) || p.compare(&s.object.Properties, &s.object.Properties).part == 0
	})
	return c.Score >= t.Certain && (len(surroundings) == 0 || s.score(surroundings, c) >= t.Context)
}

// decideAmongTwins goes by order only while there are as many twins as there were.
func (s *search) decideAmongTwins(twins []candidate) Verdict {
	twin, distinct := s.object.Twin, controls(twins)
	switch {
	case twin.Of == 0 && len(distinct) == 1:
		return Verdict{Certain, distinct, Present}
	case twin.Of == 0:
		return Verdict{Ambiguous, distinct, Present}
	case twin.Of == len(twins) && twin.Nth >= 1 && twin.Nth <= twin.Of:
		slices.SortFunc(twins, func(a, b candidate) int { return a.Index - b.Index })
		return Verdict{Certain, []Match{twins[twin.Nth-1].Match}, Present}
	case len(distinct) > 1:
		return Verdict{Ambiguous, distinct, InDoubt}
	}
	return Verdict{NotFound, distinct, InDoubt}
}

// controls gives the first few, each without its wrappers.
func controls(ranked []candidate) []Match {
	var matches []Match
	for _, c := range ranked {
		if len(matches) < shown && !slices.ContainsFunc(matches, func(m Match) bool { return oneControl(&m.Properties, &c.Properties) }) {
			matches = append(matches, c.Match)
		}
	}
	return matches
}
