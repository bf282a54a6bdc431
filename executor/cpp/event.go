package cpp

import (
	"context"
	"time"

	"footlight/executor"
)

// event is what a running program tells the host.
type event struct {
	kind string
	at   time.Time
	// Text is output, or the cause of a crash. That of stdout and terminal is one whole line.
	Text string
	// SameWrite is set if this line of stdout was written together with the one before it.
	SameWrite bool
	// IsError is set for a warning or an error of the console.
	IsError bool
	status  int
}

// The kinds of event, beside "stderr".
const (
	stdout   = "stdout"
	terminal = "terminal"
	console  = "console"
	exited   = "exit"
	crashed  = "crash"
)

// source is a page, or an attempt, which adds its deadline.
type source interface {
	Next(ctx context.Context) (executor.Message, error)
}

func nextEvent(ctx context.Context, from source) (event, error) {
	message, err := from.Next(ctx)
	e := event{kind: message.Kind, at: message.At}
	switch {
	case err != nil:
	case e.kind == exited:
		err = message.Decode(&e.status)
	case e.kind == crashed:
		err = message.Decode(&e.Text)
	default:
		err = message.Decode(&e)
	}
	return e, err
}
