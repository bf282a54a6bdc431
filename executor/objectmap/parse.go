package objectmap

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"footlight/discovery/spelling"
	"footlight/executor/objectmap/recognition"
	"footlight/results/userfile"
)

const byteOrderMark = "\ufeff"

var conflictMarker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7})`)

// document is the file's format.
type document struct {
	Schema  string                        `json:"$schema,omitempty"`
	Version int                           `json:"version"`
	Weights recognition.Weights           `json:"weights"`
	Objects map[string]recognition.Object `json:"objects"`
}

// Error is a fault at a place in a map.
type Error struct {
	Path   string // empty for content that came from no file
	Line   int
	Reason string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d: %s", userfile.Shorten(cmp.Or(e.Path, FileName)), e.Line, e.Reason)
}

// Parse reads the content of a map. It refuses, with an *Error, all that writing the map again would lose.
func Parse(content []byte) (*Map, error) {
	// Spaces in place of the mark keep each offset true.
	if rest, marked := bytes.CutPrefix(content, []byte(byteOrderMark)); marked {
		content = append(bytes.Repeat([]byte(" "), len(byteOrderMark)), rest...)
	}
	m := New()
	p := parser{text: bytes.TrimRight(content, " \t\r\n")}
	if len(p.text) == 0 {
		return m, nil
	}
	if at := conflictMarker.FindIndex(p.text); at != nil {
		return nil, p.errorf(at[0], "the object map has a merge conflict; resolve it")
	}
	if err := p.checkVersion(); err != nil {
		return nil, err
	}
	var file document
	if err := json.Unmarshal(p.text, &file, json.RejectUnknownMembers(true)); err != nil {
		return nil, p.explain(err)
	}
	var err error
	if m.spans, err = p.walk(); err != nil {
		return nil, err
	}
	m.schema = file.Schema
	maps.Copy(m.Weights, file.Weights)
	maps.Copy(m.objects, file.Objects)
	return m, nil
}

type parser struct{ text []byte }

func (p parser) errorf(offset int, format string, args ...any) error {
	return &Error{Line: 1 + bytes.Count(p.text[:min(offset, len(p.text))], []byte("\n")), Reason: fmt.Sprintf(format, args...)}
}

// checkVersion comes before the rest is judged, since a newer format may have any keys.
func (p parser) checkVersion() error {
	var head struct {
		Version *int `json:"version"`
	}
	if err := json.Unmarshal(p.text, &head); err != nil {
		return p.explain(err)
	}
	at := max(0, bytes.Index(p.text, []byte(`"version"`)))
	switch {
	case head.Version == nil || *head.Version < 1:
		return p.errorf(at, `the object map must have "version": %d`, version)
	case *head.Version > version:
		return p.errorf(at, "the object map has version %d, and this Footlight reads version %d; update Footlight", *head.Version, version)
	}
	return nil
}

// walk returns where each object's name stands, and checks the values that fit their Go types and are still wrong.
func (p parser) walk() (map[string]Span, error) {
	spans := map[string]Span{}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(p.text))
	for {
		gap := p.text[decoder.InputOffset():]
		start := len(p.text) - len(bytes.TrimLeft(gap, " \t\r\n,:"))
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return spans, nil
		} else if err != nil {
			return nil, p.explain(err)
		}
		switch kind := token.Kind(); {
		case kind == 'n':
			return nil, p.errorf(start, "%s must not be null", spell(decoder.StackPointer()))
		case kind == '"' && decoder.StackDepth() == entryDepth && decoder.StackPointer().Parent() == "/objects":
			spans[token.String()] = Span{start, int(decoder.InputOffset())}
		case kind == '0':
			if at := decoder.StackPointer(); at.Parent().LastToken() == "weights" {
				weight, _ := strconv.ParseFloat(token.String(), 64)
				if err := (recognition.Weights{at.LastToken(): weight}).Validate(); err != nil {
					return nil, p.errorf(start, "%v", err)
				}
			}
		}
	}
}

// explain puts a fault that the decoder found in the terms of the file.
func (p parser) explain(err error) error {
	if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		at := int(fault.ByteOffset)
		switch {
		case errors.Is(err, jsontext.ErrDuplicateName):
			return p.errorf(at, "%s is given twice; keep one", spell(fault.JSONPointer))
		case bytes.HasPrefix(p.text[min(at, len(p.text)):], []byte("/")):
			return p.errorf(at, "the object map cannot have comments, since Footlight rewrites it")
		}
		return p.errorf(at, "the object map is not JSON in UTF-8: %v", fault.Err)
	}
	fault, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return p.errorf(0, "%v", err)
	}
	at := int(fault.ByteOffset)
	if errors.Is(err, json.ErrUnknownName) {
		key := fault.JSONPointer.LastToken()
		return p.errorf(at, "unknown key %q: did you mean %q?", key, spelling.Nearest(key, keysOf(fault.GoType)))
	}
	return p.errorf(at, "%s must be %s", spell(fault.JSONPointer), wanted(fault.GoType))
}

// spell names a place in the file, such as "box" of "Cart" of "objects".
func spell(at jsontext.Pointer) string {
	var keys []string
	for key := range at.Tokens() {
		keys = append(keys, strconv.Quote(key))
	}
	slices.Reverse(keys)
	return cmp.Or(strings.Join(keys, " of "), "the object map")
}

func keysOf(structure reflect.Type) (keys []string) {
	for _, field := range reflect.VisibleFields(structure) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

func wanted(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	default:
		return "an object"
	}
}
