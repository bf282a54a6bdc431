// Package regressor keeps baselines, which are texts that tests are held against, and the changes to them that wait
// for review.
package regressor

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"footlight/discovery/bounded"
	"footlight/discovery/tree"
	"footlight/results/userfile"
)

// Change is a difference between a baseline and what its test last gave.
type Change struct {
	// ID differs when the texts do, so nobody accepts a diff that they have not seen.
	ID string
	// Title is the test's full title, and the baseline's key.
	Title string
	Test  tree.ID
	// Location is that of the call.
	tree.Location
	// File is what Accept writes.
	File     string
	Old, New string
}

// Rewrite is how a baseline that is part of a source file is changed. Before is a passage that holds the baseline
// and occurs once in the file.
type Rewrite struct {
	Before, After string
}

// edit is a change, and all that it takes to make it.
type edit struct {
	Change
	Name name
	// Absent is set when the test has no baseline of its own.
	Absent bool
	// Source names the baseline that holds for the test unless it has its own.
	Source  name
	Rewrite Rewrite
	// first is set when the test was held against nothing.
	first bool
}

var errStale = errors.New("has changed since the test ran; run it again")

// bySource puts the baselines that others inherit before those others.
func bySource(a, b edit) int { return strings.Compare(a.Source.Test, b.Source.Test) }

// apply makes edits of one file in one write, and returns those that are now made. It refuses an edit whose
// baseline is no longer what the test was held against.
func apply(path string, edits []edit) (made []edit, err error) {
	var refused []error
	try := func(e edit, done bool) {
		if done {
			made = append(made, e)
		} else {
			refused = append(refused, fmt.Errorf("%s: %s %w", e.Title, userfile.Shorten(path), errStale))
		}
	}
	if edits[0].Rewrite == (Rewrite{}) {
		err = editBook(path, func(b book) {
			for _, e := range slices.SortedStableFunc(slices.Values(edits), bySource) {
				try(e, b.apply(e))
			}
		})
	} else {
		err = userfile.Locked(path, func(path string) error {
			source, err := bounded.ReadFile(path)
			if err != nil {
				return err
			}
			for _, e := range edits {
				before, after := []byte(e.Rewrite.Before), []byte(e.Rewrite.After)
				found := bytes.Count(source, before) == 1
				if found {
					source = bytes.Replace(source, before, after, 1)
				}
				try(e, found || bytes.Contains(source, after))
			}
			if len(made) == 0 {
				return nil
			}
			return userfile.Replace(path, source)
		})
	}
	if err != nil {
		return nil, err
	}
	return made, errors.Join(refused...)
}

func (b book) apply(e edit) bool {
	text, stored := b[e.Name]
	if stored && text == e.New {
		return true
	}
	inherited, inherits := b[e.Source]
	switch {
	case stored == e.Absent || stored && text != e.Old:
		return false
	case inherits && inherited == e.New:
		delete(b, e.Name)
	default:
		b[e.Name] = e.New
	}
	return true
}
