package wasm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

const (
	// pollInterval is short against a link step, and long against reading a module.
	pollInterval = 25 * time.Millisecond
	// patience is how long an incomplete file may stay unchanged before its writer is taken to be gone.
	patience = 3 * time.Second
)

// Await reads the module in a file, and waits while the file is half-written.
// If the file stays incomplete and stops growing, the error is ErrIncomplete.
func Await(ctx context.Context, path string) (*Module, error) {
	size, changed := -1, time.Now()
	for {
		data, err := os.ReadFile(path)
		// Go's linker removes the old file before it writes a new one.
		if replaced := size >= 0 && errors.Is(err, os.ErrNotExist); err != nil && !replaced {
			return nil, fmt.Errorf("reading a WebAssembly module: %w", err)
		}
		m, err := Parse(data)
		switch {
		case err == nil:
			return m, nil
		case !errors.Is(err, ErrIncomplete):
			return nil, fmt.Errorf("reading %s: %w", path, err)
		case len(data) != size:
			size, changed = len(data), time.Now()
		case time.Since(changed) >= patience:
			return nil, fmt.Errorf("reading %s: %w, and has stopped growing at %d bytes; build it again", path, err, size)
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("waiting for %s to be written: %w", path, context.Cause(ctx))
		case <-time.After(pollInterval):
		}
	}
}
