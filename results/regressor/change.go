// Package regressor keeps baselines, which are texts that tests are held against, and the changes to them that wait
// for review.
package regressor

import (
	"encoding/json"
	"errors"
	"fmt"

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

// Format is a kind of file that holds what tests are held against: a baseline file, source code, an object map.
type Format interface {
	// Name is kept with a pending change, and finds the format again in a review.
	Name() string
	// Apply makes edits of one file in one write, and reports for each whether the file now has it.
	// It leaves alone an entry that is no longer what the test was held against.
	Apply(path string, edits []Edit) (made []bool, err error)
}

// Edit is a change, and all that it takes to make it.
type Edit struct {
	Change
	Format Format `json:"-"`
	// Entry tells what it changes from all else in its file. One change at most waits for an entry.
	Entry string
	// Detail is what the format needs beside the texts.
	Detail json.RawMessage `json:",omitempty"`
	// Covers is set for an entry that tests share. It reports whether another test's new text would do for this one too.
	Covers func(text string) bool `json:"-"`
	// Owner is set for a change that waits until its test runs again. It names the test's baseline file.
	Owner string `json:",omitempty"`
	inBook
}

// slot takes the digest of the edit's file.
func (e Edit) slot(fileDigest string) string {
	if e.Entry != "" {
		return slotOf(fileDigest, name{Test: e.Entry})
	}
	return slotOf(fileDigest, e.Name)
}

var errStale = errors.New("has changed since the test ran; run it again")

// apply makes edits of one file, and returns those that are now made.
func apply(path string, edits []Edit) (made []Edit, err error) {
	done, err := edits[0].Format.Apply(path, edits)
	if err != nil {
		return nil, err
	}
	for i, e := range edits {
		if done[i] {
			made = append(made, e)
		} else {
			err = errors.Join(err, fmt.Errorf("%s: %s %w", e.Title, userfile.Shorten(path), errStale))
		}
	}
	return made, err
}
