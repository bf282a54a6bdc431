package adapter

import (
	"context"
	"time"
)

// signal asks for work to be done soon. Any number of requests before it begins count as one.
type signal chan struct{}

func newSignal() signal {
	return make(signal, 1)
}

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// serve does the work a delay after each request, until the context ends.
func (s signal) serve(ctx context.Context, delay time.Duration, work func()) {
	for {
		select {
		case <-s:
		case <-ctx.Done():
			return
		}
		select {
		case <-time.After(delay):
			work()
		case <-ctx.Done():
			return
		}
	}
}
