// Package bounded reads users' files, and refuses unread those too large to be of any use.
package bounded

import (
	"errors"
	"io/fs"
	"os"
)

// maxSize is that of the largest WebAssembly module that browsers compile.
const maxSize = 1 << 30

// ErrTooLarge is the error of a file past the limit.
var ErrTooLarge = errors.New("the file is larger than 1 GiB, which is the limit")

// ReadFile is os.ReadFile, within the limit.
func ReadFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxSize {
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	}
	return os.ReadFile(path)
}
