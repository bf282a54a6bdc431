package project

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tailscale/hujson"

	"footlight/discovery/spelling"
)

// decoder reads a config's syntax tree. Unlike encoding/json, it knows the line of each fault,
// and lets no key pass that is repeated or in other letter case.
type decoder struct{ text []byte }

// field reads the value of one key.
type field func(key string, value hujson.Value) error

type fields map[string]field

// check accepts a string, or returns what was wanted in its place.
type check func(string) error

func (d decoder) syntaxError(err error) error {
	fault := &ConfigError{Line: 1, Message: err.Error()}
	if cause := errors.Unwrap(err); cause != nil {
		// The parser gives its position as text alone.
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &fault.Line)
		// It puts an early end of the text on the line after the last.
		fault.Line, fault.Message = min(fault.Line, bytes.Count(d.text, []byte("\n"))), cause.Error()
	}
	return fault
}

func (d decoder) errorf(at hujson.Value, format string, args ...any) error {
	return &ConfigError{Line: 1 + bytes.Count(d.text[:at.StartOffset], []byte("\n")), Message: fmt.Sprintf(format, args...)}
}

func (d decoder) object(what string, value hujson.Value, known fields) error {
	return d.members(what, value, func(key string, member hujson.ObjectMember) error {
		read, ok := known[key]
		if !ok {
			return d.errorf(member.Name, "unknown key %q: did you mean %q?", key, spelling.Nearest(key, slices.Sorted(maps.Keys(known))))
		}
		return read(key, member.Value)
	})
}

func (d decoder) members(what string, value hujson.Value, read func(key string, member hujson.ObjectMember) error) error {
	object, ok := value.Value.(*hujson.Object)
	if !ok {
		return d.errorf(value, "%s must be an object", what)
	}
	seen := map[string]bool{}
	for _, member := range object.Members {
		key := literal(member.Name)
		if seen[key] {
			return d.errorf(member.Name, "%q is given twice", key)
		}
		seen[key] = true
		if err := read(key, member); err != nil {
			return err
		}
	}
	return nil
}

func (d decoder) list(key string, value hujson.Value, wanted string, read func(hujson.Value) error) error {
	array, ok := value.Value.(*hujson.Array)
	if !ok {
		return d.errorf(value, "%q must be %s", key, wanted)
	}
	for _, element := range array.Elements {
		if err := read(element); err != nil {
			return err
		}
	}
	return nil
}

func (d decoder) checked(key string, value hujson.Value, wanted string, accept check) (string, error) {
	if value.Value.Kind() != '"' {
		return "", d.errorf(value, "%q must be %s", key, wanted)
	}
	text := literal(value)
	if accept != nil {
		if wanted := accept(text); wanted != nil {
			return "", d.errorf(value, "%q must be %v, not %q", key, wanted, text)
		}
	}
	return text, nil
}

func (d decoder) string(to *string, accept check) field {
	return func(key string, value hujson.Value) (err error) {
		*to, err = d.checked(key, value, "a string", accept)
		return err
	}
}

func (d decoder) strings(to *[]string, accept check) field {
	const wanted = "a list of strings"
	return func(key string, value hujson.Value) error {
		return d.list(key, value, wanted, func(element hujson.Value) error {
			text, err := d.checked(key, element, wanted, accept)
			*to = append(*to, text)
			return err
		})
	}
}

func (d decoder) stringMap(to *map[string]string) field { return d.checkedMap(to, nil, nil) }

func (d decoder) checkedMap(to *map[string]string, acceptName, accept check) field {
	return func(key string, value hujson.Value) error {
		*to = map[string]string{}
		return d.members(fmt.Sprintf("%q", key), value, func(name string, member hujson.ObjectMember) (err error) {
			if _, err = d.checked(key, member.Name, "a string", acceptName); err == nil {
				(*to)[name], err = d.checked(name, member.Value, "a string", accept)
			}
			return err
		})
	}
}

func (d decoder) bool(to **bool) field {
	return func(key string, value hujson.Value) error {
		kind := value.Value.Kind()
		if kind != 't' && kind != 'f' {
			return d.errorf(value, "%q must be true or false", key)
		}
		*to = new(kind == 't')
		return nil
	}
}

// rawObject keeps an object that another program reads, as plain JSON.
func (d decoder) rawObject(to *json.RawMessage) field {
	return func(key string, value hujson.Value) error {
		plain := value.Clone()
		plain.Minimize()
		*to = plain.Pack()
		return d.members(fmt.Sprintf("%q", key), value, func(string, hujson.ObjectMember) error { return nil })
	}
}

func (d decoder) command(to *Command) field {
	return func(key string, value hujson.Value) error {
		read := d.strings(&to.Args, nil)
		if value.Value.Kind() == '"' {
			read = d.string(&to.Shell, nil)
		}
		if read(key, value) != nil || to.String() == "" {
			return d.errorf(value, "%q must be a command line, or a list of a program and its arguments", key)
		}
		return nil
	}
}

func oneOf(choices ...string) check {
	return func(text string) error {
		if !slices.Contains(choices, text) {
			return errors.New("one of " + strings.Join(choices, ", "))
		}
		return nil
	}
}

func glob(text string) error {
	if text == "" || !doublestar.ValidatePattern(text) {
		return errors.New("a list of files, folders or globs")
	}
	return nil
}

// literal returns the text of a value that is known to be a string.
func literal(value hujson.Value) string {
	return value.Value.(hujson.Literal).String()
}
