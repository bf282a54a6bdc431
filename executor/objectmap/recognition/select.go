package recognition

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2"
)

// A Query asks for properties by their JSON names. "class" asks for one of the classes, "custom.x" for a proxy's x.
type Query map[string]Pattern

// A Pattern is a whole text, or else a JavaScript regular expression. Its JSON is a string, or {source, flags}.
type Pattern struct {
	Text   string `json:"-"`
	Source string `json:"source"`
	Flags  string `json:"flags"`
}

// UnmarshalJSON reads either form.
func (p *Pattern) UnmarshalJSON(data []byte) error {
	*p = Pattern{}
	if json.Unmarshal(data, &p.Text) == nil {
		return nil
	}
	type expression Pattern
	if json.Unmarshal(data, (*expression)(p)) != nil || p.Source == "" {
		return fmt.Errorf("a property is found by a string or a regular expression, not by %s", data)
	}
	return nil
}

func (p Pattern) String() string {
	if p.Source != "" {
		return "/" + p.Source + "/" + p.Flags
	}
	return fmt.Sprintf("%q", p.Text)
}

func (q Query) String() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(q)) {
		parts = append(parts, name+": "+q[name].String())
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// Select returns the visible elements that have all the properties of the query, in document order.
// An element that has the text only because one inside it does is left out.
func Select(query Query, page Page) ([]Match, error) {
	if len(query) == 0 {
		return nil, errors.New("a find needs a property, such as {role: \"button\"}")
	}
	var cheap, all []condition
	for _, name := range slices.Sorted(maps.Keys(query)) {
		c, err := newCondition(name, query[name])
		if err != nil {
			return nil, err
		}
		all = append(all, c)
		if c.sketched {
			cheap = append(cheap, c)
		}
	}
	var indices []int
	for i := range page.Sketches {
		ok, err := meets(&page.Sketches[i], cheap)
		if err != nil {
			return nil, err
		}
		if ok {
			indices = append(indices, i)
		}
	}
	visible, err := page.visible(indices)
	if err != nil {
		return nil, err
	}
	_, byText := query["text"]
	var matches []Match
	for _, match := range visible {
		ok, err := meets(&match.Properties, all)
		if err != nil {
			return nil, err
		}
		if !ok {
			continue
		}
		if last := len(matches) - 1; byText && last >= 0 && encloses(&matches[last].Properties, &match.Properties) {
			matches = matches[:last]
		}
		match.Score = 1
		matches = append(matches, match)
	}
	return matches, nil
}

type condition struct {
	values   func(*Properties) []string
	holds    func(string) (bool, error)
	sketched bool
}

// patternLimit ends an expression that backtracks without end.
const patternLimit = time.Second

func newCondition(name string, pattern Pattern) (condition, error) {
	var c condition
	properties := slices.DeleteFunc(allProperties(), func(p property) bool { return p.text == nil })
	if key, ok := strings.CutPrefix(name, "custom."); ok {
		c.values = func(p *Properties) []string { return []string{p.Custom[key]} }
	} else if name == "class" {
		c.values, c.sketched = func(p *Properties) []string { return p.Classes }, true
	} else if i := slices.IndexFunc(properties, func(p property) bool { return p.name == name }); i >= 0 {
		c.values, c.sketched = func(p *Properties) []string { return []string{properties[i].text(p)} }, properties[i].sketched
	} else {
		var names []string
		for _, p := range properties {
			names = append(names, p.name)
		}
		return c, fmt.Errorf("cannot find by %q: use %s, class or custom.NAME", name, strings.Join(names, ", "))
	}
	if pattern.Source == "" {
		want := strings.Join(strings.Fields(pattern.Text), " ")
		c.holds = func(value string) (bool, error) { return value == want, nil }
		return c, nil
	}
	options := regexp2.RegexOptions(regexp2.ECMAScript)
	if strings.Contains(pattern.Flags, "i") {
		options |= regexp2.IgnoreCase
	}
	if strings.ContainsAny(pattern.Flags, "uv") {
		options |= regexp2.Unicode
	}
	expression, err := regexp2.Compile(pattern.Source, options)
	if err != nil {
		return c, fmt.Errorf("finding by %s: %w", name, err)
	}
	expression.MatchTimeout = patternLimit
	c.holds = expression.MatchString
	return c, nil
}

func meets(p *Properties, conditions []condition) (bool, error) {
	for _, c := range conditions {
		held := false
		for _, value := range c.values(p) {
			ok, err := c.holds(value)
			if err != nil {
				return false, fmt.Errorf("matching a regular expression: %w", err)
			}
			held = held || ok
		}
		if !held {
			return false, nil
		}
	}
	return true, nil
}

// visible describes some elements, and leaves out those that are hidden or gone.
func (p Page) visible(indices []int) ([]Match, error) {
	if len(indices) == 0 {
		return nil, nil
	}
	described, err := p.Describe(indices)
	if err != nil {
		return nil, fmt.Errorf("describing the page's elements: %w", err)
	}
	if len(described) != len(indices) {
		return nil, fmt.Errorf("the page described %d elements of %d", len(described), len(indices))
	}
	var matches []Match
	for i, properties := range described {
		if properties.Tag != "" {
			matches = append(matches, Match{Index: indices[i], Properties: properties})
		}
	}
	return matches, nil
}
