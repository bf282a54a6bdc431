package objectmap

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"footlight/executor/objectmap/recognition"
)

const (
	indentStep = "  "
	// shortLine is the most characters of a list or a box that stays on one line.
	shortLine = 100
	// entryDepth is that of an object in the file. Down to there each key has its own line, for diffs and merges.
	entryDepth = 2
)

// Print gives an object as the map spells it, for a diff.
func Print(object recognition.Object) string { return format(object, entryDepth) }

func (m *Map) encode() []byte {
	return []byte(format(document{Schema: m.schema, Version: version, Weights: m.Weights, Objects: m.objects}, 0) + "\n")
}

// savedLike gives new content the line ends and the byte order mark of the old.
func savedLike(old, content []byte) []byte {
	if bytes.Contains(old, []byte("\r\n")) {
		content = bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))
	}
	if bytes.HasPrefix(old, []byte(byteOrderMark)) {
		content = append([]byte(byteOrderMark), content...)
	}
	return content
}

// format gives null, which no map may have, for a value that JSON cannot hold.
func format(value any, depth int) string {
	var compact bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return "null"
	}
	return layOut(jsontext.NewDecoder(&compact, jsontext.AllowDuplicateNames(true)), depth)
}

// layOut spells the next value of valid JSON.
func layOut(decoder *jsontext.Decoder, depth int) string {
	kind := decoder.PeekKind()
	if kind != '{' && kind != '[' {
		scalar, _ := decoder.ReadValue()
		return string(scalar)
	}
	opening, _ := decoder.ReadToken()
	var items []string
	flat := depth > entryDepth
	for !slices.Contains([]jsontext.Kind{'}', ']'}, decoder.PeekKind()) {
		var key string
		if kind == '{' {
			key = layOut(decoder, depth) + ": "
		}
		flat = flat && decoder.PeekKind() != '{' && decoder.PeekKind() != '['
		items = append(items, key+layOut(decoder, depth+1))
	}
	closing, _ := decoder.ReadToken()

	inside := strings.Join(items, ", ")
	switch {
	case len(items) == 0:
	case !flat || utf8.RuneCountInString(inside) > shortLine:
		inside = strings.ReplaceAll("\n"+strings.Join(items, ",\n"), "\n", "\n"+indentStep) + "\n"
	case kind == '{':
		inside = " " + inside + " "
	}
	return opening.Kind().String() + inside + closing.Kind().String()
}
