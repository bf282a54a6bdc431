package input

import (
	"fmt"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/chromedp/kb"

	"footlight/executor/browser"
)

// The values of KeyboardEvent.location.
const (
	onLeft = iota + 1
	onRight
	onKeypad
)

// key is a key of a US keyboard, or a character that it lacks.
type key struct {
	value, code, text string
	keyCode, location int
	modifier          browser.Modifiers
	// literal keeps its value whichever modifiers are held.
	literal bool
}

func (k key) same(other key) bool {
	return k.code == other.code && (k.code != "" || k.value == other.value)
}

// keyNamed takes a value of KeyboardEvent.key, such as "a", "é" or "Enter", or of KeyboardEvent.code, such as "KeyA".
func keyNamed(name string) (key, error) {
	if r, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) {
		return keyTyping(r), nil
	}
	if name == "ControlOrMeta" {
		if name = "Control"; runtime.GOOS == "darwin" {
			name = "Meta"
		}
	}
	if k, ok := modifierNamed(name); ok {
		return k, nil
	}
	if k, ok := keypadNamed(name); ok {
		return k, nil
	}
	for _, known := range kb.Keys {
		if !known.Shift && (known.Code == name || known.Key == name) {
			return fromLayout(known), nil
		}
	}
	return key{}, fmt.Errorf("there is no key %q: give one character, or a name such as Enter, ArrowLeft, Control or KeyA", name)
}

func keyTyping(r rune) key {
	if r == '\n' {
		r = '\r'
	}
	// Above ASCII, the layout uses letters of other scripts to stand for keys such as F1.
	if known, ok := kb.Keys[r]; ok && r <= unicode.MaxASCII {
		return fromLayout(known)
	}
	return key{value: string(r), text: string(r)}
}

func fromLayout(known *kb.Key) key {
	return key{value: known.Key, code: known.Code, text: known.Text, keyCode: int(known.Windows)}
}

func modifierNamed(name string) (key, bool) {
	for _, k := range []key{
		{value: "Shift", keyCode: 16, modifier: browser.Shift},
		{value: "Control", keyCode: 17, modifier: browser.Control},
		{value: "Alt", keyCode: 18, modifier: browser.Alt},
		{value: "Meta", keyCode: 91, modifier: browser.Meta},
	} {
		switch name {
		case k.value, k.value + "Left":
			k.code, k.location = k.value+"Left", onLeft
			return k, true
		case k.value + "Right":
			k.code, k.location = name, onRight
			return k, true
		}
	}
	return key{}, false
}

func keypadNamed(name string) (key, bool) {
	const firstKeyCode, values = 96, "0123456789*+,-./"
	if name == "NumpadEnter" {
		k := keyTyping('\r')
		k.code, k.location = name, onKeypad
		return k, true
	}
	for i, suffix := range strings.Fields("0 1 2 3 4 5 6 7 8 9 Multiply Add Comma Subtract Decimal Divide") {
		if name == "Numpad"+suffix {
			return key{value: values[i : i+1], text: values[i : i+1], code: name, keyCode: firstKeyCode + i, location: onKeypad}, true
		}
	}
	return key{}, false
}

// under returns the key as it is with the modifiers held.
func (k key) under(modifiers browser.Modifiers) key {
	shortcut := modifiers&^browser.Shift != 0
	switch {
	case k.literal:
	case modifiers&browser.Shift != 0:
		for _, known := range kb.Keys {
			if known.Shift && known.Code == k.code {
				k = fromLayout(known)
			}
		}
	case shortcut && strings.HasPrefix(k.code, "Key"):
		k.value = strings.ToLower(k.value) // "Control+A" names the key by its cap
	}
	if shortcut {
		k.text = ""
	}
	return k
}

// command returns the editing command of a shortcut. On macOS these belong to the system's menus, which a
// browser's input never reaches. Both spellings work everywhere, so that a test need not know where it runs.
func (k key) command(modifiers browser.Modifiers) string {
	with, shift := modifiers&^browser.Shift, modifiers&browser.Shift != 0
	if with != browser.Control && with != browser.Meta {
		return ""
	}
	move := map[string]string{
		"ArrowLeft": "moveToBeginningOfLine", "ArrowRight": "moveToEndOfLine",
		"ArrowUp": "moveToBeginningOfDocument", "ArrowDown": "moveToEndOfDocument",
	}[k.code]
	switch {
	case with == browser.Meta && move != "" && shift:
		return move + "AndModifySelection"
	case with == browser.Meta && move != "":
		return move
	case shift:
		return map[string]string{"KeyZ": "redo"}[k.code]
	}
	return map[string]string{"KeyA": "selectAll", "KeyC": "copy", "KeyX": "cut", "KeyV": "paste", "KeyZ": "undo"}[k.code]
}

// chordKeys splits a chord such as "Control+Shift+Z". A plus sign where a key is due is that key.
func chordKeys(chord string) []string {
	var names []string
	for len(chord) > 1 {
		i := strings.Index(chord[1:], "+") + 1
		if i == 0 {
			break
		}
		names, chord = append(names, chord[:i]), chord[i+1:]
	}
	return append(names, chord)
}
