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

// numbering gives subtests their full names, as the testing package does: it counts how often each was asked for.
type numbering map[string]int

// next returns the full name of the next subtest that asks for wanted, which is its parent's, a slash and its own.
func (n numbering) next(wanted string, unnamed bool) string {
	for {
		earlier := n[wanted]
		n[wanted]++
		if earlier > 0 || unnamed {
			if name := numbered(wanted, earlier); n[name] == 0 {
				return name
			}
		} else if stem, number, ok := cutNumber(wanted); !ok || number >= n[stem] {
			return wanted
		}
	}
}

func numbered(stem string, number int) string {
	return fmt.Sprintf("%s#%02d", stem, number)
}

// cutNumber takes apart a name that numbering could have made.
func cutNumber(name string) (stem string, number int, ok bool) {
	i := strings.LastIndexByte(name, '#')
	if i < 0 {
		return "", 0, false
	}
	stem = name[:i]
	number, _ = strconv.Atoi(name[i+1:])
	return stem, number, numbered(stem, number) == name && (number > 0 || number == 0 && strings.HasSuffix(stem, "/"))
}
