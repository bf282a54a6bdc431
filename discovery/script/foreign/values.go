package foreign

import "encoding/json"

// many is a setting that is one item or a list of them.
type many[T any] []T

func (m *many[T]) UnmarshalJSON(data []byte) error {
	if data[0] == '[' || string(data) == "null" {
		return json.Unmarshal(data, (*[]T)(m))
	}
	*m = make([]T, 1)
	return json.Unmarshal(data, &(*m)[0])
}

// section is a group of settings that may also be a plain true or false, which leaves the defaults.
type section[T any] struct{ value T }

func (s *section[T]) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return nil
	}
	return json.Unmarshal(data, &s.value)
}

// The evaluator writes functions and regular expressions as objects with these keys.
const (
	functionKey = "$function"
	regexpKey   = "$regexp"
)

func isFunction(value any) bool {
	object, _ := value.(map[string]any)
	return object[functionKey] != nil
}

func asRegexp(value any) (source, flags string, ok bool) {
	object, _ := value.(map[string]any)
	source, ok = object[regexpKey].(string)
	flags, _ = object["flags"].(string)
	return source, flags, ok
}

// inUse reports whether a setting is on, or holds anything.
func inUse(value any) bool {
	switch value := value.(type) {
	case bool:
		return value
	case string:
		return value != ""
	case []any:
		return len(value) > 0
	case map[string]any:
		return len(value) > 0
	}
	return value != nil
}

// toJSON writes what was read from JSON, which cannot fail. It is safe inside a script element.
func toJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}

// asText returns a string as it is, and any other value as JSON.
func asText(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return toJSON(value)
}

func isJSON(text string) bool { return json.Valid([]byte(text)) }
