package rpc

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"footlight/discovery/process"
)

// exitGrace lets a program take in its last messages and leave by itself.
const exitGrace = time.Second

var errDismissed = errors.New("it was stopped")

// Command is a program to start. Errors call it by its Title, and Env is added to Footlight's own.
type Command struct {
	Title, Path, Dir string
	Args             []string
	Env              map[string]string
}

// Start runs a program, whose first prints go to the log. Its goroutines join the group, and end with its process.
func Start(command Command, log Log, group *sync.WaitGroup) *Conn {
	c := &Conn{title: command.Title, lastLog: log, due: make(chan struct{}, 1), fenced: make(chan struct{}, 1), lost: make(chan struct{})}
	alive, kill := context.WithCancelCause(context.Background())
	wanted, dismiss := context.WithCancel(alive)
	c.Kill, c.Dismiss = kill, dismiss
	group.Go(func() { c.lose(fmt.Errorf("`%s` ended: %w", c.title, c.serve(alive, wanted, command))) })
	return c
}

// serve runs the process, and returns why it ended.
func (c *Conn) serve(alive, wanted context.Context, command Command) error {
	defer c.Kill(nil)
	cmd := process.Command(alive, command.Path, command.Args...)
	cmd.Dir = command.Dir
	process.Setenv(cmd, command.Env)
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	// The host keeps stderr's writing end, for its fences.
	stderr, fences, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stderr.Close()
	defer fences.Close()
	// Wait would close a StdoutPipe with the last answers unread.
	stdout, inherited, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdout.Close()
	cmd.Stdout, cmd.Stderr = inherited, fences
	wait, err := process.Start(cmd)
	inherited.Close()
	if err != nil {
		return fmt.Errorf("it could not start: %w", err)
	}

	stderrRead := make(chan struct{})
	awaitStderr := func() {
		if _, err := fences.WriteString(fence); err == nil {
			select {
			case <-c.fenced:
			case <-stderrRead:
			}
		}
	}
	read := func(stream io.Closer, err error) {
		if err != nil {
			c.Kill(err)
		}
		stream.Close()
	}
	var streams, stdoutRead sync.WaitGroup
	stdoutRead.Go(func() { read(stdout, c.readStdout(stdout, awaitStderr)) })
	streams.Go(func() { read(stderr, c.readStderr(stderr)); close(stderrRead) })
	streams.Go(func() { c.write(wanted, stdin) })
	streams.Go(func() {
		<-wanted.Done()
		select {
		case <-time.After(exitGrace):
			c.Kill(errDismissed)
		case <-alive.Done():
		}
	})

	err = wait()
	_ = cmd.Cancel() // its children, if it has left any
	// One that has escaped its group may hold the pipe open.
	defer time.AfterFunc(exitGrace, func() { stdout.Close() }).Stop()
	stdoutRead.Wait()
	awaitStderr()
	c.Kill(cmp.Or(err, errors.New(cmd.ProcessState.String())))
	fences.Close()
	stderr.Close()
	streams.Wait()
	return context.Cause(alive)
}

// Result waits for a request's result, and checks it.
func (c *Conn) Result(ctx context.Context, method string, e *Exchange, into any, check func() error) error {
	reply, err := c.await(ctx, e)
	if err != nil {
		return err
	}
	if reply.Error != nil && string(reply.Error) != "null" {
		var refusal struct{ Message string }
		_ = json.Unmarshal(reply.Error, &refusal) // one of another shape is shown whole
		return fmt.Errorf("`%s` answered %s with an error: %s", c.title, method, cmp.Or(refusal.Message, string(reply.Error)))
	}
	if reply.Result == nil {
		err = errors.New("it has no result")
	} else if err = json.Unmarshal(reply.Result, into); err == nil {
		err = check()
	} else if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%q cannot be of type %s", strings.ToLower(cmp.Or(misfit.Field, "result")), misfit.Value)
	}
	if err != nil {
		return fmt.Errorf("`%s` gave a bad answer to %s: %w", c.title, method, err)
	}
	return nil
}
