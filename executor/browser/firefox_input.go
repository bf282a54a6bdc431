package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// sequence is some actions of one input source, whose state the browser keeps.
func sequence(kind, source string, actions ...object) object {
	return object{"type": kind, "id": source, "actions": actions}
}

func (t *firefoxTab) perform(ctx context.Context, kind, source string, actions ...object) error {
	return t.performTogether(ctx, sequence(kind, source, actions...))
}

func (t *firefoxTab) performTogether(ctx context.Context, sequences ...object) error {
	return t.whileOpen(ctx, func(ctx context.Context) error {
		if err := t.comeForward(ctx); err != nil {
			return err
		}
		err := t.command(ctx, "input.performActions", object{"actions": sequences}, nil)
		// The input may well have led away. A document that is being unloaded refuses events with this code.
		if lostItsDocument(err) || refusedAs(err, "unknown error") && strings.Contains(err.Error(), "NS_ERROR_FAILURE") {
			return nil
		}
		return err
	})
}

func (t *firefoxTab) MovePointer(ctx context.Context, p Pointer) error {
	if p.Modifiers == 0 && p.Held == 0 && t.modifiers != 0 {
		t.modifiers = 0
		if err := t.command(ctx, "input.releaseActions", object{}, nil); err != nil {
			return err
		}
	}
	move := func(x, y float64) error {
		// The browser drops a move to where the pointer is, and would then count the next click with the last.
		if t.pointer == [2]float64{x, y} {
			x = math.Abs(x - 0.001)
		}
		t.pointer = [2]float64{x, y}
		return t.perform(ctx, "pointer", "mouse", object{"type": "pointerMove", "x": x, "y": y})
	}
	if p.X >= 0 && p.Y >= 0 {
		if err := move(p.X, p.Y); !refusedAs(err, "move target out of bounds") {
			return err
		}
	}
	// The only places off the page that the browser allows are along its far edges.
	var reply struct{ Result struct{ Value string } }
	var size [2]float64
	err := t.conn.call(ctx, "script.evaluate", evaluation("`[${innerWidth}, ${innerHeight}]`", object{"context": t.top(), "sandbox": isolatedWorld}), &reply)
	if err == nil {
		err = json.Unmarshal([]byte(reply.Result.Value), &size)
	}
	if err != nil {
		return err
	}
	return move(size[0], size[1])
}

// Button leaves the count to the browser, which starts again at each move.
func (t *firefoxTab) Button(ctx context.Context, p Pointer, button Button, _ int) error {
	if p.Held&button != 0 {
		return t.perform(ctx, "pointer", "mouse", button.action("pointerDown"))
	}
	return t.perform(ctx, "pointer", "mouse", button.action("pointerUp"))
}

func (b Button) action(kind string) object {
	return object{"type": kind, "button": slices.Index([]Button{Left, Middle, Right}, b)}
}

// FinishSeries hurries, since the browser counts only the clicks that come within 640 ms of each other.
func (t *firefoxTab) FinishSeries(ctx context.Context, button Button, count int, hold time.Duration) (bool, error) {
	click := []object{button.action("pointerDown"), button.action("pointerUp")}
	if hold > 0 {
		click = slices.Insert(click, 1, object{"type": "pause", "duration": hold.Milliseconds()})
		return true, t.perform(ctx, "pointer", "mouse", slices.Repeat(click, count)[1:]...)
	}
	// As sequences of their own, the actions share a tick: they keep their order, and none waits for the page.
	var sequences []object
	for _, action := range slices.Repeat(click, count)[1:] {
		sequences = append(sequences, sequence("pointer", "mouse", action))
	}
	return true, t.performTogether(ctx, sequences...)
}

func (t *firefoxTab) Wheel(ctx context.Context, p Pointer, deltaX, deltaY float64) error {
	return t.perform(ctx, "wheel", "wheel", object{
		"type": "scroll", "x": int(p.X), "y": int(p.Y), "deltaX": math.Round(deltaX), "deltaY": math.Round(deltaY),
	})
}

func (t *firefoxTab) Key(ctx context.Context, key KeyEvent) error {
	value, ok := webDriverKey(key)
	if !ok {
		return ChromiumOnly("the key " + key.Key)
	}
	action := object{"type": "keyDown", "value": value}
	if key.Up {
		action["type"] = "keyUp"
	}
	source := "keyboard"
	if slices.Contains([]string{"Shift", "Control", "Alt", "Meta"}, key.Key) {
		t.modifiers = key.Modifiers
	} else if key.Modifiers == 0 && t.modifiers != 0 {
		source = "keyboard with nothing held"
	}
	return t.perform(ctx, "key", source, action)
}

// webDriverKey returns the character that stands for a key in the WebDriver standard's table.
func webDriverKey(key KeyEvent) (string, bool) {
	named := map[string]rune{
		"Backspace": 0xE003, "Tab": 0xE004, "Enter": 0xE006, "NumpadEnter": 0xE007, "Pause": 0xE00B, "Escape": 0xE00C,
		"ShiftLeft": 0xE008, "ControlLeft": 0xE009, "AltLeft": 0xE00A, "MetaLeft": 0xE03D,
		"ShiftRight": 0xE050, "ControlRight": 0xE051, "AltRight": 0xE052, "MetaRight": 0xE053,
		"PageUp": 0xE00E, "PageDown": 0xE00F, "End": 0xE010, "Home": 0xE011, "Insert": 0xE016, "Delete": 0xE017,
		"ArrowLeft": 0xE012, "ArrowUp": 0xE013, "ArrowRight": 0xE014, "ArrowDown": 0xE015,
		"NumpadMultiply": 0xE024, "NumpadAdd": 0xE025, "NumpadSubtract": 0xE027, "NumpadDecimal": 0xE028, "NumpadDivide": 0xE029,
	}
	if character, ok := named[key.Code]; ok {
		return string(character), true
	}
	for _, row := range []struct {
		prefix      string
		first, last int
		zero        rune
	}{{"Numpad", 0, 9, 0xE01A}, {"F", 1, 12, 0xE030}} {
		if n, err := strconv.ParseInt(strings.TrimPrefix(key.Code, row.prefix), 10, 8); err == nil && int(n) >= row.first && int(n) <= row.last {
			return string(row.zero + rune(n)), true
		}
	}
	return key.Key, utf8.RuneCountInString(key.Key) == 1
}

// InsertText uses the editing command, as BiDi has no input method. Firefox sends no beforeinput for that.
func (t *firefoxTab) InsertText(ctx context.Context, text string) error {
	const insert = `((data) => {
		let field = document.activeElement;
		while (field?.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
		if (!document.hasFocus() || !field || "contentWindow" in field) return;
		const before = new InputEvent("beforeinput", { inputType: "insertText", data, bubbles: true, cancelable: true, composed: true });
		if (field.dispatchEvent(before)) document.execCommand("insertText", false, data);
		return "inserted";
	})(%s)`
	if err := t.comeForward(ctx); err != nil {
		return err
	}
	var frames []*Frame
	t.tree.update(func() { frames = slices.Clone(t.tree.documents) })
	for _, f := range frames {
		done, err := firefoxDocument{f, t.conn}.isolated(ctx, fmt.Sprintf(insert, literal(text)))
		if done.Type == "string" || err != nil && !f.Gone() {
			return err
		}
	}
	return nil
}

func (t *firefoxTab) CatchFileChooser(ctx context.Context, _ *Frame, open func() error) (Element, error) {
	t.tree.update(func() { t.chooser = nil })
	if err := open(); err != nil {
		return Element{}, err
	}
	var node string
	var owner *Frame
	if err := t.await(ctx, func() bool {
		if t.chooser != nil {
			node, owner = t.chooser.Element.SharedID, t.tree.document(t.chooser.Context)
		}
		return owner != nil
	}); err != nil {
		return Element{}, noFileChooser(err)
	}
	return firefoxDocument{owner, t.conn}.elementOf(ctx, node)
}

// CatchDrag refuses a drag and drop, which Firefox begins for BiDi's pointer but never carries on.
func (t *firefoxTab) CatchDrag(_ context.Context, move func() (began bool, err error)) (*Drag, error) {
	began, err := move()
	if err == nil && began {
		err = ChromiumOnly("HTML drag and drop")
	}
	return nil, err
}
