package tester

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// bind checks arguments against the action's parameters, and fills in the defaults.
func (a Action) bind(given Args) (Args, error) {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, err := find("parameter", name, a.Params); err != nil {
			return nil, err
		}
	}
	bound := Args{}
	for _, param := range a.Params {
		value, ok := given[param.Name]
		switch {
		case !ok && param.Default == nil:
			return nil, fmt.Errorf("the argument %q (%s) is missing", param.Name, param.Type)
		case !ok:
			value = param.Default
		case !param.accepts(value):
			return nil, fmt.Errorf("the argument %q must be of type %s, not %.200s", param.Name, param.Type, value)
		}
		bound[param.Name] = value
	}
	return bound, nil
}

func (p Param) accepts(text json.RawMessage) bool {
	var value any
	if json.Unmarshal(text, &value) != nil {
		return false
	}
	switch value := value.(type) {
	case string:
		return p.Type == "string"
	case float64:
		return p.Type == "number" || p.Type == "integer" && value == math.Trunc(value)
	case bool:
		return p.Type == "boolean"
	case []any:
		return p.Type == "array"
	case map[string]any:
		return p.Type == "object"
	default:
		return p.Type == "null" || string(p.Default) == "null"
	}
}

// parse reads a shell's NAME=VALUE words. A string is taken as it is, and any other value as JSON.
func (a Action) parse(words []string) (Args, error) {
	args := Args{}
	for _, word := range words {
		name, text, ok := strings.Cut(word, "=")
		if !ok {
			return nil, fmt.Errorf("an argument must be NAME=VALUE, not %q", word)
		}
		param, err := find("parameter", name, a.Params)
		if err != nil {
			return nil, err
		}
		if args[name] = json.RawMessage(text); param.Type == "string" || !json.Valid(args[name]) {
			args[name] = json.RawMessage(quoted(text))
		}
	}
	return args, nil
}

// quoted is a string in JSON, which is one in TypeScript too.
func quoted(text string) string {
	encoded, _ := json.Marshal(text) // any string can be encoded
	return string(encoded)
}
