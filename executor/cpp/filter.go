package cpp

import (
	"regexp"
	"strings"

	"footlight/results"
)

// filterBytes bounds a filter, since arguments are put on the program's stack, which is 64 KiB by default.
const filterBytes = 4096

var special = strings.NewReplacer(":", "?", "-", "?", "*", "?")

// nextFilter returns a filter for as many of the pending tests as fit, and those tests.
func nextFilter(tests []results.Standing, one bool) (filter string, asked []results.Standing) {
	var pending []results.Standing
	partly := map[string]bool{}
	for _, test := range tests {
		if test.Pending {
			pending = append(pending, test)
		} else {
			partly[suiteOf(test.Key)] = true
		}
	}
	if one && len(pending) > 0 {
		return pattern(pending[0].Key), pending[:1]
	}
	if len(partly) == 0 {
		return "*", pending
	}
	var patterns []string
	have, size := map[string]bool{}, 0
	for _, test := range pending {
		next := pattern(test.Key)
		if suite := suiteOf(test.Key); !partly[suite] {
			next = pattern(suite) + ".*"
		}
		if !have[next] {
			if size += len(next) + len(":"); size > filterBytes && len(patterns) > 0 {
				break
			}
			patterns, have[next] = append(patterns, next), true
		}
		asked = append(asked, test)
	}
	return strings.Join(patterns, ":"), asked
}

func suiteOf(fullName string) string {
	suite, _, _ := strings.Cut(fullName, ".")
	return suite
}

// pattern matches a name. A filter has no escapes, so its own characters can only be matched as any character.
func pattern(name string) string {
	return special.Replace(name)
}

// matcher reads a filter as GoogleTest does: patterns that colons divide, and after a dash those to leave out.
func matcher(filter string) func(fullName string) bool {
	compile := func(patterns string) *regexp.Regexp {
		quoted := regexp.QuoteMeta(strings.ToValidUTF8(patterns, "?"))
		return regexp.MustCompile(`^(?s:` + strings.NewReplacer(`\*`, ".*", `\?`, ".", ":", "|").Replace(quoted) + `)$`)
	}
	positive, negative, _ := strings.Cut(filter, "-")
	wanted, unwanted := compile(positive), compile(negative)
	return func(name string) bool {
		return (positive == "" || wanted.MatchString(name)) && !unwanted.MatchString(name)
	}
}

// takeFlag returns the arguments without one of GoogleTest's flags, and its last value.
func takeFlag(args []string, name string) (rest []string, value string) {
	for _, arg := range args {
		if flag, given, _ := strings.Cut(arg, "="); flag == "--gtest_"+name {
			value = given
		} else {
			rest = append(rest, arg)
		}
	}
	return rest, value
}
