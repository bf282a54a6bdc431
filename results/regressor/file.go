package regressor

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"footlight/discovery/bounded"
	"footlight/results/userfile"
)

// books is the format of baseline files.
type books struct{}

// inBook is where an edit of a baseline file goes.
type inBook struct {
	Name name
	// Absent is set when the test has no baseline of its own.
	Absent bool
	// Source names the baseline that holds for the test unless it has its own.
	Source name
	// first is set when the test was held against nothing.
	first bool
}

// bySource puts the baselines that others inherit before those others.
func bySource(a, b Edit) int { return strings.Compare(a.Source.Test, b.Source.Test) }

func (books) Name() string { return "baselines" }

func (books) Apply(path string, edits []Edit) (made []bool, err error) {
	made = make([]bool, len(edits))
	order := make([]int, len(edits))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return bySource(edits[a], edits[b]) })
	return made, editBook(path, func(b book) {
		for _, i := range order {
			made[i] = b.apply(edits[i])
		}
	})
}

func (b book) apply(e Edit) bool {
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

// readBook gives an empty book for a file that does not exist.
func readBook(path string) (book, error) {
	content, err := bounded.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return book{}, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading baselines: %w", err)
	}
	return decode(path, content)
}

// editBook changes a baseline file as it is now, whatever other runs have done to it. One left empty is removed.
func editBook(path string, edit func(book)) error {
	return userfile.Locked(path, func(path string) error {
		b, err := readBook(path)
		if err != nil {
			return err
		}
		before := b.encode()
		edit(b)
		switch after := b.encode(); {
		case bytes.Equal(before, after):
			return nil
		case len(b) == 0:
			return os.Remove(path)
		default:
			return userfile.Replace(path, after)
		}
	})
}
