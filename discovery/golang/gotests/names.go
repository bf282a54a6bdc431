package gotests

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Rewrite returns go test's spelling of one subtest name, before repeats are numbered.
func Rewrite(name string) string {
	var spelled strings.Builder
	for _, r := range name {
		switch {
		case unicode.IsSpace(r):
			spelled.WriteByte('_')
		case strconv.IsPrint(r):
			spelled.WriteRune(r)
		default:
			spelled.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return spelled.String()
}

var _ = fmt.Sprint
