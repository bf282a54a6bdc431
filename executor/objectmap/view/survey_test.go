package view_test

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"footlight/executor/objectmap/recognition"
	"footlight/executor/objectmap/view"
)

func TestRolesAndNamesAreChromiums(t *testing.T) {
	page, err := os.ReadFile("testdata/roles.html")
	if err != nil {
		t.Fatal(err)
	}
	l := open(t, string(page))
	// These two properties read the browser's accessibility tree.
	var want map[string][2]string
	l.evaluate(`Object.fromEntries([...document.querySelectorAll("[id]")].filter((e) => e.checkVisibility())
		.map((e) => [e.id, [{generic: "", image: "img"}[e.computedRole] ?? e.computedRole, e.computedName.trim()]]))`, &want)
	got := map[string][2]string{}
	for _, p := range l.describeAll() {
		if p.ID != "" {
			got[p.ID] = [2]string{p.Role, p.Name}
		}
	}
	l.equal("a role and name by Chromium", want["link"], [2]string{"link", "Home"})
	l.equal("roles and names", got, want)
}

func TestSurveyHasWhatIsShown(t *testing.T) {
	l := open(t, `<style>li button { display: none } li:hover button { display: block }</style>
		<p id=first>a</p>
		<div hidden><p id=in-hidden>b</p></div>
		<div id=invisible style="visibility: hidden">c <p id=revealed style="visibility: visible">d</p></div>
		<div id=contents style="display: contents"><input id=transparent type=checkbox style="opacity: 0"></div>
		<details><summary id=summary>e</summary>f<p id=folded>g</p></details>
		<ul><li id=row>h <button id=on-hover>Delete</button></ul>
		<button id=button><span id=decoration>i</span><i id=tagged data-cy=icon></i></button>
		<input id=file type=file hidden><input id=token type=hidden>
		<div data-footlight><button id=own>j</button></div>
		<div id=host><template shadowrootmode=open><p id=shadow>k</p><slot name=s></slot><p id=after-slot>l</p></template>
			<b id=slotted slot=s>m</b><b id=unslotted>n</b></div>
		<iframe id=same src=/inner></iframe><iframe id=cross src=OTHER/outer></iframe><iframe id=unseen hidden src=OTHER/inner></iframe>
		<iframe id=sandboxed sandbox srcdoc="<p id=scriptless>o"></iframe>
		<p id=last>p</p>`,
		"/inner", `<button id=inner>q</button>`, "/outer", `<iframe id=nested src=OWN/inner></iframe><p id=outer>r`)
	survey := l.survey()
	l.equal("the candidates", ids(survey), "first revealed contents transparent summary row button tagged file "+
		"host shadow slotted after-slot same inner cross nested inner outer sandboxed scriptless last")
	l.equal("the page's text", survey.Page.Sketches[0].Text, "a d e h i k m l p")
	l.equal("within a frame", ids(survey.Within(l.element("cross"))), "nested inner outer")
	l.equal("within a host", ids(survey.Within(l.element("host"))), "shadow slotted after-slot")
	l.settle(time.Hour)

	first := l.element("first")
	l.evaluate(`(first.remove(), row.style.visibility = "hidden", same.hidden = true, last.textContent = "changed")`, nil)
	now := l.survey()
	l.equal("the removed element's index", now.IndexOf(first), -1)
	l.equal("the changed text", now.Page.Sketches[len(now.Page.Sketches)-1].Text, "changed")
	for i, sketch := range survey.Page.Sketches {
		if gone := now.IndexOf(survey.Element(i)) < 0; gone != (l.describe(survey.Element(i)).Tag == "") {
			t.Errorf("the survey and the description disagree on whether %s#%s is shown", sketch.Tag, sketch.ID)
		}
	}
	if _, err := l.Data(l.ctx, first); !errors.Is(err, view.ErrHidden) {
		t.Errorf("the data of a removed element: %v", err)
	}
}

func TestSurveysAreNeverStale(t *testing.T) {
	l := open(t, `<style></style><p class=a>one<p class=b>two<div class=d><p>three<p>four</div><span id=late></span><p id=out>five`)
	for _, change := range []string{
		`document.querySelector("p").className = "c"`,
		`document.body.append(document.querySelector(".b"))`,
		`document.querySelector("div").prepend(document.querySelector(".c"))`,
		// No observer hears of these two.
		`document.styleSheets[0].insertRule("div { display: none }")`,
		`late.attachShadow({mode: "open"}).innerHTML = "<button>six</button>"`,
	} {
		before := l.survey().Page.Sketches
		l.evaluate(change, nil)
		after := l.survey().Page.Sketches
		fresh, err := view.New(l.tab, l.scripts.Get).Survey(l.ctx)
		l.must(err)
		l.equal("the sketches after "+change, after, fresh.Page.Sketches)
		l.equal("whether they are as before", cmp.Equal(after, before), false)
	}
	out := l.element("out")
	survey := l.survey()
	l.evaluate(`out.textContent = "seven"`, nil)
	described, err := survey.Page.Describe([]int{survey.IndexOf(out)})
	l.must(err)
	l.equal("a text that changed after the survey", described[0].Text, "seven")
}

func TestProperties(t *testing.T) {
	l := open(t, `<main><iframe title=Orders src=OTHER/orders></iframe></main>
		<a id=relative href="a/b?c#d">a</a><a id=absolute href="OWN/x">b</a><a id=foreign href="OTHER/x">c</a>
		<p id=long>`+strings.Repeat("x", 99)+`😀</p>
		<div class=card><div><h3>Tea</h3></div><div><b>5</b> <button id=tea>Add</button></div></div>
		<div class="card sale"><div><h3>Jam</h3></div><div><b>3</b> <button id=jam>Add</button></div></div>`,
		"/orders", `<form><h2>Edit</h2><input name=id><input name=nodeType><input name=firstChild><input name=parentNode><table><tr><td>Tea<td>5<td>
			<button id=delete name=drop class=" red  small" data-testid=del title="Remove it"
				style="position: absolute; left: 10px; top: 900px; width: 30px; height: 20px"> Delete
				now</button><tr><td>Jam</table><label>Count <input id=count></label></form>`)
	l.equal("a button", l.describe(l.element("delete")), recognition.Properties{
		TestID: "del", Tag: "button", Role: "button", Text: "Delete now", ID: "delete", Field: "drop", Hint: "Remove it",
		Classes: []string{"red", "small"}, Name: "Delete now", Neighbours: "Tea 5",
		Box:  recognition.Box{X: 10, Y: 900, Width: 30, Height: 20},
		Path: "/html[1]/body[1]/form[1]/table[1]/tbody[1]/tr[1]/td[3]/button[1]",
		Ancestors: []recognition.Ancestor{
			{Role: "row", Name: "Tea 5"}, {Role: "table"}, {Role: "form", Name: "Edit"}, {Role: "frame", Name: "Orders"}, {Role: "main"},
		},
	})
	of := func(id string) recognition.Properties { return l.describe(l.element(id)) }
	l.equal("a label", of("count").Label, "Count")
	l.equal("links", []string{of("relative").Link, of("absolute").Link, of("foreign").Link}, []string{"/a/b?c#d", "/x", l.other + "/x"})
	l.equal("a text cut within a character", of("long").Text, strings.Repeat("x", 99))
	l.equal("neighbours in cards", []string{of("tea").Neighbours, of("jam").Neighbours}, []string{"Tea 5", "Jam 3"})

	sketches := l.survey().Page.Sketches
	for i, p := range l.describeAll() {
		p.Name, p.Label, p.Neighbours, p.Box, p.Path, p.Ancestors = "", "", "", recognition.Box{}, "", nil
		l.equal("a sketch", sketches[i], p)
	}
}

func TestNoPropertyHasAFieldsValue(t *testing.T) {
	l := open(t, `<ul><li id=item><label><input type=checkbox> Send <input id=text value=typed1> times</label>
		<textarea id=area>typed2</textarea><select><option>typed3</select><div contenteditable><p>typed4</p></div>
		<div role=combobox>typed5</div><button aria-labelledby="text area">Go</button>
		<input id=password type=password value=hunter2><input id=revealed autocomplete=current-password value=hunter2></ul>`)
	all, _ := json.Marshal(l.describeAll())
	if text := string(all); strings.Contains(text, "typed") || strings.Contains(text, "hunter2") || !strings.Contains(text, "Send times") {
		t.Errorf("the properties are %s", all)
	}
	l.equal("data", []string{l.data("password"), l.data("revealed"), l.data("item")},
		[]string{"null", "null", `"Send typed1 times typed2 typed3 typed4 typed5 Go"`})
}

func TestPagesThatChangeTheirGlobals(t *testing.T) {
	l := open(t, `<ul id=list><li>a<li>b</ul><script>
		Array.prototype.toJSON = function () { return "[an old library's]" };
		Array.from = (item) => [item];
		Object.prototype.extend = function () {};
		Promise = setTimeout = requestAnimationFrame = queueMicrotask = Date = performance.now = () => { throw new Error("faked") };
		var before = Object.getOwnPropertyNames(window).length;
		</script><meta http-equiv=Content-Security-Policy content="default-src 'none'; require-trusted-types-for 'script'">`)
	l.SetProxies([]view.Proxy{{Name: "Item", Source: `{matches: (e) => e.localName === "li"}`}})
	l.equal("data", l.data("list"), `["a","b"]`)
	l.equal("an item's ancestors", l.describeAll()[2].Ancestors, []recognition.Ancestor{{Role: "list"}})
	l.must(l.AwaitChange(l.ctx, brief))
	l.settle(time.Hour)
	unmark, err := l.Mark(l.ctx, []view.Label{{Element: l.element("list"), Text: "1"}})
	l.must(err)
	unmark()
	var leaked int
	l.evaluate(`Object.getOwnPropertyNames(window).length - before`, &leaked)
	l.equal("leaked globals", leaked, 0)
}
