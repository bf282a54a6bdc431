package input_test

import (
	"context"
	"errors"
	"testing"

	"footlight/discovery/project"
	"footlight/executor/browser"
	"footlight/executor/input"
)

func (s *suite) testClicks(t *testing.T) {
	s.run(t, "of each kind", "click dblclick contextmenu", []string{`
		<button id=b style="border:5px solid;width:90px;height:50px" onclick="seen=[event.offsetX,event.offsetY,event.shiftKey]" oncontextmenu="return false">b</button>
		<script>setTimeout = requestAnimationFrame = Date = Promise = () => {}</script>`}, func(r rig) {
		r.must(r.Click(r.ctx, r.el("b"), input.ClickOptions{Position: &input.Point{X: 7, Y: 9}, Modifiers: []string{"Shift"}}))
		r.expect(0, "seen", "7,9,true")
		r.must(r.Click(r.ctx, r.el("b"), input.ClickOptions{Count: 2}))
		r.expect(0, "seen[2]", "false")
		r.must(r.Click(r.ctx, r.el("b"), input.ClickOptions{Button: browser.Right}))
		r.logged(0, "click:b click:b click:b dblclick:b contextmenu:b")
		r.click(r.el("b"))
		r.click(r.el("b"))
		r.logged(0, "click:b click:b")
	})
	s.run(t, "reach what a user can", "click", []string{`
		<style>html { scroll-behavior: smooth } #x { display: none } #row:hover #x { display: inline }
		#y { opacity: 0; pointer-events: none } #row2:hover #y { pointer-events: auto }</style>
		<div style="position:fixed;inset:200px 0;background:red"></div>
		<p id=row>row <button id=x>x</button></p><p id=row2>row <button id=y>y</button></p>
		<p style="width:9em;font:16px monospace;line-height:3">some words <a id=wrapped>ab cd</a></p>
		<div id=host>slotted</div><script>host.attachShadow({mode: "open"}).innerHTML = "<button id=inner><slot></slot></button>"</script>
		<div style="height:2000px"></div>
		<div style="height:50px;overflow:auto"><div style="height:500px"></div><button id=deep style="opacity:0">deep</button></div>
		<div style="height:2000px"></div>`}, func(r rig) {
		r.must(r.Hover(r.ctx, r.el("row"), input.HoverOptions{}))
		for _, code := range []string{"x", "y", "wrapped", "deep", "host.shadowRoot.firstChild"} {
			r.click(r.el(code))
		}
		r.logged(0, "click:x click:y click:wrapped click:deep click:inner")
	})
	s.run(t, "say what they wait for", "click", []string{`
		<style>@keyframes slide { to { margin-left: 400px } }</style>
		<button id=unseen style="visibility:hidden">a</button><fieldset disabled><button id=off>b</button></fieldset>
		<p style="position:relative"><button id=under>c</button><i id=veil style="position:absolute;inset:0"></i></p>
		<button id=restless style="animation:slide 100s linear infinite">d</button><button id=far style="position:fixed;left:-500px">e</button>`}, func(r rig) {
		for id, want := range map[string]string{
			"unseen": "is not visible", "off": "is disabled", "under": `is covered by <i id="veil">`, "restless": "keeps moving", "far": "is out of view",
		} {
			r.gaveUp(want, func(ctx context.Context) error { return r.Click(ctx, r.el(id), input.ClickOptions{}) })
		}
		r.logged(0, "")
		r.must(r.Click(r.ctx, r.el("under"), input.ClickOptions{Force: true}))
		r.read(0, `veil.animate([], 200).finished.then(() => veil.remove()), 0`)
		r.click(r.el("under"))
		r.logged(0, "click:veil click:under")

		gone := r.el("under")
		r.read(0, "under.remove()")
		if err := r.Click(r.ctx, gone, input.ClickOptions{}); !errors.Is(err, input.ErrDetached) {
			r.Errorf("got %v for a removed element", err)
		}
	})
	// The guard's being armed is the last thing that a page can notice before the press.
	const onArming = `<script>const listen = addEventListener; let times = 2;
		window.addEventListener = (type, ...rest) => { if (type === "pointerdown" && times-- > 0) shift(); listen(type, ...rest) }</script>`
	s.run(t, "never land on what takes the element's place", "pointerdown mousedown mouseup click focusin", []string{onArming + `
		<style>button { display: block; height: 40px; width: 99px }</style><button id=keep>keep</button>
		<script>shift = () => keep.insertAdjacentHTML("beforebegin", "<button id=wrong>wrong</button>")</script>`}, func(r rig) {
		r.click(r.el("keep"))
		r.logged(0, "pointerdown:keep mousedown:keep focusin:keep mouseup:keep click:keep")
		r.expect(0, `document.querySelectorAll("#wrong").length`, "2")
	})
	s.run(t, "never land in a frame that takes its place", "click", []string{onArming + `
		<button id=keep style="display:block">keep</button><iframe id=ad src="AWAY/1" style="display:block;border:0"></iframe>
		<script>shift = () => ad.after(keep)</script>`, `<button id=wrong style="position:fixed;inset:0;width:100%;height:100%">`}, func(r rig) {
		r.click(r.el("keep"))
		r.logged(0, "click:keep")
		r.logged(1, "")
	})
	s.run(t, "cope with what the press does", "click", []string{`
		<style>button { display: block; height: 40px }</style><p id=note hidden style="height:80px"></p>
		<button id=save onmousedown="note.hidden = false">save</button>
		<button id=menu onmousedown="backdrop.hidden = false">menu</button><div id=backdrop hidden style="position:fixed;inset:0"></div>
		<button id=first onclick="this.remove()">delete</button><button id=second>delete</button>`}, func(r rig) {
		r.click(r.el("save"))
		r.fails(r.Click(r.ctx, r.el("first"), input.ClickOptions{Count: 2}), `gave way to <button id="second">`)
		r.click(r.el("menu"))
		r.expect(0, "backdrop.hidden", "false")
		r.logged(0, "click:save click:first")
	})
	s.run(t, "leave nothing behind after a reset", "", []string{`<p id=p onclick="shifted = event.shiftKey">p</p>`}, func(r rig) {
		r.must(r.KeyDown(r.ctx, "Shift"))
		r.click(r.el("p"))
		r.expect(0, `[shifted, p.matches(":hover")]`, "true,true")
		r.must(r.Reset(r.ctx))
		r.expect(0, `p.matches(":hover")`, "false")
		r.click(r.el("p"))
		r.expect(0, "shifted", "false")
		r.expect(0, "innerWidth", "800")
		r.must(r.tab.SetViewport(r.ctx, 333, 222))
		r.expect(0, "[innerWidth, innerHeight]", "333,222")
		r.must(r.tab.Emulate(r.ctx, project.Viewport{}, project.Device{}))
		r.must(r.tab.Reload(r.ctx))
		r.expect(0, "innerWidth === 333", "false")

		const traits = `[devicePixelRatio, "ontouchstart" in window, navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone,
			(1.5).toLocaleString(), matchMedia("(prefers-color-scheme: dark)").matches]`
		r.expect(0, `matchMedia("(hover: hover) and (pointer: fine)").matches`, "true")
		own := r.read(0, traits)
		device, want := project.Device{Touch: true, Scale: 3, Locale: "de-DE", Timezone: "Asia/Tokyo", ColorScheme: "dark"}, "3,true,de-DE,Asia/Tokyo,1,5,true"
		if r.firefox {
			r.fails(r.tab.Emulate(r.ctx, project.Viewport{}, device), "touch screen needs Chromium")
			device.Touch = false
			r.fails(r.tab.Emulate(r.ctx, project.Viewport{}, device), "(prefers-color-scheme: dark) needs Chromium")
			device.ColorScheme, want = "light", "3,false,de-DE,Asia/Tokyo,1,5,false"
		}
		r.must(r.tab.Emulate(r.ctx, project.Viewport{}, device))
		r.must(r.tab.Reload(r.ctx))
		r.expect(0, traits, want)
		r.must(r.tab.Emulate(r.ctx, project.Viewport{}, project.Device{}))
		r.must(r.tab.Reload(r.ctx))
		r.expect(0, traits, own)
	})
}

func (s *suite) testDragsAndTheWheel(t *testing.T) {
	s.run(t, "drag and drop", "dragstart drop dragend click", []string{`
		<p id=card draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card')">card</p><div style="height:2000px"></div>
		<p id=bin ondragover="return false" ondrop="got = event.dataTransfer.getData('text/plain'); return false">bin</p>`}, func(r rig) {
		err := r.Drag(r.ctx, r.el("card"), r.el("bin"), input.DragOptions{})
		if r.firefox {
			r.fails(err, "HTML drag and drop needs Chromium")
			return
		}
		r.must(err)
		r.expect(0, "got", "card")
		r.click(r.el("card"))
		r.logged(0, "dragstart:card drop:bin dragend:card click:card")
	})
	s.run(t, "a drag that follows the pointer", "pointerdown pointerup", []string{`
		<style>div { position: absolute; width: 60px; height: 60px }</style>
		<div id=slot style="left:300px;top:200px"></div><div id=knob style="left:0;top:0" onpointerdown="this.setPointerCapture(event.pointerId)"
		onpointermove="if (event.buttons) { style.left = event.x - 10 + 'px'; style.top = event.y - 10 + 'px' }"></div>`}, func(r rig) {
		r.must(r.Drag(r.ctx, r.el("knob"), r.el("slot"), input.DragOptions{From: &input.Point{X: 10, Y: 10}, To: &input.Point{X: 20, Y: 30}}))
		r.expect(0, "[knob.offsetLeft, knob.offsetTop]", "310,220")
		r.logged(0, "pointerdown:knob pointerup:knob")
	})
	s.run(t, "the wheel", "wheel", []string{`
		<div id=pane style="height:99px;overflow:auto"><div style="height:999px"></div></div>
		<script>ended = new Promise((done) => pane.onscroll = () => pane.scrollTop === 120 && done(true))</script>`}, func(r rig) {
		r.must(r.Wheel(r.ctx, r.el("pane"), 0, 120))
		r.logged(0, "wheel:pane")
		r.expect(0, "ended", "true")
	})
}
