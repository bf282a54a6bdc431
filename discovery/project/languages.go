package project

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// keySet is some keys of a project that are only for some languages.
type keySet struct {
	languages []Language
	keys      fields
}

// languageKeys are the keys that are not for every language. A language's own come before those that it shares.
func (d decoder) languageKeys(s *Settings) []keySet {
	return []keySet{
		{[]Language{Go}, fields{"packages": d.strings(&s.Packages, nil), "tags": d.strings(&s.Tags, single("build tag"))}},
		{[]Language{Rust}, fields{"features": d.strings(&s.Features, single("feature"))}},
		{[]Language{Script}, d.scriptKeys(&s.Script)},
		{[]Language{Go, Rust, CPP}, fields{"buildFlags": d.strings(&s.BuildFlags, nil), "args": d.strings(&s.Args, nil)}},
	}
}

func single(what string) check {
	return func(text string) error {
		if text == "" || strings.ContainsAny(text, ", \t") {
			return errors.New("a list with one " + what + " in each string")
		}
		return nil
	}
}

// project reads a project's object, and notes which languages its keys are for.
// A key that several share is for those of them that have keys of their own there, or else for all of them.
func (d decoder) project(what string, value hujson.Value, keys fields, s *Settings) error {
	if err := d.object(what, value, keys); err != nil {
		return err
	}
	given := func(key string) bool { return value.Find("/"+key) != nil }
	for _, set := range d.languageKeys(s) {
		if slices.ContainsFunc(slices.Collect(maps.Keys(set.keys)), given) && !slices.ContainsFunc(set.languages, s.Mentions) {
			s.Languages = append(s.Languages, set.languages...)
		}
	}
	return nil
}

// Mentions reports whether the settings have a key that is meant for the language, and not for all.
func (s *Settings) Mentions(language Language) bool { return slices.Contains(s.Languages, language) }

// Suits reports whether the settings are for a language. An entry of "projects" that has another's keys alone is not.
func (s *Settings) Suits(language Language) bool {
	return s.Entry == "" || len(s.Languages) == 0 || s.Mentions(language)
}

// For returns the settings without the flags and arguments that are meant for another language's tools.
func (s *Settings) For(language Language) *Settings {
	own := *s
	if !s.Mentions(language) {
		own.BuildFlags, own.Args = nil, nil
	}
	return &own
}

// ProjectName names the project that the settings make of a folder, such as a module or a crate, that has its own name.
func (s *Settings) ProjectName(own, dir string) string {
	switch {
	case s.Name == "" && s.Entry != "":
		return own + " " + s.Entry
	case s.Name == "":
		return own
	case dir != s.Root:
		// The settings span several such folders.
		return s.Name + " (" + own + ")"
	}
	return s.Name
}
