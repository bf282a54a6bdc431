// Package rpc runs a program that speaks JSON-RPC 2.0 on its standard streams, one object a line.
package rpc

// A JSON-RPC library would end the connection at the first line that is no message. Here such a line is a test's log.

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
)

const (
	maxLine = 16 << 20
	// logChunk is where a line that can be no message is cut, so that it may be of any length.
	logChunk = 64 << 10
	// stderrKept is how much of the end of stderr explains a crash.
	stderrKept = 8 << 10
	// fence is what the host writes into a program's stderr, to learn when it has read all that came before.
	fence = "\x00fence\x00\n"
)

var errLongLine = fmt.Errorf("it wrote a line of more than %d MiB, which is the limit", maxLine>>20)

// Log takes what a program prints. Any goroutine may call it.
type Log = func(text string)

// Conn is the talk with one process, and the log of all else that it prints.
type Conn struct {
	// Dismiss closes its input, and kills it if it does not then leave.
	Dismiss context.CancelFunc
	Kill    context.CancelCauseFunc

	title   string
	mu      sync.Mutex
	lastID  int
	pending []*Exchange
	// unsent waits here, so that no caller is held up by a program that has stopped reading.
	unsent bytes.Buffer
	// lastLog takes what is printed between calls.
	lastLog Log
	stderr  []byte

	due, fenced chan struct{}
	// lost is closed once cause is set.
	lost  chan struct{}
	cause error
}

// Exchange is a request that has been sent.
type Exchange struct {
	id    int
	log   Log
	reply chan response
}

type request struct {
	Version string `json:"jsonrpc"`
	ID      int    `json:"id,omitempty"`
	Method  string `json:"method"`
	Params  any    `json:"params"`
}

type response struct {
	Version       string `json:"jsonrpc"`
	ID            int
	Method        string
	Result, Error json.RawMessage
}

// Begin sends a request. Its log takes the program's output until it is answered.
func (c *Conn) Begin(log Log, method string, params any) *Exchange {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	e := &Exchange{id: c.lastID, log: log, reply: make(chan response, 1)}
	c.pending = append(c.pending, e)
	c.queue(request{ID: e.id, Method: method, Params: params})
	return e
}

// Answered waits for any answer to a request, an error too.
func (c *Conn) Answered(ctx context.Context, e *Exchange) bool {
	_, err := c.await(ctx, e)
	return err == nil
}

func (c *Conn) await(ctx context.Context, e *Exchange) (response, error) {
	select {
	case reply := <-e.reply:
		return reply, nil
	case <-ctx.Done():
		c.take(e.id)
		return response{}, context.Cause(ctx)
	case <-c.lost:
		if len(e.reply) > 0 {
			return <-e.reply, nil
		}
		return response{}, c.cause
	}
}

// Notify sends a message that has no answer.
func (c *Conn) Notify(method string, params any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queue(request{Method: method, Params: params})
}

func (c *Conn) queue(message request) {
	message.Version = "2.0"
	_ = json.NewEncoder(&c.unsent).Encode(message) // params are strings, and JSON that has been read
	signal(c.due)
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// take ends the wait for an answer, and returns nil if there was none.
func (c *Conn) take(id int) *Exchange {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.IndexFunc(c.pending, func(e *Exchange) bool { return e.id == id })
	if i < 0 {
		return nil
	}
	e := c.pending[i]
	c.pending, c.lastLog = slices.Delete(c.pending, i, i+1), e.log
	return e
}

// write sends what is queued. Once ctx ends it sends the rest, and closes the program's input.
func (c *Conn) write(ctx context.Context, stdin io.WriteCloser) {
	defer stdin.Close()
	for open := true; open; {
		select {
		case <-c.due:
		case <-ctx.Done():
			open = false
		}
		c.mu.Lock()
		text := c.unsent.String()
		c.unsent.Reset()
		c.mu.Unlock()
		if _, err := io.WriteString(stdin, text); err != nil {
			return // the program's exit says why
		}
	}
}

// readStdout passes each answer on, after the output that came before it on either stream.
func (c *Conn) readStdout(stdout io.Reader, awaitStderr func()) error {
	return readLines(stdout, func(lines []byte) {
		var stray []byte
		for line := range bytes.Lines(lines) {
			reply, ok := c.answerIn(line)
			if !ok {
				stray = append(stray, line...)
				continue
			}
			c.log(stray)
			stray = nil
			awaitStderr()
			if e := c.take(reply.ID); e != nil {
				e.reply <- reply
			}
		}
		c.log(stray)
	})
}

func (c *Conn) answerIn(line []byte) (reply response, ok bool) {
	if !mayBeMessage(line) || json.Unmarshal(unindented(line), &reply) != nil {
		return reply, false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return reply, reply.Version == "2.0" && reply.Method == "" && 0 < reply.ID && reply.ID <= c.lastID
}

func unindented(line []byte) []byte { return bytes.TrimLeft(line, " \t\uFEFF") }
func mayBeMessage(line []byte) bool { return bytes.HasPrefix(unindented(line), []byte("{")) }

func (c *Conn) readStderr(stderr io.Reader) error {
	return readLines(stderr, func(lines []byte) {
		text := bytes.ReplaceAll(lines, []byte(fence), nil)
		c.log(text)
		c.mu.Lock()
		c.stderr = append(c.stderr, text...)
		c.stderr = c.stderr[max(0, len(c.stderr)-stderrKept):]
		c.mu.Unlock()
		if len(text) < len(lines) {
			signal(c.fenced)
		}
	})
}

// log gives output to the oldest call, which is the one under way in a program that takes them in turn.
func (c *Conn) log(text []byte) {
	if len(text) == 0 {
		return
	}
	c.mu.Lock()
	log := c.lastLog
	if len(c.pending) > 0 {
		log = c.pending[0].log
	}
	c.mu.Unlock()
	log(strings.ToValidUTF8(string(text), "\uFFFD"))
}

// readLines hands over all the whole lines that have come at once, so that a flood makes few events.
func readLines(stream io.Reader, handle func(lines []byte)) error {
	scanner := bufio.NewScanner(stream)
	scanner.Buffer(make([]byte, 2*logChunk), maxLine)
	scanner.Split(func(data []byte, atEOF bool) (n int, lines []byte, err error) {
		switch {
		case bytes.IndexByte(data, '\n') >= 0:
			n = bytes.LastIndexByte(data, '\n') + 1
		case atEOF && len(data) > 0:
			n = len(data)
		case len(data) >= logChunk && !mayBeMessage(data):
			n = len(data) - len(fence) // which must not be cut
		default:
			return 0, nil, nil
		}
		return n, data[:n], nil
	})
	for scanner.Scan() {
		handle(scanner.Bytes())
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return errLongLine
	}
	return nil
}

// lose fails all calls, now and from now on. It is called once both streams are read.
func (c *Conn) lose(cause error) {
	if text := strings.TrimSpace(strings.ToValidUTF8(string(c.stderr), "")); text != "" {
		cause = fmt.Errorf("%w\nIts stderr:\n%s", cause, text)
	}
	c.cause = cause
	close(c.lost)
}

// Lost is closed once the process has ended.
func (c *Conn) Lost() <-chan struct{} { return c.lost }

// Ended returns why the process has ended, or nil.
func (c *Conn) Ended() error {
	select {
	case <-c.lost:
		return c.cause
	default:
		return nil
	}
}
