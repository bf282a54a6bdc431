package emscripten

import (
	"context"
	"errors"
	"fmt"
	"time"

	"footlight/discovery/bounded"
	"footlight/discovery/partial"
	"footlight/discovery/stamp"
	"footlight/discovery/wasm"
)

// Nothing in a script says which module it was made for, so their times have to. A link writes the script last,
// some seconds after the other files, and a copy writes all at once.
const (
	longestLink = 5 * time.Second
	longestCopy = time.Second
	// lateScript is how long a script is awaited that is older than its module. It may never come:
	// some builds rewrite only the files that differ.
	lateScript = 10 * time.Second
)

// Await reads a program, and waits while a build is replacing its files one by one.
func Await(ctx context.Context, path string) (*Program, error) {
	var p *Program
	polls := 0
	err := partial.Retry(ctx, wasm.ErrIncomplete, func() (size int, err error) {
		read := stamp.New()
		p, err = Read(path, func(path string) ([]byte, error) {
			read.Add(path)
			content, err := bounded.ReadFile(path)
			size += len(content)
			return content, err
		})
		if errors.Is(err, ErrForeign) {
			// Its files are all cut short or gone.
			return size, incompleteError("the program is incomplete")
		}
		if err == nil && (!awaitRest(ctx, p.Paths(), read) || !read.Fresh()) {
			polls++
			return -polls - 1, wasm.ErrIncomplete // a size that has changed, as the files have
		}
		return size, err
	})
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	return p, nil
}

// awaitRest waits for as long as more files of the same build may come. It reports whether none did.
func awaitRest(ctx context.Context, paths []string, read *stamp.Set) bool {
	const pollInterval = 50 * time.Millisecond
	var times []time.Time
	for _, path := range paths {
		times = append(times, stamp.Written(path))
	}
	for left := patienceFor(times, time.Now()); left > 0; left -= pollInterval {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(pollInterval):
		}
		if !read.Fresh() {
			return false
		}
	}
	return true
}

// patienceFor takes the times at which the script, and then the other files, were written.
func patienceFor(times []time.Time, now time.Time) time.Duration {
	var left time.Duration
	script := times[0]
	for _, other := range times[1:] {
		switch {
		case other.Sub(script) > longestCopy:
			left = max(left, lateScript-max(0, now.Sub(other)))
		case script.Sub(other) > longestLink:
			left = max(left, partial.Patience-max(0, now.Sub(script)))
		}
	}
	return left
}
