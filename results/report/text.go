package report

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"footlight/discovery/tree"
	"footlight/results"
)

// maxLineBytes keeps a minified file or a dump of data from filling the screen.
const maxLineBytes = 1000

var colorSequence = regexp.MustCompile("\x1b\\[[0-9;:]*m")

// Printable spells out the characters of a message that a terminal would obey. Line breaks and tabs stay,
// and colours that a test library put in are dropped.
func Printable(text string) string {
	lines := splitLines(text)
	for i, line := range lines {
		lines[i] = escape(line)
	}
	return strings.Join(lines, "\n")
}

func splitLines(text string) []string {
	text = strings.ReplaceAll(colorSequence.ReplaceAllString(text, ""), "\r\n", "\n")
	if text = strings.TrimRight(text, "\n"); text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return oneLine(strings.TrimSpace(colorSequence.ReplaceAllString(line, "")))
}

// oneLine makes any text a printable line of bounded length.
func oneLine(text string) string {
	if len(text) > maxLineBytes {
		text = text[:runeStart(text, maxLineBytes)] + "…"
	}
	return escape(text)
}

func runeStart(text string, i int) int {
	for i > 0 && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}

// escape writes control characters other than tabs, and bytes that are not UTF-8, as a Go string would.
func escape(text string) string {
	var escaped strings.Builder
	escaped.Grow(len(text))
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		character := text[:size]
		if r == utf8.RuneError && size == 1 || unicode.IsControl(r) && r != '\t' || unicode.Is(unicode.Bidi_Control, r) {
			character = strings.Trim(strconv.Quote(character), `"`)
		}
		escaped.WriteString(character)
		text = text[size:]
	}
	return escaped.String()
}

// place is file:line, which terminals and editors turn into a link.
func place(folders []string, l tree.Location) string {
	if l.Path == "" {
		return ""
	}
	file := oneLine(tree.Relative(folders, l.Path))
	if l.Line == 0 {
		return file
	}
	return file + ":" + strconv.Itoa(l.Line)
}

// reason is a line that says where and why a test was cut short without failing.
func reason(folders []string, cause results.Failure) string {
	return strings.TrimPrefix(place(folders, cause.Location)+": "+firstLine(cause.Message), ": ")
}

func duration(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
