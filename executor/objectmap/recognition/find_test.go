package recognition

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestEndings(t *testing.T) {
	remove, tick := button("Delete"), checkbox("", ".toggle")
	todo := "What needs to be done?"
	table := func(name, text string) el { return el{Tag: "table", Role: "table", Name: name, Text: text} }
	status := func(text string) el { return el{Tag: "p", Role: "status", Text: text} }
	heading := func(text string) el {
		return el{Tag: "h1", Role: "heading", Text: text, Name: text, Classes: []string{"title"}}
	}
	menu := func(text string) el {
		return el{Tag: "select", Role: "combobox", Name: "Size", Label: "Size", Text: text}
	}
	wrapped := func(y int) []el {
		at := "/html[1]/body[1]/li[1]"
		return []el{
			{Tag: "li", Text: "Help", Path: at, Box: Box{0, y, 60, 20}},
			{Tag: "div", Text: "Help", Path: at + "/div[1]", Box: Box{0, y, 60, 20}, Neighbours: fmt.Sprint(y)},
			{Tag: "div", Text: "Help", Path: at + "/div[1]/div[1]", Box: Box{0, y, 60, 20}, Neighbours: fmt.Sprint(y)},
		}
	}
	for _, c := range []struct {
		name   string
		before []el
		index  int
		after  []el
		ending Ending
		match  int
	}{
		{"counter by test id", []el{span("2 items left", "@count")}, 0, []el{span("2 items left"), span("Nothing to do", "@count")}, Certain, 1},
		{"counter by id", []el{span("0", "#count")}, 0, []el{span("0"), span("17", "#count")}, Certain, 1},
		{"counter by a class of its own", []el{span("2 items left", ".todo-count")}, 0, []el{span("1 item left", ".todo-count")}, Certain, 0},
		{"counter on a button", []el{button("Count: 0", "#counter")}, 0, []el{button("Count: 1", "#counter")}, Certain, 0},
		{"status", []el{status("Saving")}, 0, []el{status("All done")}, Certain, 0},
		{"table by name", []el{table("Cart", "a 1"), table("Saved", "b 2")}, 0, []el{table("Saved", "a 1"), table("Cart", "c 3")}, Certain, 1},
		{"select with other options", []el{menu("S M")}, 0, []el{menu("L XL")}, Certain, 0},
		{"field with another placeholder", []el{field("", "Try cats", "=q")}, 0, []el{field("", "Try dogs", "=q")}, Certain, 0},
		{"generated id and classes", []el{button("Pay", "#:r1:", ".css-1x2y", ".active")}, 0, []el{button("Pay", "#:r7:", ".css-9z8w")}, Certain, 0},
		{"another port", []el{link("", "http://localhost:3000/a"), link("", "http://localhost:3000/b")}, 1, []el{link("", "http://localhost:4000/b"), link("", "http://localhost:4000/a")}, Certain, 0},
		{"wrappers are no rivals", wrapped(0), 2, wrapped(5), Certain, 2},

		{"relabelled", []el{button("Add to cart"), button("Help")}, 0, []el{button("Add to basket"), button("Help")}, Changed, 0},
		{"relabelled with its test id", []el{button("Buy", "@buy")}, 0, []el{button("Order now", "@buy")}, Changed, 0},
		{"relabelled field", []el{field("Email", "", "=email")}, 0, []el{field("Login", "", "=email")}, Changed, 0},
		{"button turned link", []el{button("Next")}, 0, []el{link("Next", "/2")}, Changed, 0},
		{"equal candidates", []el{button("Save")}, 0, []el{button("Save"), button("Save")}, Ambiguous, 0},
		{"equal relabelled candidates", []el{button("Add to cart")}, 0, []el{button("Add to basket"), button("Add to basket")}, Ambiguous, 0},

		{"Save is not Cancel", []el{button("Save", ".btn"), button("Cancel", ".btn")}, 0, []el{button("Cancel", ".btn")}, NotFound, 0},
		{"Save is not Save as", []el{button("Save")}, 0, []el{button("Save as")}, NotFound, 0},
		{"Enable is not Disable", []el{button("Enable all alerts")}, 0, []el{button("Disable all alerts")}, NotFound, 0},
		{"plus is not minus", []el{button("+")}, 0, []el{button("−")}, NotFound, 0},
		{"a neighbour is no rewording", []el{button("Add to cart"), button("Add to list")}, 0, []el{button("Add to list")}, NotFound, 0},
		{"Item 1 is not Item 2", []el{span("Item 1", ".item"), span("Item 2", ".item")}, 0, []el{span("Item 2", ".item")}, NotFound, 0},
		{"nor with one test id", []el{span("Item 1", "@item"), span("Item 2", "@item")}, 0, []el{span("Item 2", "@item")}, NotFound, 0},
		{"nor in longer words", []el{button("Open the item 1")}, 0, []el{button("Open the item 2")}, NotFound, 0},
		{"another page's heading", []el{heading("Cart")}, 0, []el{heading("Sign in")}, NotFound, 0},
		{"another test id", []el{button("Save", "@save-user")}, 0, []el{button("Save", "@save-team")}, NotFound, 0},
		{"another icon", []el{button("", ".btn", ".edit"), button("", ".btn", ".trash")}, 0, []el{button("", ".btn", ".trash")}, NotFound, 0},
		{"a field is not its label", []el{span("Email"), field("Email", "")}, 1, []el{span("Email")}, NotFound, 0},
		{"another dialog", []el{inside("dialog", "Save changes?", button("OK"))}, 0, []el{inside("dialog", "Erase all?", button("OK"))}, NotFound, 0},
		{"another form", []el{inside("form", "User", button("Save")), inside("form", "Team", button("Save"))}, 0, []el{inside("form", "Team", button("Save"))}, NotFound, 0},
		{"hidden", []el{button("Save")}, 0, []el{button("Save", "."+hidden)}, NotFound, 0},
		{"empty page", []el{button("Save")}, 0, nil, NotFound, 0},

		{"button of a row that is gone", rows(remove, "milk", "eggs"), 2, rows(remove, "eggs"), NotFound, 0},
		{"checkbox of a row that is gone", rows(tick, "Item 1", "Item 2"), 2, rows(tick, "Item 2"), NotFound, 0},
		{"the only row is another", rows(with(remove, "@delete"), "milk"), 2, rows(with(remove, "@delete"), "eggs"), NotFound, 0},
		{"a longer row stays", rows(remove, "buy milk", "buy milk today"), 2, rows(remove, "buy milk today"), NotFound, 0},
		{"the next row takes its test id", rows(with(remove, "@delete-%d"), "a", "b"), 2, rows(with(remove, "@delete-%d"), "b"), NotFound, 0},
		{"rows reordered", rows(tick, "milk", "eggs", "tea"), 2, rows(tick, "tea", "eggs", "milk"), Certain, 8},
		{"rows with counted ids reordered", rows(with(tick, "#t%d"), "milk", "eggs"), 2, rows(with(tick, "#t%d"), "eggs", "milk"), Certain, 5},
		{"rows added", rows(remove, "milk"), 2, rows(remove, "tea", "milk", "eggs"), Certain, 5},
		{"card that is gone", []el{beside("milk", remove), beside("eggs", remove)}, 0, []el{beside("eggs", remove)}, NotFound, 0},
		{"cards reordered", []el{beside("milk", remove), beside("eggs", remove)}, 0, []el{beside("eggs", remove), beside("milk", remove)}, Certain, 1},
		{"one of two twins is gone", []el{remove, remove}, 0, []el{remove}, NotFound, 0},
		{"a third twin", []el{remove, remove}, 1, []el{remove, remove, remove}, Ambiguous, 1},

		{"id turned class", []el{field("", todo, "#new-todo")}, 0, []el{field("", "", ".edit"), field("", todo, ".new-todo")}, Certain, 1},
		{"class turned id", []el{field("", todo, ".new-todo")}, 0, []el{field("", todo, "#new-todo")}, Certain, 0},
		{"field gains a name", []el{field("", todo, ".new-todo")}, 0, []el{field("New Todo Input", todo, ".new-todo")}, Changed, 0},
		{"toggle gains a name", rows(tick, "milk", "eggs"), 5, rows(checkbox("Toggle", ".toggle", ".ng-valid"), "milk", "eggs"), Changed, 5},
		{"name moves to a button beside it", []el{{Tag: "button", Role: "button", Text: "POST/pets Add a pet", Name: "post /pets", Hint: "post /pets"}}, 0, []el{button("POST /pets Add a pet"), {Tag: "button", Role: "button", Name: "post /pets", Hint: "post /pets", Classes: []string{"arrow"}, Box: Box{700, 0, 20, 20}}}, Changed, 0},
		{"route in another notation", []el{link("Active", "#/active")}, 0, []el{link("All", "#!/"), link("Active", "#!/active", ".selected")}, Certain, 1},
		{"caption gains a count", []el{button("Clear completed", "#clear-completed")}, 0, []el{button("Clear completed (1)", ".clear-completed")}, Certain, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			object := learn(t, c.before, c.index)
			if same := find(t, object, nil, c.before); same.Ending != Certain || same.Matches[0].Index != c.index || same.Presence != Present {
				t.Errorf("on the unchanged page: %+v", same)
			}
			got := find(t, object, nil, c.after)
			if got.Ending != c.ending || c.ending != NotFound && got.Matches[0].Index != c.match {
				t.Errorf("want %v at %d, got %+v\nfor %+v", c.ending, c.match, got, object)
			}
		})
	}
}

func TestUnchangedPageIsCertain(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(r, "value") }
		var elements []el
		for range rapid.IntRange(1, 90).Draw(r, "elements") {
			text := pick("", "Save", "save!", "Add to cart", "Add to list", "Item 1")
			e := rapid.SampledFrom([]el{button(text), span(text), link(text, pick("#", "/a")), field(text, ""), checkbox(text)}).Draw(r, "kind")
			e = beside(pick("", "milk"), with(e, pick("#", "#", "#a", "#b1", ".x", ".active", "@t", "=f")))
			if row := pick("", "", "milk", "milk tea"); row != "" {
				e = inside(pick("row", "dialog"), row, e)
			}
			elements = append(elements, e)
		}
		index := rapid.IntRange(0, len(elements)-1).Draw(r, "index")
		stored, _ := json.Marshal(learn(t, elements, index))
		var object Object
		if err := json.Unmarshal(stored, &object); err != nil {
			r.Fatal(err)
		}
		if got := find(t, object, nil, elements); got.Ending != Certain || got.Matches[0].Index != index {
			r.Fatalf("want %d, %s, got %+v", index, stored, got)
		}
	})
}

func TestPresence(t *testing.T) {
	object := learn(t, []el{button("Add to cart")}, 0)
	for want, page := range map[Presence][]el{
		Present: {button("Add to cart"), button("Add to cart")},
		InDoubt: {button("Add to basket")},
		Absent:  {button("Cancel")},
	} {
		if got := find(t, object, nil, page); got.Presence != want {
			t.Errorf("want presence %d, got %+v", want, got)
		}
	}
}

func TestARenamedObjectIsNotAbsent(t *testing.T) {
	table := func(name, text string) el { return el{Tag: "table", Role: "table", Name: name, Text: text} }
	for _, c := range []struct {
		before, after el
		want          Presence
	}{
		{table("Cart", "Tea 2"), table("My Cart", "Tea 2"), InDoubt},
		{table("My Cart", "Tea 2"), table("Cart", "Tea 3"), InDoubt},
		{table("Cart", "Tea 2"), table("Basket", "Tea 2"), InDoubt},
		{button("Save"), button("Save changes"), InDoubt},
		{table("Cart", "Tea 2"), table("Orders", "None yet"), Absent},
		{button("Item 1"), button("Item 2"), Absent},
	} {
		if got := find(t, learn(t, []el{c.before}, 0), nil, []el{c.after}); got.Presence != c.want {
			t.Errorf("%q as %q: want presence %d, got %+v", caption(&c.before), caption(&c.after), c.want, got)
		}
	}
	both := []el{button("Delete"), button("Delete all")}
	if got := find(t, learn(t, both, 0), nil, both[1:]); got.Presence != Absent {
		t.Errorf("a button that was there all along leaves doubt: %+v", got)
	}
}

func TestWeightOfZeroSwitchesOff(t *testing.T) {
	for name, c := range map[string][2][]el{
		"testId":    {{button("Save", "@a")}, {button("Save", "@b")}},
		"text":      {{button("Play", ".player")}, {button("Pause", ".player")}},
		"ancestors": {rows(button("More"), "2 apples")[2:], rows(button("More"), "3 apples")[2:]},
	} {
		object := learn(t, c[0], 0)
		on, off := find(t, object, nil, c[1]), find(t, object, Weights{name: 0}, c[1])
		object.Weights = Weights{name: 0}
		if own := find(t, object, Weights{name: 9}, c[1]); on.Ending != NotFound || off.Ending != Certain || own.Ending != Certain {
			t.Errorf("%s: %v by default, %v when off in the map, %v when off in the object", name, on.Ending, off.Ending, own.Ending)
		}
	}
}

func TestValidate(t *testing.T) {
	if err := DefaultWeights().Validate(); err != nil {
		t.Error(err)
	}
	for _, bad := range []Weights{{"colour": 1}, {"text": -1}} {
		if bad.Validate() == nil {
			t.Errorf("%v passed", bad)
		}
	}
}

func TestShortlist(t *testing.T) {
	orders := rows(button("Delete"), numbered(1000)...)
	object := learn(t, orders, 3*700+2)
	page, described := pageOf(orders[3*50:])
	if got, _ := Find(object, nil, page); got.Ending != Certain || got.Matches[0].Index != 3*650+2 || *described > 80 {
		t.Errorf("described %d for %+v", *described, got)
	}
	if got := find(t, object, nil, slices.Delete(orders, 3*700, 3*701)); got.Ending != NotFound || got.Presence != Absent {
		t.Errorf("without its row: %+v", got)
	}

	var cards []el
	for _, text := range numbered(1000) {
		cards = append(cards, beside(text, button("Delete")))
	}
	if got := find(t, learn(t, cards, 900), nil, cards[1:]); got.Ending != Certain || got.Matches[0].Index != 899 {
		t.Errorf("among cards: %+v", got)
	}

	status := el{Tag: "p", Role: "status", Text: "Order 3 is sent", Box: Box{600, 0, 100, 20}}
	object = learn(t, []el{status}, 0)
	status.Text = "Done"
	if got := find(t, object, nil, append(rows(span("sent"), numbered(100)...), status)); got.Ending != Certain {
		t.Errorf("behind similar words: %+v", got)
	}

	crowded := append(slices.Repeat([]el{button("Add to cart", "."+hidden)}, 300), button("Add to basket"))
	if got := find(t, learn(t, []el{button("Add to cart")}, 0), nil, crowded); got.Ending != Changed || got.Matches[0].Index != 300 {
		t.Errorf("behind hidden elements: %+v", got)
	}
}

func TestPageErrorIsReturned(t *testing.T) {
	gone := errors.New("gone")
	page := Page{[]el{button("Save")}, func([]int) ([]Properties, error) { return nil, gone }}
	if _, err := Find(Object{Properties: button("Save")}, nil, page); !errors.Is(err, gone) {
		t.Errorf("got %v", err)
	}
}

func TestDifferences(t *testing.T) {
	got := Differences(link("Cart", "http://localhost:1/cart", ".a"), link("Basket", "http://localhost:2/cart", ".b"))
	if want := []string{"name", "text", "classes"}; !slices.Equal(got, want) {
		t.Errorf("want %v, got %v", want, got)
	}
}

func BenchmarkFind(b *testing.B) {
	var varied []el
	for i := range 5000 / 4 {
		name := fmt.Sprint("Product ", i)
		varied = append(varied, span(name+" is made of good things, and comes in a box of twelve", ".card", ".card-wide"),
			link(name, fmt.Sprint("/products/", i), ".card-link"), button("Add "+name, ".btn", ".btn-primary"), field("", "Quantity", fmt.Sprint("#quantity-", i)))
	}
	for name, elements := range map[string][]el{"varied": varied, "rows": rows(button("Delete", ".btn"), numbered(1667)...)} {
		b.Run(name, func(b *testing.B) {
			object := learn(b, elements, 3002)
			page, described := pageOf(elements)
			for b.Loop() {
				if got, _ := Find(object, nil, page); got.Ending != Certain {
					b.Fatal(got)
				}
			}
			b.ReportMetric(float64(*described)/float64(b.N), "described/op")
		})
	}
}
