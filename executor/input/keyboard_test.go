package input_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func (s *suite) testKeys(t *testing.T) {
	s.run(t, "type any text", "keydown", []string{`<input id=a type=email value=x><textarea id=b>1</textarea><div id=c contenteditable>old</div>`}, func(r rig) {
		r.must(r.Type(r.ctx, r.el("a"), "A@"))
		r.must(r.Type(r.ctx, r.el("b"), "ą😀\r\n語"))
		r.logged(0, "keydown:A keydown:@ keydown:ą keydown:😀 keydown:Enter keydown:語")
		r.must(r.Type(r.ctx, r.el("c"), "er"))
		r.expect(0, "[a.value, b.value, c.textContent]", "xA@,1ą😀\n語,older")
	})
	s.run(t, "edit by chords", "", []string{`<input id=a value=word><input id=b onkeydown="last = [event.key, event.code, event.keyCode, event.repeat]">`}, func(r rig) {
		control, meta := "Control", "Meta"
		if r.firefox { // it edits only by the system's own modifier
			control, meta = "ControlOrMeta", "ControlOrMeta"
		}
		r.must(r.Press(r.ctx, new(r.el("a")), control+"+A"))
		r.press(meta+"+x", "Tab", "ControlOrMeta+v", control+"+V")
		r.expect(0, "last", "v,KeyV,86,false")
		r.press("Backspace", "Shift+Digit1", "Shift++", "+", "Space", "Numpad7", "Shift+KeyQ")
		r.must(r.KeyDown(r.ctx, "z"))
		r.must(r.KeyDown(r.ctx, "z"))
		r.must(r.KeyUp(r.ctx, "z"))
		r.expect(0, "[a.value, b.value, last]", ",wordwor!++ 7Qzz,z,KeyZ,90,true")
		r.fails(r.Press(r.ctx, nil, "Ctrl+A"), `there is no key "Ctrl"`)
		r.fails(r.Press(r.ctx, nil, "Control+"), `there is no key ""`)
	})
	s.run(t, "fill and clear", "input", []string{`<label id=l>Name <input id=a value=old></label><div id=c contenteditable>old <b>text</b></div>
		<input id=d type=date><input id=fixed readonly><p id=p>text</p>`}, func(r rig) {
		r.must(r.Fill(r.ctx, r.el("l"), "new"))
		r.must(r.Fill(r.ctx, r.el("c"), "plain"))
		r.must(r.Fill(r.ctx, r.el("d"), "2024-02-29"))
		r.fails(r.Fill(r.ctx, r.el("d"), "soon"), "does not take that value")
		r.expect(0, "[a.value, c.textContent, d.value]", "new,plain,2024-02-29")
		r.must(r.Clear(r.ctx, r.el("a")))
		r.expect(0, "a.value", "")
		r.fails(r.Fill(r.ctx, r.el("p"), "x"), "takes no text")
		r.fails(r.Type(r.ctx, r.el("p"), "x"), "does not take the focus")
		r.gaveUp("is read-only", func(ctx context.Context) error { return r.Fill(ctx, r.el("fixed"), "x") })
		r.logged(0, "input:a input:c !input:d input:a")
	})
}

func (s *suite) testControls(t *testing.T) {
	const options = `<option value=s>Small<option disabled>Medium<option value=l>Large<option value=x>Huge</select>`
	s.run(t, "select", "change", []string{`<select id=one onkeydown="return false">` + options + `<select id=many multiple size=2>` + options}, func(r rig) {
		change := "change:one"
		if runtime.GOOS == "darwin" {
			change = "!" + change
		}
		for _, choice := range [][2]string{{"Huge", "x"}, {"s", "s"}, {"Large", "l"}} {
			r.must(r.Select(r.ctx, r.el("one"), choice[0]))
			r.expect(0, "one.value", choice[1])
			r.logged(0, change)
		}
		r.must(r.Select(r.ctx, r.el("many"), "Huge", "s"))
		r.expect(0, "[...many.selectedOptions].map((o) => o.value)", "s,x")
		r.logged(0, "change:many change:many")
		r.must(r.Select(r.ctx, r.el("many")))
		r.expect(0, "many.selectedIndex", "-1")
		r.fails(r.Select(r.ctx, r.el("one"), "s", "l"), "exactly one option")
		r.gaveUp(`has no option "Tiny", only "Small"`, func(ctx context.Context) error { return r.Select(ctx, r.el("one"), "Tiny") })
	})
	s.run(t, "check", "change", []string{`
		<label><input id=gone type=checkbox hidden>a</label>
		<label style="position:relative"><input id=veiled type=checkbox style="opacity:0"><i style="position:absolute;inset:0"></i></label>
		<input id=away type=checkbox style="position:absolute;left:-999px"><label for=away>c</label>
		<input id=dot type=radio><p id=aria role=switch aria-checked=false onclick="ariaChecked = true">e</p><input id=stuck type=checkbox onclick="return false">`}, func(r rig) {
		for _, id := range []string{"gone", "gone", "veiled", "away", "dot", "aria"} {
			r.must(r.Check(r.ctx, r.el(id), true))
		}
		r.must(r.Check(r.ctx, r.el("veiled"), false))
		r.logged(0, "change:gone change:veiled change:away change:dot change:veiled")
		r.fails(r.Check(r.ctx, r.el("dot"), false), "radio button")
		r.gaveUp("did not change", func(ctx context.Context) error { return r.Check(ctx, r.el("stuck"), true) })
	})
	s.run(t, "upload", "change", []string{`<label id=l>Files<input id=many type=file multiple hidden></label>
		<input id=one type=file hidden><button id=b onclick="one.click()">b</button>
		<button id=maker onclick="made = document.createElement('input'); made.type = 'file'; made.click()">m</button>`}, func(r rig) {
		file := filepath.Join(r.TempDir(), "my notes.txt")
		r.must(os.WriteFile(file, []byte("hello"), 0o600))
		r.must(r.Upload(r.ctx, r.el("l"), file, file))
		r.must(r.Upload(r.ctx, r.el("b"), file))
		r.must(r.Upload(r.ctx, r.el("maker"), file))
		r.logged(0, "change:many change:one")
		r.expect(0, "[many.files.length, made.files[0].name]", "2,my notes.txt")
		r.expect(0, "one.files[0].text()", "hello")
		r.fails(r.Upload(r.ctx, r.el("one"), file, file), "one file only")
		r.fails(r.Upload(r.ctx, r.el("one"), file+".gone"), "my notes.txt.gone")
		r.must(r.Upload(r.ctx, r.el("many")))
		r.expect(0, "many.files.length", "0")
	})
}
