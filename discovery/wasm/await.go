package wasm

import (
	"context"

	"footlight/discovery/partial"
)

// Await reads the module in a file, and waits while the file is half-written.
// If the file stays incomplete and stops growing, the error is ErrIncomplete.
func Await(ctx context.Context, path string) (*Module, error) {
	return partial.Await(ctx, path, ErrIncomplete, Parse)
}
