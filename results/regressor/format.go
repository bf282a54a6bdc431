package regressor

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"footlight/discovery/project"
	"footlight/results/userfile"
)

// The format is described in docs/baselines.md.
const (
	// Suffix makes the name of a baseline file from that of its test file.
	Suffix = project.BaselineSuffix

	signature     = "footlight baselines "
	formatVersion = 1
	lastLine      = "end"
)

// name tells a baseline from the others in its file.
type name struct {
	// Test is the steps from the file to the test, as its heading spells them.
	Test string
	Key  string
}

// book is the content of one baseline file.
type book map[name]string

// step spells one level of a test's name. The occurrence counts earlier siblings with that title.
func step(above, title string, occurrence int) string {
	if above != "" {
		above += " > "
	}
	if occurrence == 0 {
		return above + quote(title)
	}
	return above + quote(title) + " #" + strconv.Itoa(occurrence+1)
}

func (n name) String() string { return n.Test + " : " + quote(n.Key) }

// compare puts a test's numbered keys first, in the order of their numbers.
func (n name) compare(other name) int {
	rank := func(key string) uint64 {
		if number, err := strconv.ParseUint(key, 10, 32); err == nil {
			return number
		}
		return 1 << 32
	}
	if n.Test != other.Test {
		return strings.Compare(n.Test, other.Test)
	}
	return cmp.Or(cmp.Compare(rank(n.Key), rank(other.Key)), strings.Compare(n.Key, other.Key))
}

// fragile reports whether an editor, git or a terminal may change or hide a character. Unlike strconv.IsPrint,
// it does not depend on the version of Unicode.
func fragile(r rune) bool {
	return unicode.IsControl(r) && r != '\t' || r == '\ufeff' || 0x2028 <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069
}

// quote writes a Go string literal.
func quote(text string) string {
	quoted := append(make([]byte, 0, len(text)+2), '"')
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		character := text[:size]
		if fragile(r) || r == '"' || r == '\\' || r == utf8.RuneError && size == 1 {
			character = strconv.QuoteToASCII(character)
			character = character[1 : len(character)-1]
		}
		quoted, text = append(quoted, character...), text[size:]
	}
	return string(append(quoted, '"'))
}

func (b book) encode() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "%s%d\n", signature, formatVersion)
	for _, n := range slices.SortedFunc(maps.Keys(b), name.compare) {
		fmt.Fprintf(&out, "\n== %s\n", n)
		for line := range strings.SplitSeq(b[n], "\n") {
			switch {
			case line == "":
				out.WriteString("|\n")
			case !utf8.ValidString(line) || strings.ContainsFunc(line, fragile) || strings.TrimRightFunc(line, unicode.IsSpace) != line:
				out.WriteString("~ " + quote(line) + "\n")
			default:
				out.WriteString("| " + line + "\n")
			}
		}
	}
	out.WriteString("\n" + lastLine + "\n")
	return out.Bytes()
}

// damage is why a baseline file cannot be read.
type damage struct {
	path   string
	line   int
	reason string
}

func (d *damage) Error() string {
	return fmt.Sprintf("%s:%d: %s", userfile.Shorten(d.path), d.line, d.reason)
}

var (
	conflictMarker = regexp.MustCompile(`^(<{7}|={7}|>{7}|\|{7})`)
	headingPart    = regexp.MustCompile(`^("(?:[^"\\]|\\.)*")(?: #([2-9]|[1-9]\d{1,8}))? ([>:]) `)
)

func decode(path string, content []byte) (book, error) {
	lines := strings.Split(strings.TrimPrefix(string(content), "\ufeff"), "\n")
	d := decoder{texts: map[name][]string{}}
	for i, line := range lines {
		line = strings.TrimRight(line, " \t\r")
		var reason string
		switch {
		case conflictMarker.MatchString(line):
			reason = "the baseline file has a merge conflict; resolve it"
		case i == 0:
			reason = checkSignature(line)
		case line != "":
			if reason = d.take(line); reason != "" {
				reason = "the baseline file is damaged: " + reason + "; repair or restore it"
			}
		}
		if reason != "" {
			return nil, &damage{path, i + 1, reason}
		}
	}
	if !d.ended {
		last := bytes.Count(bytes.TrimSpace(content), []byte("\n")) + 1
		return nil, &damage{path, last, `the baseline file is cut short: its last line is not "` + lastLine + `"; restore it`}
	}
	b := make(book, len(d.texts))
	for n, lines := range d.texts {
		b[n] = strings.Join(lines, "\n")
	}
	return b, nil
}

func checkSignature(line string) (reason string) {
	number, signed := strings.CutPrefix(line, signature)
	switch version, err := strconv.Atoi(number); {
	case !signed || err != nil || version < 1:
		return fmt.Sprintf(`this is no baseline file in UTF-8: its first line is not "%s%d"; restore or move it`, signature, formatVersion)
	case version > formatVersion:
		return fmt.Sprintf("the baseline file has format version %d, and this Footlight reads up to version %d; update Footlight", version, formatVersion)
	}
	return ""
}

// decoder takes the lines after the first that are not blank.
type decoder struct {
	texts   map[name][]string
	current name
	ended   bool
}

func (d *decoder) take(line string) (reason string) {
	mark, rest, _ := strings.Cut(line, " ")
	switch {
	case d.ended:
		return `this line comes after "` + lastLine + `"`
	case !utf8.ValidString(line):
		return "this line is not UTF-8"
	case mark == "==" || line == lastLine:
		if lines, begun := d.texts[d.current]; begun && lines == nil {
			return "the baseline above has no text"
		}
		if d.ended = line == lastLine; !d.ended {
			return d.begin(rest)
		}
		return ""
	case mark != "|" && mark != "~":
		return `this line starts with none of "== ", "| " and "~ "`
	case len(d.texts) == 0:
		return "this text has no heading"
	case mark == "~":
		var ok bool
		if rest, ok = unquote(rest); !ok {
			return "this line is not a quoted string"
		}
	}
	d.texts[d.current] = append(d.texts[d.current], rest)
	return ""
}

func (d *decoder) begin(heading string) (reason string) {
	var ok bool
	if d.current, ok = parseHeading(heading); !ok {
		return `this heading is not of the form == "suite" > "test" : "key"`
	}
	if _, repeated := d.texts[d.current]; repeated {
		return "an earlier baseline has this heading too"
	}
	d.texts[d.current] = nil
	return ""
}

func parseHeading(heading string) (n name, ok bool) {
	for {
		part := headingPart.FindStringSubmatch(heading)
		if part == nil {
			return name{}, false
		}
		title, ok := unquote(part[1])
		if !ok {
			return name{}, false
		}
		number, _ := strconv.Atoi(cmp.Or(part[2], "1"))
		n.Test, heading = step(n.Test, title, number-1), heading[len(part[0]):]
		if part[3] == ":" {
			n.Key, ok = unquote(heading)
			return n, ok
		}
	}
}

func unquote(literal string) (string, bool) {
	text, err := strconv.Unquote(literal)
	return text, err == nil && literal[0] == '"'
}
