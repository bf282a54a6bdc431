package jstests

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"footlight/discovery/project"
)

// title is the name of a table's row in one major version of Vitest.
type title struct {
	major int
	text  string
	// widest is the room that its values need in order not to be shortened.
	widest  int
	unknown bool
}

// titles has a row's name for each version in which it is known.
type titles []title

func titlesOf(pattern string, row value, index int) (known titles) {
	numbers := strings.NewReplacer("%%", "%%", "%#", strconv.Itoa(index), "%$", strconv.Itoa(index+1))
	for _, major := range []int{4, 5} {
		t := title{major: major}
		if t.format(numbers.Replace(pattern), row); !t.unknown {
			known = append(known, t)
		}
	}
	return known
}

// roomOf returns the length from which a project's Vitest shortens a value in a name, or 0 for none.
func roomOf(framework project.Framework) int {
	const usual = 40
	var config struct {
		TaskTitleValueFormatTruncate int
		ChaiConfig                   struct{ TruncateThreshold int }
	}
	config.TaskTitleValueFormatTruncate, config.ChaiConfig.TruncateThreshold = usual, usual
	_ = json.Unmarshal(framework.Options, &config) // what cannot be read stays as usual
	if framework.Major == 4 {
		return config.ChaiConfig.TruncateThreshold
	}
	return config.TaskTitleValueFormatTruncate
}

func (all titles) in(major, room int) (string, bool) {
	for _, t := range all {
		if t.major == major {
			return t.text, room == 0 || t.widest < room
		}
	}
	return "", false
}

var (
	placeholder = regexp.MustCompile(`%[sdjifoOc%]`)
	attribute4  = regexp.MustCompile(`\$[$\w.]+`)
	attribute5  = regexp.MustCompile(`\$[$\w.\pL\pM\p{Nd}]+`)
	// plainText needs no escapes in either version, and plainKey no quotes.
	plainText = regexp.MustCompile(`^[ !#-&(-\[\]-~\pL]*$`)
	plainKey  = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)
)

func (t *title) format(pattern string, row value) {
	items, isList := row.(list)
	if !isList {
		items = list{row}
	}
	item := func(i int) value {
		if i >= len(items) && row != nil {
			return scalar("undefined")
		}
		return argument(items, i)
	}
	attribute := attribute5
	if t.major == 4 {
		attribute = attribute4
	}
	marks := placeholder.FindAllString(pattern, -1)
	for i, between := range placeholder.Split(pattern, -1) {
		t.text += attribute.ReplaceAllStringFunc(between, func(match string) string { return t.attribute(match[1:], item) })
		if i < len(marks) {
			t.text += t.placeholder(marks[i][1], item(i))
		}
		if t.unknown = t.unknown || len(t.text) > maxName; t.unknown {
			return
		}
	}
}

func (t *title) need(text string, known bool) string {
	t.unknown = t.unknown || !known
	return text
}

func (t *title) placeholder(verb byte, v value) string {
	plain, primitive := printed(v)
	switch _, isList := v.(list); {
	case verb == 'c':
		return ""
	case verb == '%': // Vitest gives this one an item too, which is then left over.
		return t.need("% "+plain, primitive)
	case verb == 's' && primitive:
		return plain
	case verb == 's' && isList:
		return t.joined(v, ",", func(_ string, item value) string {
			plain, primitive := printed(item)
			return t.need(plain, primitive && item != scalar("null") && item != scalar("undefined"))
		})
	case verb == 'j':
		return t.json(v)
	case verb == 'd' || verb == 'f':
		return t.need(plain, numeral(strings.TrimPrefix(plain, "-")) != nil && plain != "-0")
	case verb == 'i':
		whole, _, _ := strings.Cut(plain, ".")
		return t.need(whole, numeral(strings.TrimPrefix(plain, "-")) != nil && whole != "-0")
	}
	return t.inspect(v, t.major > 4)
}

// attribute gives the text for $name, $name.inner or $0.
func (t *title) attribute(path string, item func(int) value) string {
	v := item(0)
	row, isObject := v.(*object)
	index, err := strconv.ParseUint(path, 10, 16)
	switch {
	case v == nil:
		return t.need("", false)
	case err == nil && (!isObject || !slices.Contains(row.keys, path)):
		v = item(int(index))
	case !isObject:
		return t.need("$"+path, strings.Trim(path, "0123456789") != "")
	default:
		for key := range strings.SplitSeq(path, ".") {
			if row, isObject = v.(*object); !isObject {
				return t.need("", false)
			}
			v = row.values[key]
		}
	}
	if s, isText := v.(text); isText && t.major > 4 {
		t.widest = max(t.widest, len(s))
		return t.need(string(s), len(s) <= maxName)
	}
	return t.inspect(v, true)
}

// inspect knows primitives, and arrays and objects of them.
func (t *title) inspect(v value, shortened bool) string {
	// Vitest 4 keeps room for the mark of what it leaves out of a list.
	const reserve = 6
	var shown string
	room := 0
	switch v.(type) {
	case list, *object:
		content := t.joined(v, ", ", func(key string, item value) string {
			if key != "" {
				key += ": "
			}
			return key + t.primitive(item)
		})
		if content != "" {
			content = " " + content + " "
		}
		shown, room = bracketed(v, content), reserve
	default:
		shown = t.primitive(v)
	}
	if shortened {
		t.widest = max(t.widest, len(shown)+room)
	}
	return shown
}

func (t *title) primitive(v value) string {
	if s, isText := v.(text); isText {
		return t.need("'"+string(s)+"'", len(s) <= maxName && plainText.MatchString(string(s)))
	}
	if v == scalar("0") && t.major == 4 {
		return "+0"
	}
	return t.need(printed(v))
}

func (t *title) json(v value) string {
	switch v := v.(type) {
	case text:
		return t.need(`"`+string(v)+`"`, len(v) <= maxName && plainText.MatchString(string(v)))
	case scalar:
		return t.need(string(v), v != "undefined")
	}
	return bracketed(v, t.joined(v, ",", func(key string, item value) string {
		if key != "" {
			key = `"` + key + `":`
		}
		_, primitive := printed(item)
		if t.need("", primitive); !primitive {
			return ""
		}
		return key + t.json(item)
	}))
}

// joined prints the members of an array, whose keys are empty, or of an object.
func (t *title) joined(v value, separator string, show func(key string, item value) string) string {
	const mostMembers = 20
	var parts []string
	switch v := v.(type) {
	case list:
		for _, item := range v[:min(len(v), mostMembers)] {
			parts = append(parts, show("", item))
		}
	case *object:
		for _, key := range v.keys[:min(len(v.keys), mostMembers)] {
			parts = append(parts, t.need(show(key, v.values[key]), plainKey.MatchString(key)))
		}
	default:
		t.unknown = true
	}
	return t.need(strings.Join(parts, separator), len(parts) < mostMembers)
}

func bracketed(v value, content string) string {
	if _, isList := v.(list); isList {
		return "[" + content + "]"
	}
	return "{" + content + "}"
}
