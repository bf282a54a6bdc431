package view_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"footlight/executor/browser"
	"footlight/executor/objectmap/view"
)

func TestData(t *testing.T) {
	cases := []struct{ id, markup, want string }{
		{"text", `<div id=text style="text-transform: uppercase">One<b>!</b><p>two<br>three<i hidden>no</i></div>`, `"One! two three"`},
		{"shadow", `<p id=shadow><template shadowrootmode=open>Hi <slot></slot></template>you</p>`, `"Hi you"`},
		{"field", `<input id=field value=old><script>field.value = " new "</script>`, `" new "`},
		{"area", "<textarea id=area>a\nb</textarea>", `"a\nb"`},
		{"box", `<input id=box type=checkbox checked>`, `true`},
		{"mixed", `<div id=mixed role=checkbox aria-checked=mixed>All</div>`, `"mixed"`},
		{"select", `<select id=select><option>S<optgroup label=Big><option selected value=l>L</select>`, `{"options":["S","L"],"selected":["L"]}`},
		{"listbox", `<div id=listbox role=listbox><p role=option>a<p role=option aria-selected=true>b</div>`, `{"options":["a","b"],"selected":["b"]}`},
		{"list", `<ul id=list><li>a<li hidden>b<li>c<ul><li>d</ul></ul>`, `["a","c d"]`},
		{"empty", `<ol id=empty></ol>`, `[]`},
		{"table", `<table id=table><tr><th>Name<th>Count<tr><td>Tea<td><input value=2></table>`, `[["Name","Count"],["Tea","2"]]`},
		{"grid", `<div id=grid role=grid><div><div role=row><i role=gridcell>1</i><i role=gridcell>2</i></div></div></div>`, `[["1","2"]]`},
		{"link", `<a id=link href=OWN/help>Help</a>`, `{"text":"Help","link":"/help"}`},
		{"image", `<img id=image alt=Logo src=logo.png>`, `{"name":"Logo","link":"/logo.png"}`},
		{"progress", `<progress id=progress value=3 max=4></progress>`, `{"value":3,"max":4}`},
		{"busy", `<div id=busy role=progressbar></div>`, `{"value":null,"max":100}`},
	}
	var page strings.Builder
	for _, c := range cases {
		page.WriteString(c.markup)
	}
	l := open(t, page.String())
	for _, c := range cases {
		l.equal(c.id, l.data(c.id), c.want)
	}
}

func TestHierarchyAndPoints(t *testing.T) {
	l := open(t, `<style>* { margin: 0; padding: 0 } iframe { position: fixed; left: 100px; top: 100px; border: 5px solid; padding: 5px; scale: 2; transform-origin: 0 0 }</style>
		<main id=main><div class=wrapper><button id=save style="position: fixed; left: 0; top: 0"><b>Save</b></button></div>
		<iframe id=frame src=OTHER/inner></iframe></main>`,
		"/inner", `<body style="margin: 0"><div><template shadowrootmode=open>
			<button id=deep style="position: fixed; left: 20px; top: 20px; width: 6px; height: 6px; padding: 0"></button></template></div>`)
	idsOf := func(elements ...browser.Element) (ids []string) {
		for _, element := range elements {
			ids = append(ids, l.describe(element).ID)
		}
		return ids
	}
	for id, want := range map[string][]string{"main": {"save", "frame"}, "frame": {"deep"}, "save": nil} {
		children, err := l.Children(l.ctx, l.element(id))
		l.must(err)
		l.equal("the children of "+id, idsOf(children...), want)
		for _, child := range children {
			parent, err := l.Parent(l.ctx, child)
			l.must(err)
			l.equal("the parent of a child", idsOf(parent), []string{id})
		}
	}
	if _, err := l.Parent(l.ctx, l.element("main")); !errors.Is(err, view.ErrNoParent) {
		t.Errorf("the parent of the outermost object: %v", err)
	}

	for id, at := range map[string]float64{"save": 8, "deep": 100 + 2*(10+23), "frame": 102} {
		element, err := l.At(l.ctx, at, at)
		l.must(err)
		l.equal("the object at a point", idsOf(element), []string{id})
	}
	if _, err := l.At(l.ctx, -1, 0); !errors.Is(err, view.ErrNothingThere) {
		t.Errorf("the object outside the viewport: %v", err)
	}
}

func TestProxies(t *testing.T) {
	l := open(t, `<div id=stars data-of=Tea style="position: fixed; inset: 0"><i style="display: block; height: 50px">**</i></div>`)
	l.equal("data with no proxy", l.data("stars"), `"**"`)
	l.SetProxies([]view.Proxy{{Name: "Rating", Source: `{
		matches(e) { return e.hasAttribute("data-of") },
		properties: (e) => ({name: "Rating of " + e.dataset.of, product: e.dataset.of + "\t"}),
		data: (e) => ({stars: e.textContent.length}),
	}`}})
	l.equal("data", l.data("stars"), `{"stars":2}`)
	hit, err := l.At(l.ctx, 10, 10)
	l.must(err)
	custom := map[string]string{"proxy": "Rating", "product": "Tea"}
	l.equal("the name", l.describe(hit).Name, "Rating of Tea")
	l.equal("custom properties", l.describe(hit).Custom, custom)
	survey := l.survey()
	l.equal("those of the sketch", survey.Page.Sketches[survey.IndexOf(hit)].Custom, custom)

	l.SetProxies([]view.Proxy{{Name: "Closure", Source: `{matches: (e) => e.matches(selector)}`}})
	if _, err := l.Survey(l.ctx); err == nil || !strings.Contains(err.Error(), `the proxy "Closure" threw ReferenceError: selector`) {
		t.Errorf("a survey with a faulty proxy: %v", err)
	}
}

func TestMarksShowAndLeaveNoTrace(t *testing.T) {
	l := open(t, `<p id=text>Text</p>`)
	screenshot := func() []byte {
		png, err := l.tab.Screenshot(l.ctx)
		l.must(err)
		return png
	}
	plain, properties := screenshot(), l.describeAll()
	unmark, err := l.Mark(l.ctx, []view.Label{{Element: l.element("text"), Text: "<b>0.93"}})
	l.must(err)
	l.equal("whether the marked page looks the same", bytes.Equal(screenshot(), plain), false)
	l.equal("its properties", l.describeAll(), properties)
	unmark()
	l.equal("whether the unmarked page looks the same", bytes.Equal(screenshot(), plain), true)
}

func TestNoLabelHidesAnother(t *testing.T) {
	l := open(t, `<body style="margin: 0 8px"><div id=top style="height: 10px">a</div><div id=next style="margin-top: 18px">b</div>`)
	marked := func(top, next string) []byte {
		_, err := l.Mark(l.ctx, []view.Label{{Element: l.element("top"), Text: top}, {Element: l.element("next"), Text: next}})
		l.must(err)
		png, err := l.tab.Screenshot(l.ctx)
		l.must(err)
		return png
	}
	both := marked("1", "2")
	l.equal("whether the first label is hidden", bytes.Equal(marked("3", "2"), both), false)
	l.equal("whether the second label is hidden", bytes.Equal(marked("1", "3"), both), false)
}
