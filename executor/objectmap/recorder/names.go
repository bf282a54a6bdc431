package recorder

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"footlight/executor/objectmap/recognition"
)

// longestPhrase is the most characters of a page's text that go into a name.
const longestPhrase = 32

var (
	wordStart = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	// generated matches identifiers that no person chose, such as css-1x2y3z or :r1:.
	generated = regexp.MustCompile(`\d.*\d|^[:_«]`)
)

// nameFor names an object as a person would: by what it says, what it is, and which row it belongs to.
func nameFor(o recognition.Object) string {
	noun, isControl := nounOf(o.Properties)
	said, identifier := phrase(o.Name, o.Label, o.Hint), identifierOf(o.Properties)
	// The text of a field or a list is its data, and so is one with a number.
	if noun == "" && (identifier == "" || !strings.ContainsFunc(o.Text, unicode.IsDigit)) || noun == "button" || noun == "link" || noun == "item" {
		said = cmp.Or(said, phrase(o.Text))
	}
	if noun == "heading" {
		said = cmp.Or(phrase(o.Text), said)
	}
	row := ""
	if isControl && (said == "" || noun == "button" || len(o.Apart) > 0) {
		row = rowOf(o)
	}
	var words []string
	switch {
	case row != "" && said == "" && noun != "button":
		words = []string{row, noun}
	case row != "" && !strings.Contains(row, cmp.Or(said, identifier)) || row != "" && said == "":
		words = []string{row, mapFirst(cmp.Or(said, identifier), unicode.ToLower), noun}
	case said != "" && noun == "button":
		words = []string{said}
	default:
		words = []string{cmp.Or(said, identifier, phrase(o.Neighbours)), noun}
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	if n := len(words); n > 1 && strings.HasSuffix(strings.ToLower(words[n-2]), noun) && noun != "" {
		words = words[:n-1]
	}
	return mapFirst(cmp.Or(strings.Join(words, " "), o.Role, o.Tag), unicode.ToUpper)
}

func nounOf(p recognition.Properties) (noun string, isControl bool) {
	switch {
	case p.Tag == "select" || p.Role == "listbox":
		return "list", true
	case slices.Contains([]string{"button", "link", "checkbox", "radio", "switch", "slider", "tab", "option"}, p.Role) && p.Type != "file":
		return p.Role, true
	case p.Tag == "input" || p.Tag == "textarea" || slices.Contains([]string{"textbox", "searchbox", "combobox", "spinbutton"}, p.Role):
		return "field", true
	case slices.Contains([]string{"list", "table", "form", "dialog", "heading"}, p.Role):
		return p.Role, false
	case p.Role == "listitem" || p.Role == "menuitem":
		return "item", false
	}
	return "", false
}

// rowOf returns the name of the row or item around an object, less the object's own text.
func rowOf(o recognition.Object) string {
	for _, ancestor := range o.Ancestors {
		if slices.Contains([]string{"row", "listitem", "article", "treeitem", "group"}, ancestor.Role) {
			return phrase(strings.Replace(ancestor.Name, o.Text, "", 1))
		}
	}
	return ""
}

// identifierOf returns the words of the best name that the page's author gave an element.
func identifierOf(p recognition.Properties) string {
	for _, identifier := range slices.Concat([]string{p.TestID, p.ID, p.Field}, p.Classes) {
		if identifier != "" && !generated.MatchString(identifier) {
			words := strings.FieldsFunc(wordStart.ReplaceAllString(identifier, "$1 $2"), isNotWord)
			return phrase(strings.ToLower(strings.Join(words, " ")))
		}
	}
	return ""
}

// phrase returns the first words of the first text that has any.
func phrase(texts ...string) string {
	for _, text := range texts {
		var kept []rune
		for word := range strings.FieldsSeq(strings.Map(printable, text)) {
			if len(kept) > 0 && len(kept)+utf8.RuneCountInString(word) >= longestPhrase {
				break
			}
			kept = append(kept, []rune(word+" ")...)
		}
		if words := strings.TrimFunc(string(kept[:min(len(kept), longestPhrase)]), isEdge); words != "" {
			return words
		}
	}
	return ""
}

func printable(r rune) rune {
	if unicode.IsPrint(r) {
		return r
	}
	return -1
}

func isNotWord(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }

func isEdge(r rune) bool { return isNotWord(r) && !strings.ContainsRune(`()[]{}"/`, r) }

func mapFirst(text string, change func(rune) rune) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(change(first)) + text[size:]
}

// numbered returns the name, with a number if it is taken.
func numbered(name, separator string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = name + separator + strconv.Itoa(n)
	}
	return free
}
