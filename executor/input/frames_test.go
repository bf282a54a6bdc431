package input_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"footlight/executor/browser"
	"footlight/executor/input"
)

// nested is a page of one site, in a page of another, in a page of the first.
func nested() []string {
	return []string{
		`<input id=outer><div style="height:1500px"></div><iframe id=f src="AWAY/1" style="border:7px solid;padding:11px;margin-left:50px;width:400px;height:300px"></iframe>`,
		`<input id=field><div style="height:900px"></div><iframe src="HERE/2" style="border:3px solid;padding:20px;transform:scale(.5)"></iframe>`,
		`<meta http-equiv=Content-Security-Policy content="script-src 'none'"><div style="height:500px"></div>
		<button id=b style="width:20px;height:20px;padding:0"></button><a id=link href="AWAY/3">on</a>`,
		`<button id=next>next</button>`,
	}
}

func (s *suite) testFrames(t *testing.T) {
	s.run(t, "of other sites take input", "click", nested(), func(r rig) {
		b := r.in(2, "b")
		r.click(b)
		r.logged(2, "click:b")
		box, err := r.Locate(r.ctx, b)
		r.must(err)
		if box.Width != 10 || box.X != 8+50+7+11+8+346/4.0+(3+20+8)/2.0 {
			r.Errorf("the button is at %+v", box)
		}
		r.must(r.Type(r.ctx, r.in(1, "field"), "in"))
		r.must(r.Type(r.ctx, r.el("outer"), "out"))
		r.must(r.Fill(r.ctx, r.in(1, "field"), "again"))
		r.expect(0, "outer.value", "out")
		r.expect(1, "field.value", "again")

		r.click(r.in(2, "link"))
		if err := r.Click(r.ctx, b, input.ClickOptions{}); !errors.Is(err, input.ErrDetached) {
			r.Errorf("got %v for an element of the last document", err)
		}
		r.must(r.tab.Back(r.ctx))
		r.read(0, `document.body.insertAdjacentHTML("beforeend", "<div id=veil style='position:fixed;inset:0'></div>")`)
		r.gaveUp(`covered by <div id="veil">`, func(ctx context.Context) error { return r.Click(ctx, r.in(1, "field"), input.ClickOptions{}) })

		inner := r.frame(1)
		r.read(0, "f.remove()")
		if err := inner.Call(r.ctx, r.probe(), "read", "new Promise(() => {})", nil); !errors.Is(err, browser.ErrGone) {
			r.Errorf("got %v from a removed frame", err)
		}
	})
	s.run(t, "without scripts take input", "", []string{`<iframe sandbox srcdoc="<input id=box type=checkbox>"></iframe>`}, func(r rig) {
		r.click(r.in(1, "box"))
		r.expect(1, "box.checked", "true")
	})
	t.Run("are found late in a test's tab", func(t *testing.T) {
		r := rig{T: t, ctx: t.Context(), url: serve(t, "click", nested()), scripts: &s.scripts}
		var err error
		r.tab, err = s.browser.NewTab(r.ctx, browser.TabOptions{Binding: "post", Prelude: `onload = () => window === top && post("loaded")`})
		r.must(err)
		defer r.tab.Close()
		r.must(r.tab.Navigate(r.ctx, r.url+"/0"))
		_, err = r.tab.Next(r.ctx)
		r.must(err)
		r.User = input.NewUser(r.tab, s.scripts.Get)
		r.click(r.in(2, "b"))
		r.logged(2, "click:b")
		if got := r.frame(2).URL(); got != r.url+"/2" {
			t.Errorf("the innermost frame is at %q", got)
		}
	})
	t.Run("post through navigations", func(t *testing.T) {
		r := s.open(t, browser.AppOptions{Binding: "post", Prelude: `addEventListener("click", () => post(location.href))`}, "", nested())
		r.must(r.tab.Reload(r.ctx))
		for frame, id := range []string{"outer", "field", "b"} {
			r.click(r.in(frame, id))
			post, err := r.tab.Next(r.ctx)
			r.must(err)
			if post.Frame != r.frame(frame) || post.Payload != post.Frame.URL() {
				t.Errorf("got %+v from frame %d", post, frame)
			}
		}
	})
}

func (s *suite) testNavigations(t *testing.T) {
	pages := []string{`<a id=near href=/1>a</a> <a id=far href=AWAY/1>b</a> <form action=/1><input id=field></form>
		<button id=later onclick="setTimeout(() => location = '/1')">c</button> <button id=asks onclick="if (confirm('Go?')) location = '/1'">d</button>
		<button id=eager onmousedown="location = '/1'">e</button>
		<a id=empty href=/nothing>f</a> <a id=file href=/download>g</a> <a id=hash href=#end>h</a>`,
		`<button id=back onclick="history.back()">back</button>`}
	s.run(t, "are over when the action returns", "", pages, func(r rig) {
		r.fails(r.tab.Back(r.ctx), "no earlier page")
		for _, id := range []string{"near", "far", "field", "later", "asks", "eager"} {
			element := r.el(id)
			if id == "field" {
				r.must(r.Type(r.ctx, element, "x\n"))
			} else {
				r.click(element)
			}
			if at := r.frame(0).URL(); !element.Frame.Gone() || !strings.Contains(at, "/1") {
				r.Fatalf("after %s, the page is %s", id, at)
			}
			r.must(r.tab.Visit(r.ctx, r.url+"/0"))
		}
		r.must(r.tab.Visit(r.ctx, r.url+"/1"))
		r.click(r.el("back"))
		r.expect(0, "location.pathname", "/0")
	})
	s.run(t, "that keep the document do not hold it up", "", pages, func(r rig) {
		top := r.frame(0)
		for _, id := range []string{"empty", "file", "hash"} {
			r.click(r.el(id))
		}
		if top.Gone() || top.URL() != r.url+"/0#end" {
			r.Errorf("the page is %s", top.URL())
		}
		r.must(r.tab.Back(r.ctx))
		r.expect(0, "location.hash", "")
		r.fails(r.tab.Visit(r.ctx, r.url+"/download"), "it is a download")
	})
}
