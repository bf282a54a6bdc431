package browser

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

// Post is one call of a tab's binding.
type Post struct {
	Payload string
	At      time.Time
	// Frame is the document that posted, which may have gone since.
	Frame *Frame
}

// Fault is the loss of a tab's document to something that its code did.
type Fault string

func (f Fault) Error() string { return string(f) }

type signalKind int

const (
	posted    signalKind = iota
	leaving              // the document asked for another, which may yet turn out to be a download
	fetching             // the browser has begun to load one
	stayed               // nothing is being loaded
	navigated            // another document has replaced it
	crashed
	closed
)

type signal struct {
	kind   signalKind
	text   string
	loader string
	reload bool
	frame  *Frame
	at     time.Time
}

func (s signal) fault() error {
	switch {
	case s.kind == crashed:
		return Fault("the page crashed, or ran out of memory")
	case s.kind == closed:
		return Fault("the page was closed")
	case s.reload:
		return Fault("the page was reloaded")
	default:
		return Fault("the page was left for " + s.text)
	}
}

// inbox is a tab's signals, in order. It never blocks its writer, which serves all tabs.
type inbox struct {
	mu      sync.Mutex
	signals []signal
	dead    bool
	wake    chan struct{}
}

func newInbox() *inbox {
	return &inbox{wake: make(chan struct{}, 1)}
}

func (in *inbox) put(s signal) {
	s.at = time.Now()
	in.mu.Lock()
	in.signals = append(in.signals, s)
	in.dead = in.dead || s.kind == crashed || s.kind == closed
	in.mu.Unlock()
	select {
	case in.wake <- struct{}{}:
	default:
	}
}

func (in *inbox) broken() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.dead
}

// take returns the next signal. What arrived before the context's deadline is delivered even after it,
// so that a slow reader is never taken for a slow test.
func (in *inbox) take(ctx context.Context, lost <-chan struct{}) (signal, error) {
	var err error
	for {
		if s, ok := in.pop(ctx); ok {
			return s, nil
		}
		if err != nil {
			return signal{}, err
		}
		select {
		case <-in.wake:
		case <-lost:
			err = ErrLost
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
	}
}

func (in *inbox) pop(ctx context.Context) (signal, bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if len(in.signals) == 0 || errors.Is(ctx.Err(), context.Canceled) {
		return signal{}, false
	}
	s := in.signals[0]
	if deadline, ok := ctx.Deadline(); ok && s.at.After(deadline) {
		return signal{}, false
	}
	in.signals[0] = signal{}
	in.signals = in.signals[1:]
	return s, true
}

// skipTo drops all up to the arrival of the document with the loader.
func (in *inbox) skipTo(ctx context.Context, loader string, lost <-chan struct{}) error {
	for {
		s, err := in.take(ctx, lost)
		switch {
		case err != nil:
			return err
		case s.kind == crashed || s.kind == closed:
			return s.fault()
		case s.kind == navigated && s.loader == loader:
			return nil
		}
	}
}

func (in *inbox) next(ctx context.Context, lost <-chan struct{}) (Post, error) {
	for {
		s, err := in.take(ctx, lost)
		switch {
		case err != nil:
			return Post{}, err
		case s.kind == posted:
			return Post{Payload: s.text, At: s.at, Frame: s.frame}, nil
		case s.kind == leaving:
			if err := in.awaitDeparture(ctx, s, lost); err != nil {
				return Post{}, err
			}
		case s.kind != stayed && s.kind != fetching:
			return Post{}, s.fault()
		}
	}
}

// awaitDeparture holds back what a document posts once it has asked to leave. Its tests go on for a
// moment, and without this the blame would fall on whichever was running when the next document arrived.
func (in *inbox) awaitDeparture(ctx context.Context, request signal, lost <-chan struct{}) error {
	var held []signal
	// A further request ends the loading of the last before its own begins, which does not mean that the page stays.
	replaced := false
	for {
		s, err := in.take(ctx, lost)
		switch {
		case err != nil:
			return err
		case s.kind == posted:
			held = append(held, s)
		case s.kind == navigated:
			return request.fault()
		case s.kind == leaving || s.kind == fetching:
			replaced = s.kind == leaving
		case s.kind == stayed && !replaced:
			in.mu.Lock()
			in.signals = slices.Concat(held, in.signals)
			in.mu.Unlock()
			return nil
		case s.kind != stayed:
			return s.fault()
		}
	}
}

// clear drops what is unread.
func (in *inbox) clear() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.signals = nil
}
