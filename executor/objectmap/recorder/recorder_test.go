package recorder

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"footlight/executor/objectmap"
	"footlight/executor/objectmap/recognition"
)

func TestNames(t *testing.T) {
	row := []recognition.Ancestor{{Role: "listitem", Name: "Buy milk"}}
	for want, p := range map[string]recognition.Properties{
		"Add to cart":                    {Tag: "button", Role: "button", Name: "Add to cart"},
		"Email field":                    {Tag: "input", Role: "textbox", Label: "Email: *"},
		"First name field":               {Tag: "input", Role: "textbox", ID: ":r1:", Field: "firstName"},
		"Buy milk checkbox":              {Tag: "input", Role: "checkbox", Name: "✔", Classes: []string{"toggle"}, Ancestors: row},
		"Buy milk destroy button":        {Tag: "button", Role: "button", Name: "×", Classes: []string{"destroy"}, Ancestors: row},
		"Todo list":                      {Tag: "ul", Role: "list", ID: "todo-list", Text: "Buy milk"},
		"Total":                          {Tag: "span", ID: "total", Text: "12 items"},
		"Read all of our terms and link": {Tag: "a", Role: "link", Name: "Read all of our terms and conditions today"},
		"Canvas":                         {Tag: "canvas"},
	} {
		if got := nameFor(recognition.Object{Properties: p}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	step := Step{method: fill, object: &object{name: `Say "hi"`}, args: quoteAll([]string{"\");\n`${x}`\u2028\x1b<b>"})}
	want := `await page.object("Say \"hi\"").fill("\");\n` + "`${x}`" + `\u2028\u001b<b>");`
	if got := step.String(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyTheUsersMovesAreSteps(t *testing.T) {
	var h history
	for i, move := range []struct {
		byPage           bool
		how, entry, want string
	}{
		{false, "push", "a", ""},
		{true, "push", "b", ""},
		{true, "replace", "b", ""},
		{false, "push", "c", "goto"},
		{false, "traverse", "b", "back"},
		{false, "traverse", "c", "goto"},
		{false, "traverse", "a", "goto"},
		{false, "reload", "a", "reload"},
		{true, "push", "d", ""},
		{false, "traverse", "a", "back"},
	} {
		h.leaving = move.byPage
		if got := h.arrive(arrival{How: move.how, Entry: move.entry}); got != move.want {
			t.Errorf("move %d gave %q, want %q", i, got, move.want)
		}
	}
}

func TestANameTakenMeanwhileIsNotReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), objectmap.FileName)
	c := newCatalog(objectmap.New())
	theirs := recognition.Object{Properties: recognition.Properties{Tag: "a"}}
	if err := objectmap.Edit(path, func(m *objectmap.Map) error { m.Put("Save", theirs); return nil }); err != nil {
		t.Fatal(err)
	}
	ours := &object{name: "Save", isNew: true, Object: recognition.Object{Properties: recognition.Properties{Tag: "button"}}}
	if _, err := c.save(path, []*object{ours}); err != nil {
		t.Fatal(err)
	}
	stored, err := objectmap.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	kept, _ := stored.Object("Save")
	if diff := cmp.Diff(theirs, kept); diff != "" {
		t.Error(diff)
	}
	if code := (Step{method: click, object: ours}).String(); !strings.Contains(code, `"Save 2"`) {
		t.Errorf("the step is %s", code)
	}
}
