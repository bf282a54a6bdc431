package recognition

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
)

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// words drops letter case and punctuation.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !inWord(r) })
}

// sameText ignores case, spacing and punctuation, unless that is all there is: "+" is not "−".
func sameText(a, b string) bool { return a == b || gist(a) == gist(b) }

// gist keeps the symbols that touch a word and the points within a number: "C++" is not "C", nor "1.5" "15".
func gist(text string) string {
	var kept []rune
	runes := []rune(strings.ToLower(text))
	for i, r := range runes {
		beforeDigit := i+1 < len(runes) && unicode.IsDigit(runes[i+1])
		if inWord(r) || r == '+' || r == '#' || beforeDigit && strings.ContainsRune("-−.,", r) {
			kept = append(kept, r)
		}
	}
	if len(kept) == 0 {
		return text
	}
	return string(kept)
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// without takes each of some words out once.
func without(all, some []string) []string {
	rest := slices.Clone(all)
	for _, word := range some {
		if i := slices.Index(rest, word); i >= 0 {
			rest = slices.Delete(rest, i, i+1)
		}
	}
	return rest
}

func common(a, b []string) int { return len(a) - len(without(a, b)) }

// overlap is the Dice coefficient.
func overlap(a, b []string) float64 {
	if len(a)+len(b) == 0 {
		return 0
	}
	return 2 * float64(common(a, b)) / float64(len(a)+len(b))
}

// stems are words without a plural's s.
func stems(text string) []string {
	all := words(text)
	for i, word := range all {
		if len(word) > 3 {
			all[i] = strings.TrimSuffix(word, "s")
		}
	}
	return all
}

func textSimilarity(a, b string) float64 {
	if sameText(a, b) {
		return 1
	}
	return 0.8 * overlap(stems(a), stems(b))
}

// reworded is true of "Add to cart" and "Add to basket". The first word, most often the verb, must stay, and so must
// any number. One word in common is too little: "Save" is not "Save as", nor "Sign in" "Sign out".
func reworded(old, now string) bool {
	a, b := stems(old), stems(now)
	if len(a) == 0 || len(b) == 0 || a[0] != b[0] {
		return false
	}
	gone, added := without(a, b), without(b, a)
	if slices.ContainsFunc(gone, hasDigit) && slices.ContainsFunc(added, hasDigit) {
		return false
	}
	kept := len(a) - len(gone)
	return slices.Equal(a, b) && !hasDigit(old) || kept >= 2 && 2*kept >= max(len(a), len(b)) && len(gone)+len(added) > 0
}

// recounted is true of texts that differ in their numbers alone.
func recounted(old, now string) bool {
	return hasDigit(old+now) && slices.Equal(slices.DeleteFunc(stems(old), hasDigit), slices.DeleteFunc(stems(now), hasDigit))
}

// generated is true of an id or class that a counter or a hash has made, such as ":r1:", "ember42" or "sc-fjdhpX".
func generated(name string) bool {
	if hasDigit(name) || strings.ContainsAny(name, ":«") || strings.HasPrefix(name, "_r_") {
		return true
	}
	// A capital of camel case is followed by a word.
	for i := 1; i < len(name); i++ {
		if unicode.IsUpper(rune(name[i])) && unicode.IsLower(rune(name[i-1])) && (i+2 >= len(name) || unicode.IsUpper(rune(name[i+1]))) {
			return true
		}
	}
	return false
}

// transient is true of a class that tells a state.
func transient(class string) bool {
	if strings.HasPrefix(class, "ng-") || strings.HasPrefix(class, "is-") || strings.HasPrefix(class, "has-") {
		return true
	}
	if _, modifier, ok := strings.Cut(class, "--"); ok {
		class = modifier
	}
	switch class {
	case "active", "checked", "closed", "collapsed", "completed", "current", "disabled", "done", "editing", "even",
		"expanded", "focus", "focus-visible", "focused", "hidden", "hover", "invalid", "loading", "odd", "open", "selected":
		return true
	}
	return false
}

func stableClasses(p *Properties) []string {
	return slices.DeleteFunc(slices.Clone(p.Classes), func(class string) bool { return generated(class) || transient(class) })
}

// target is where a link leads, without the scheme and the port, which differ from one run to the next.
// It is empty for a link that leads nowhere.
func target(link string) string {
	u, err := url.Parse(link)
	if err != nil {
		return link
	}
	if u.Scheme == "javascript" || strings.HasSuffix(link, "#") {
		return ""
	}
	if u.Opaque != "" || link == "" {
		return link
	}
	// A route is the same on whichever page it is, and in either notation.
	if route := strings.TrimPrefix(u.Fragment, "!"); strings.HasPrefix(route, "/") {
		return "#" + route
	}
	host := strings.TrimPrefix(u.Hostname(), "www.")
	if host == "localhost" || host == "127.0.0.1" || host == "::1" {
		host = ""
	}
	rest := url.URL{RawQuery: u.RawQuery, Fragment: u.Fragment}
	return host + "/" + strings.Trim(u.Path, "/") + rest.String()
}

func linkSimilarity(a, b string) float64 {
	if a == b {
		return 1
	}
	a, _, _ = strings.Cut(a, "?")
	b, _, _ = strings.Cut(b, "?")
	likeness := overlap(words(a), words(b))
	return 0.9 * likeness * likeness
}
