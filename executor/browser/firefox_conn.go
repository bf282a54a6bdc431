package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/coder/websocket"
)

// bidiConn is a WebDriver BiDi connection. It hands over all events on one goroutine, in their order.
type bidiConn struct {
	life     context.Context
	end      context.CancelFunc
	receive  func(method string, params json.RawMessage)
	outgoing chan []byte
	lastID   atomic.Int64
	// replies has a chan bidiMessage for the id of each command that is waited for.
	replies sync.Map
}

type bidiMessage struct {
	ID             int64
	Method         string
	Params, Result json.RawMessage
	Error, Message string
}

// bidiError is the browser's refusal of a command. Its code is one of the standard's, such as "no such frame".
type bidiError struct{ code, message string }

func (e bidiError) Error() string { return e.code + ": " + e.message }

func refusedAs(err error, code string) bool {
	refusal, ok := errors.AsType[bidiError](err)
	return ok && refusal.code == code
}

func newBidiConn(life context.Context, receive func(string, json.RawMessage)) *bidiConn {
	c := &bidiConn{receive: receive, outgoing: make(chan []byte)}
	c.life, c.end = context.WithCancel(life)
	return c
}

func (c *bidiConn) dial(ctx context.Context, url string) error {
	direct := &http.Client{Transport: &http.Transport{}}
	socket, _, err := websocket.Dial(ctx, url, &websocket.DialOptions{HTTPClient: direct}) //nolint:bodyclose // the library closes it
	if err != nil {
		return err
	}
	socket.SetReadLimit(-1)
	go c.read(socket)
	go c.write(socket)
	return nil
}

func (c *bidiConn) read(socket *websocket.Conn) {
	defer c.end()
	for {
		_, data, err := socket.Read(c.life)
		var message bidiMessage
		if err != nil || json.Unmarshal(data, &message) != nil {
			_ = socket.CloseNow() // it is broken already
			return
		}
		waiting, _ := c.replies.Load(message.ID)
		if reply, ok := waiting.(chan bidiMessage); ok {
			reply <- message
		} else if message.Method != "" {
			c.receive(message.Method, message.Params)
		}
	}
}

// write has a goroutine of its own, since a write that is cancelled closes the socket for all.
func (c *bidiConn) write(socket *websocket.Conn) {
	for {
		select {
		case data := <-c.outgoing:
			_ = socket.Write(c.life, websocket.MessageText, data) // read sees a broken socket too
		case <-c.life.Done():
			return
		}
	}
}

// call sends a command and waits for its reply. The result may be nil.
func (c *bidiConn) call(ctx context.Context, method string, params object, result any) error {
	id, reply := c.lastID.Add(1), make(chan bidiMessage, 1)
	c.replies.Store(id, reply)
	defer c.replies.Delete(id)
	if err := c.send(ctx, id, method, params); err != nil {
		return err
	}
	select {
	case message := <-reply:
		if message.Error != "" {
			return fmt.Errorf("%s: %w", method, bidiError{message.Error, message.Message})
		} else if result == nil {
			return nil
		}
		return json.Unmarshal(message.Result, result)
	case <-c.life.Done():
		return ErrLost
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// post sends a command and leaves its reply unread.
func (c *bidiConn) post(ctx context.Context, method string, params object) error {
	return c.send(ctx, c.lastID.Add(1), method, params)
}

func (c *bidiConn) send(ctx context.Context, id int64, method string, params object) error {
	data, err := json.Marshal(object{"id": id, "method": method, "params": params})
	if err != nil {
		return err
	}
	select {
	case c.outgoing <- data:
		return nil
	case <-c.life.Done():
		return ErrLost
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
