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
	// Patience is how long an incomplete file may stay unchanged before its writer is taken to be gone.
	Patience = 3 * time.Second
)

// Await parses a file, again and again for as long as parse finds it incomplete and it keeps growing.
func Await[T any](ctx context.Context, path string, incomplete error, parse func([]byte) (T, error)) (T, error) {
	var parsed, none T
	seen := false
	err := Retry(ctx, incomplete, func() (int, error) {
		data, err := bounded.ReadFile(path)
		// Go's linker, for one, removes the old file before it writes a new one.
		if replaced := seen && errors.Is(err, os.ErrNotExist); err == nil || replaced {
			parsed, err = parse(data)
		}
		seen = true
		return len(data), err
	})
	if err != nil {
		return none, fmt.Errorf("reading %s: %w", path, err)
	}
	return parsed, nil
}

// Retry calls read for as long as it finds its files incomplete, and their size keeps changing.
func Retry(ctx context.Context, incomplete error, read func() (size int, err error)) error {
	last, changed := -1, time.Now()
	for {
		size, err := read()
		switch {
		case !errors.Is(err, incomplete):
			return err
		case size != last:
			last, changed = size, time.Now()
		case time.Since(changed) >= Patience:
			return fmt.Errorf("%w, and has stopped growing at %d bytes; build it again", err, size)
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting for it to be written: %w", context.Cause(ctx))
		case <-time.After(pollInterval):
		}
	}
}
