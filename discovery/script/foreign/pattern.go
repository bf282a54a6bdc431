package foreign

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A pattern is a glob as Node's libraries read it. That differs from doublestar's reading in two
// ways: there are groups such as +(a|b) and !(a), and wildcards do not match a leading dot.
type pattern struct {
	// choices are the path elements of each expansion of its braces.
	choices [][]string
	// dots lets wildcards match a leading dot.
	dots bool
}

var (
	special     = regexp.MustCompile(`[*?\[\]{}()\\]`)
	innerBraces = regexp.MustCompile(`(?:^|[^\\])(\{([^{}]*,[^{}]*)\})`)
	groupStart  = regexp.MustCompile(`[@+*?!]\(`)
	// Parentheses mean nothing to doublestar, which does not expect them to be escaped.
	plainParentheses = strings.NewReplacer(`\(`, "(", `\)`, ")")
)

// newPattern resolves a glob against dir. The folders that it shares with dir are taken as they
// are named, whatever characters they have.
func newPattern(dir, glob string) pattern {
	parts := elements(resolve(dir, glob))
	for i, name := range elements(dir) {
		if i == len(parts) || parts[i] != name {
			break
		}
		parts[i] = special.ReplaceAllString(name, `\$0`)
	}
	var p pattern
	for _, choice := range expandBraces(strings.Join(parts, "/")) {
		p.choices = append(p.choices, strings.Split(strings.ReplaceAll(choice, "[!", "[^"), "/"))
	}
	return p
}

func elements(path string) []string { return strings.Split(filepath.ToSlash(path), "/") }

func expandBraces(glob string) []string {
	at := innerBraces.FindStringSubmatchIndex(glob)
	if at == nil {
		return []string{glob}
	}
	var all []string
	for choice := range strings.SplitSeq(glob[at[4]:at[5]], ",") {
		all = append(all, expandBraces(glob[:at[2]]+choice+glob[at[3]:])...)
	}
	return all
}

// files returns the matches in the order of their paths.
func (p pattern) files(glob func(string) []string) []string {
	var files []string
	for _, choice := range p.choices {
		wide := slices.Clone(choice)
		for i, element := range wide {
			if groupStart.MatchString(element) {
				wide[i] = "*"
			}
		}
		files = append(files, glob(plainParentheses.Replace(strings.Join(wide, "/")))...)
	}
	files = slices.DeleteFunc(files, func(file string) bool { return !p.matches(file) })
	slices.SortFunc(files, func(a, b string) int { return strings.Compare(filepath.ToSlash(a), filepath.ToSlash(b)) })
	return slices.Compact(files)
}

func (p pattern) matches(path string) bool {
	names := elements(path)
	return slices.ContainsFunc(p.choices, func(choice []string) bool { return p.matchPath(choice, names) })
}

func matchesAny(patterns []pattern, path string) bool {
	return slices.ContainsFunc(patterns, func(p pattern) bool { return p.matches(path) })
}

func (p pattern) matchPath(globs, names []string) bool {
	if len(globs) == 0 || len(names) == 0 {
		return len(globs) == len(names)
	}
	visible := p.dots || !strings.HasPrefix(names[0], ".") || strings.HasPrefix(globs[0], ".")
	if globs[0] == "**" {
		return p.matchPath(globs[1:], names) || visible && (len(globs)+len(names) == 2 || p.matchPath(globs, names[1:]))
	}
	return visible && matchName(globs[0], names[0]) && p.matchPath(globs[1:], names[1:])
}

func matchName(glob, name string) bool {
	at := groupStart.FindStringIndex(glob)
	if at == nil {
		return doublestar.MatchUnvalidated(glob, name)
	}
	choices, rest, closed := splitGroup(glob[at[1]:])
	if !closed {
		return doublestar.MatchUnvalidated(glob, name)
	}
	for i := range len(name) + 1 {
		if doublestar.MatchUnvalidated(glob[:at[0]], name[:i]) && matchGroup(glob[at[0]], choices, rest, name[i:]) {
			return true
		}
	}
	return false
}

// matchGroup matches a name against a group and the rest of the glob after it.
func matchGroup(operator byte, choices []string, rest, name string) bool {
	switch operator {
	case '!':
		return !matchGroup('@', choices, rest, name) && matchName("*"+rest, name)
	case '?':
		return matchName(rest, name) || matchGroup('@', choices, rest, name)
	case '*':
		return matchName(rest, name) || matchGroup('+', choices, rest, name)
	}
	for i := range len(name) + 1 {
		chosen := slices.ContainsFunc(choices, func(choice string) bool { return matchName(choice, name[:i]) })
		if chosen && (matchName(rest, name[i:]) || operator == '+' && i > 0 && matchGroup('+', choices, rest, name[i:])) {
			return true
		}
	}
	return false
}

// splitGroup splits what follows a group's opening bracket.
func splitGroup(text string) (choices []string, rest string, closed bool) {
	depth, start := 0, 0
	for i, c := range text {
		switch {
		case c == '(':
			depth++
		case c == ')' && depth > 0:
			depth--
		case c == ')':
			return append(choices, text[start:i]), text[i+1:], true
		case c == '|' && depth == 0:
			choices, start = append(choices, text[start:i]), i+1
		}
	}
	return nil, "", false
}

// orderedSet keeps each path where it first came.
type orderedSet struct {
	paths []string
	seen  map[string]bool
}

func (s *orderedSet) add(path string) (added bool) {
	if s.seen[path] {
		return false
	}
	put(&s.seen, path, true)
	s.paths = append(s.paths, path)
	return true
}

func negations(dir string, globs []string) []pattern {
	var patterns []pattern
	for _, glob := range globs {
		if glob, ok := strings.CutPrefix(glob, "!"); ok {
			p := newPattern(dir, glob)
			p.dots = true
			patterns = append(patterns, p)
		}
	}
	return patterns
}
