// Package partial reads files that a build may still be writing.
package partial

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"footlight/discovery/bounded"
)

const (
	// pollInterval is short against a link step, and long against reading a file.
	pollInterval = 25 * time.Millisecond
	// patience is how long an incomplete file may stay unchanged before its writer is taken to be gone.
	patience = 3 * time.Second
)

// Await parses a file, again and again for as long as parse finds it incomplete and it keeps growing.
func Await[T any](ctx context.Context, path string, incomplete error, parse func([]byte) (T, error)) (T, error) {
	var none T
	size, changed := -1, time.Now()
	for {
		data, err := bounded.ReadFile(path)
		// Go's linker, for one, removes the old file before it writes a new one.
		if replaced := size >= 0 && errors.Is(err, os.ErrNotExist); err != nil && !replaced {
			return none, fmt.Errorf("reading a compiled output: %w", err)
		}
		parsed, err := parse(data)
		switch {
		case err == nil:
			return parsed, nil
		case !errors.Is(err, incomplete):
			return none, fmt.Errorf("reading %s: %w", path, err)
		case len(data) != size:
			size, changed = len(data), time.Now()
		case time.Since(changed) >= patience:
			return none, fmt.Errorf("reading %s: %w, and has stopped growing at %d bytes; build it again", path, err, size)
		}
		select {
		case <-ctx.Done():
			return none, fmt.Errorf("waiting for %s to be written: %w", path, context.Cause(ctx))
		case <-time.After(pollInterval):
		}
	}
}
