package recognition

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
)

type el = Properties

// hidden is a class that hides an element of a test's page.
const hidden = "test-hidden"

// pageOf lays elements out one below the other, and counts those that are described.
func pageOf(elements []el) (Page, *int) {
	described := new(int)
	page := Page{Describe: func(indices []int) ([]Properties, error) {
		*described += len(indices)
		all := make([]Properties, len(indices))
		for n, i := range indices {
			e := elements[i]
			if len(e.Classes) > 0 && e.Classes[0] == hidden {
				continue
			}
			e.Path = cmp.Or(e.Path, fmt.Sprintf("/html[1]/body[1]/%s[%d]", e.Tag, i+1))
			e.Box = cmp.Or(e.Box, Box{X: 10, Y: 30 * i, Width: 100, Height: 20})
			all[n] = e
		}
		return all, nil
	}}
	for _, e := range elements {
		e.Name, e.Label, e.Neighbours, e.Path, e.Box, e.Ancestors = "", "", "", "", Box{}, nil
		page.Sketches = append(page.Sketches, e)
	}
	return page, described
}

func learn(t testing.TB, elements []el, index int) Object {
	t.Helper()
	page, _ := pageOf(elements)
	object, err := Learn(index, page)
	if err != nil {
		t.Fatal(err)
	}
	return object
}

func find(t testing.TB, object Object, weights Weights, elements []el) Verdict {
	t.Helper()
	page, _ := pageOf(elements)
	verdict, err := Find(object, weights, page)
	if err != nil {
		t.Fatal(err)
	}
	return verdict
}

// with changes an element by "#id", ".class", "@testId" or "=field".
func with(e el, marks ...string) el {
	for _, mark := range marks {
		switch value := mark[1:]; mark[0] {
		case '#':
			e.ID = value
		case '.':
			e.Classes = append(e.Classes[:len(e.Classes):len(e.Classes)], value)
		case '@':
			e.TestID = value
		case '=':
			e.Field = value
		}
	}
	return e
}

func button(text string, marks ...string) el {
	return with(el{Tag: "button", Role: "button", Text: text, Name: text}, marks...)
}

func span(text string, marks ...string) el { return with(el{Tag: "span", Text: text}, marks...) }

func link(text, to string, marks ...string) el {
	return with(el{Tag: "a", Role: "link", Text: text, Name: text, Link: to}, marks...)
}

func field(label, placeholder string, marks ...string) el {
	return with(el{Tag: "input", Role: "textbox", Type: "text", Label: label, Hint: placeholder, Name: cmp.Or(label, placeholder)}, marks...)
}

func checkbox(name string, marks ...string) el {
	return with(el{Tag: "input", Role: "checkbox", Type: "checkbox", Name: name, Hint: name}, marks...)
}

func inside(role, name string, e el) el {
	e.Ancestors = append(e.Ancestors[:len(e.Ancestors):len(e.Ancestors)], Ancestor{role, name})
	return e
}

func beside(neighbours string, e el) el {
	e.Neighbours = neighbours
	return e
}

// rows gives an item, its label and a copy of the control for each text. "%d" in a test id or id is the row's number.
func rows(control el, texts ...string) []el {
	var all []el
	for i, text := range texts {
		path, number := fmt.Sprintf("/html[1]/body[1]/ul[1]/li[%d]", i+1), strings.NewReplacer("%d", fmt.Sprint(i))
		item := el{Tag: "li", Role: "listitem", Text: strings.TrimSpace(text + " " + control.Text), Path: path, Box: Box{0, 40 * i, 500, 40}}
		label := inside("listitem", text, el{Tag: "label", Text: text, Path: path + "/label[1]", Box: Box{0, 40 * i, 400, 40}})
		own := inside("listitem", text, beside(text, control))
		own.TestID, own.ID, own.Path, own.Box = number.Replace(own.TestID), number.Replace(own.ID), path+"/"+own.Tag+"[1]", Box{450, 40 * i, 40, 40}
		all = append(all, item, label, own)
	}
	return all
}

func numbered(n int) []string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = fmt.Sprint("Order ", i)
	}
	return texts
}
