package recognition

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A score ranks elements, but cannot say that the best one is the object: the button that slides into the place of a
// removed one agrees with it in all but a word. That is decided here, from the properties that identify.

// A standing is how far an element can be the object.
type standing int

const (
	other     standing = iota // something says that it is another element
	unproven                  // nothing says that it is the object
	altered                   // it can be the object, with a change that a person should see
	identical                 // all that identifies it agrees
)

// A kind is what a user does with an element.
type kind int

const (
	content kind = iota
	pressable
	toggle
	entry
)

func kindOf(p *Properties) kind {
	switch p.Role {
	case "button", "link", "menuitem", "tab", "option", "treeitem":
		return pressable
	case "checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio":
		return toggle
	case "textbox", "searchbox", "combobox", "listbox", "spinbutton", "slider":
		return entry
	}
	switch p.Tag {
	case "a", "button", "summary":
		return pressable
	case "input", "select", "textarea":
		return entry
	}
	return content
}

func isItem(role string) bool {
	return role == "row" || role == "listitem" || role == "article" || role == "treeitem" || role == "option"
}

// caption is what a user would call an element.
func caption(p *Properties) string { return cmp.Or(p.Name, p.Label, p.Text, p.Hint) }

// rowWords are those of the row or item around an element, less its own.
func rowWords(p *Properties) (row []string, inRow bool) {
	for _, a := range p.Ancestors {
		if isItem(a.Role) {
			inRow = true
			if row = words(a.Name); p.Role != "button" { // an item's name leaves out its buttons
				row = without(row, words(p.Text))
			}
			if len(row) > 0 {
				break
			}
		}
	}
	return row, inRow
}

// stand judges an element that has the given identifiers of the object.
func (s *search) stand(now *Properties, anchors []string) standing {
	old := &s.object.Properties
	for _, name := range s.object.Apart {
		if s.weights[name] > 0 && differ(name, old, now) {
			return other
		}
	}
	return min(s.standByKind(now), s.standByWords(now, anchors), s.standByRow(now, anchors),
		s.standByDialog(now, anchors), s.standByIdentifiers(now, anchors))
}

func (s *search) standByKind(now *Properties) standing {
	old := &s.object.Properties
	a, b := kindOf(old), kindOf(now)
	switch {
	case s.weights["role"] == 0 || old.Role+old.Tag == "":
		return identical
	case a != b && max(a, b) > pressable:
		return unproven
	case a != b, old.Role != "" && old.Role != now.Role, (old.Type == "password") != (now.Type == "password") && old.Type != "":
		return altered
	}
	return identical
}

func (s *search) standByWords(now *Properties, anchors []string) standing {
	old := &s.object.Properties
	a, b := s.caption(old), s.caption(now)
	anchored := len(anchors) > 0
	switch {
	case a == "" && anchored, a != "" && sameText(a, b):
		return identical
	case a == "":
		return s.standByLooks(now)
	case anchored && s.textIsData(anchors):
		return identical
	case slices.ContainsFunc(s.object.Unlike, func(unlike string) bool { return sameText(unlike, b) }):
		return other
	case anchored && recounted(a, b) && !slices.Equal(anchors, []string{"link"}):
		return identical
	case anchored && kindOf(old) == entry && a == old.Hint && b == now.Hint:
		return identical // a placeholder is an example, and no name
	case anchored, reworded(a, b) && !isItem(old.Role) && !s.renamed(now) && !s.leadsElsewhere(now):
		return altered
	case b == "" && s.inOwnRow(now):
		return min(altered, s.standByLooks(now))
	case s.weights["hint"] > 0 && old.Hint != "" && old.Hint == now.Hint && kindOf(old) == entry && (old.Label == "" || now.Label == ""):
		return altered
	case s.weights["text"] > 0 && old.Text != "" && sameText(old.Text, now.Text) && (a == old.Text || b == now.Text):
		return altered // it has gained or lost an aria-label
	}
	return unproven
}

// standByLooks judges for an object with no words and no identifier, such as an icon.
func (s *search) standByLooks(now *Properties) standing {
	old := &s.object.Properties
	a, b := stableClasses(old), stableClasses(now)
	if s.weights["classes"] == 0 {
		a, b = nil, nil
	}
	kept := common(a, b)
	switch {
	case s.exact(now):
		return identical
	case moved(old, now), s.weights["link"] > 0 && compareLinks(old, now).similarity == 1 && old.Tag == now.Tag && s.caption(now) == "":
		return altered
	case kept < min(len(a), len(b)), kindOf(old) != kindOf(now), kept == 0 && s.caption(now) != "" && !s.inOwnRow(now):
		return unproven
	case s.weights["id"] > 0 && old.ID != now.ID && old.ID != "" && !generated(old.ID),
		s.weights["link"] > 0 && target(old.Link) != target(now.Link),
		len(a) != len(b), s.caption(now) != "":
		if kept == 0 && !s.inOwnRow(now) {
			return unproven
		}
		return altered
	case kept > 0 || s.inOwnRow(now):
		return identical
	}
	return altered
}

// textIsData is true of a counter, a status or a list that something other than its text identifies.
func (s *search) textIsData(anchors []string) bool {
	old := &s.object.Properties
	return len(anchors) > 0 && kindOf(old) != pressable && (old.Role == "heading" && !slices.Equal(anchors, []string{"name"}) ||
		kindOf(old) == content && (old.Name == "" || sameText(old.Name, old.Text)) || slices.Contains(anchors, "name"))
}

func (s *search) inOwnRow(now *Properties) bool {
	row, _ := rowWords(now)
	return len(s.row) > 0 && slices.Equal(s.row, row)
}

// standByRow keeps a control to its row, even if that was the only row when it was learned.
func (s *search) standByRow(now *Properties, anchors []string) standing {
	if len(s.row) == 0 || s.inOwnRow(now) {
		return identical
	}
	// A test id or a field's name is often the same in each row. An id and a link are not.
	apart := slices.Contains(s.object.Apart, "row")
	if !apart && (slices.Contains(anchors, "id") || slices.Contains(anchors, "link") || s.textIsData(anchors) && kindOf(now) == content) {
		return identical
	}
	row, inRow := rowWords(now)
	if !inRow {
		row = words(now.Neighbours)
	}
	// A row may gain the caption of a new control, but "Buy milk" is not "Buy milk today" if they stood side by side.
	added := without(row, s.row)
	if len(without(s.row, row)) == 0 && len(added) <= len(s.row) && !slices.ContainsFunc(added, hasDigit) && (inRow || len(added) == 0) &&
		!slices.Contains(s.object.Unlike, strings.Join(row, " ")) {
		return altered
	}
	return other
}

func (s *search) standByIdentifiers(now *Properties, anchors []string) standing {
	old := &s.object.Properties
	switch {
	case s.weights["custom"] > 0 && len(old.Custom) > 0 && !maps.Equal(old.Custom, now.Custom):
		if len(anchors) == 0 && s.caption(old) == "" {
			return other
		}
		return altered
	case s.weights["testId"] > 0 && old.TestID != "" && old.TestID != now.TestID:
		if now.TestID == "" || len(anchors) > 0 || s.inOwnRow(now) {
			return altered
		}
		return other
	case len(anchors) == 0 && s.renamed(now):
		return altered
	}
	return identical
}

// renamed is true of an element with another id or field name than the object's.
func (s *search) renamed(now *Properties) bool {
	old := &s.object.Properties
	return s.weights["id"] > 0 && old.ID != "" && now.ID != "" && old.ID != now.ID && !generated(old.ID) ||
		s.weights["field"] > 0 && old.Field != "" && now.Field != "" && old.Field != now.Field && !generated(old.Field)
}

func (s *search) leadsElsewhere(now *Properties) bool {
	link := compareLinks(&s.object.Properties, now)
	return s.weights["link"] > 0 && link.part == 1 && link.similarity < 0.25
}

// standByDialog keeps the OK button of one question from answering another.
func (s *search) standByDialog(now *Properties, anchors []string) standing {
	dialog := func(p *Properties) string {
		for _, a := range p.Ancestors {
			if a.Role == "dialog" || a.Role == "alertdialog" {
				return a.Name
			}
		}
		return ""
	}
	a, b := dialog(&s.object.Properties), dialog(now)
	switch {
	case s.weights["ancestors"] == 0 || len(anchors) > 0 || a == "" || sameText(a, b):
		return identical
	case b == "" || reworded(a, b):
		return altered
	}
	return other
}

// caption leaves out the properties that are switched off.
func (s *search) caption(p *Properties) string {
	name, on := p.Name, s.weights["name"] > 0
	var first string
	for _, source := range [][2]string{{"label", p.Label}, {"text", p.Text}, {"hint", p.Hint}} {
		if s.weights[source[0]] > 0 {
			first = cmp.Or(first, source[1])
		} else if sameText(name, source[1]) {
			on = false
		}
	}
	if on && name != "" {
		return name
	}
	return first
}
