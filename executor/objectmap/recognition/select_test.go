package recognition

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestSelect(t *testing.T) {
	page, _ := pageOf(append(rows(checkbox(""), "milk"), button("Save", ".main"), button("Save as"), button("Save", "."+hidden)))
	for text, want := range map[string]string{
		`{"role": "button", "name": "Save"}`:          "[3]",
		`{"name": {"source": "^save", "flags": "i"}}`: "[3 4]",
		`{"class": "main"}`:                           "[3]",
		`{"text": "milk"}`:                            "[1]",
		`{"name": "save"}`:                            "[]",
		`{"colour": "red"}`:                           `cannot find by "colour"`,
		`{"name": {"source": "("}}`:                   "finding by name",
		`{"name": 3}`:                                 "a string or a regular expression",
		`{}`:                                          "needs a property",
	} {
		var query Query
		var matches []Match
		err := json.Unmarshal([]byte(text), &query)
		if err == nil {
			matches, err = Select(query, page)
		}
		var indices []int
		for _, match := range matches {
			indices = append(indices, match.Index)
		}
		got := fmt.Sprint(indices)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: want %s, got %s", text, want, got)
		}
	}
}
