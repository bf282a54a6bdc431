package recognition

import (
	"maps"
	"slices"
)

// An identifier is a property that names an element whatever it says, as long as no other element has it too.
type identifier struct {
	name string
	same func(old, now *Properties) bool
}

func allIdentifiers() []identifier {
	return []identifier{
		{"testId", func(old, now *Properties) bool { return old.TestID != "" && old.TestID == now.TestID }},
		{"custom", func(old, now *Properties) bool { return len(old.Custom) > 0 && maps.Equal(old.Custom, now.Custom) }},
		{"id", func(old, now *Properties) bool {
			return old.ID != "" && (old.ID == now.ID || slices.Contains(now.Classes, old.ID)) && !generated(old.ID)
		}},
		{"field", func(old, now *Properties) bool { return old.Field != "" && old.Field == now.Field }},
		{"link", func(old, now *Properties) bool {
			return old.Link != "" && now.Link != "" && compareLinks(old, now).similarity == 1
		}},
		{"name", func(old, now *Properties) bool {
			return old.Name != "" && old.Name == now.Name && old.Role == now.Role && !sameText(old.Name, old.Text)
		}},
		{"classes", func(old, now *Properties) bool {
			if !display(old) || kindOf(now) != content {
				return false
			}
			classes := stableClasses(old)
			return len(classes) > 0 && len(without(classes, append([]string{now.ID}, now.Classes...))) == 0
		}},
		{"role", func(old, now *Properties) bool {
			return old.Role == now.Role && old.Name == now.Name &&
				slices.Contains([]string{"status", "log", "timer", "progressbar", "meter", "list", "table", "grid"}, old.Role)
		}},
	}
}

// display is true of an element that shows what may change, unlike a control, heading or item, which its text names.
func display(p *Properties) bool {
	inRow := slices.ContainsFunc(p.Ancestors, func(a Ancestor) bool { return isItem(a.Role) })
	return kindOf(p) == content && p.Role != "heading" && !isItem(p.Role) && !inRow
}

// differ is true if a property that can set look-alikes apart does so.
func differ(name string, a, b *Properties) bool {
	switch name {
	case "name":
		rowA, _ := rowWords(a)
		rowB, _ := rowWords(b)
		return !sameText(caption(a), caption(b)) || !slices.Equal(rowA, rowB)
	case "testId":
		return a.TestID != b.TestID
	case "id":
		return a.ID != b.ID && !moved(a, b)
	case "field":
		return a.Field != b.Field
	case "link":
		return target(a.Link) != target(b.Link)
	case "custom":
		return !maps.Equal(a.Custom, b.Custom)
	case "classes":
		return len(without(stableClasses(a), b.Classes))+len(without(stableClasses(b), a.Classes)) > 0
	case "neighbours":
		return !sameText(a.Neighbours, b.Neighbours)
	case "ancestors":
		return slices.ContainsFunc(a.Ancestors, func(around Ancestor) bool {
			return !isItem(around.Role) && !slices.Contains(b.Ancestors, around)
		})
	}
	return false
}
