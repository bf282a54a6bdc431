package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"
)

// cleanUpTime is how long after one signal another is ignored. Wrappers such as timeout send two at once.
const cleanUpTime = 3 * time.Second

// untilSignalled returns a context that ends when the user or the system asks the process to stop.
func untilSignalled(parent context.Context) (context.Context, context.CancelFunc) {
	// With a listener, a write to a closed stdout fails instead of killing the process before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // As it is under nohup.
		signals = append(signals, syscall.SIGHUP)
	}
	signalled, stopListening := signal.NotifyContext(parent, signals...)
	ctx, cancel := context.WithCancel(signalled)
	context.AfterFunc(ctx, func() { time.AfterFunc(cleanUpTime, stopListening) })
	return ctx, cancel
}

// watchedWriter keeps the first error of its writes, so that a command stops once nobody can read what it says.
type watchedWriter struct {
	to      io.Writer
	onError func()
	err     atomic.Pointer[error]
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	n, err := w.to.Write(p)
	if err != nil && w.err.CompareAndSwap(nil, new(err)) {
		w.onError()
	}
	return n, err
}

func (w *watchedWriter) Err() error {
	if err := w.err.Load(); err != nil {
		return *err
	}
	return nil
}
