package regressor

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"footlight/discovery/bounded"
	"footlight/results/userfile"
)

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
