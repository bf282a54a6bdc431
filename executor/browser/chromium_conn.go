package browser

import (
	"context"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// conn routes the messages of chromedp's pipe. It stands in for chromedp's own tabs, which switch on
// the DOM, CSS and network agents for every page and deliver each kind of event in an order of its own.
// Blaming the right test needs all of a page's events in one order.
type conn struct {
	pipe     *chromedp.PipeConn
	outgoing chan *cdproto.Message
	lost     chan struct{}

	mu        sync.Mutex
	lastID    int64
	replies   map[int64]chan *cdproto.Message
	listeners map[target.SessionID]func(*cdproto.Message)
}

func newConn(pipe *chromedp.PipeConn) *conn {
	c := &conn{
		pipe: pipe, outgoing: make(chan *cdproto.Message), lost: make(chan struct{}),
		replies: map[int64]chan *cdproto.Message{}, listeners: map[target.SessionID]func(*cdproto.Message){},
	}
	go c.read()
	go c.write()
	return c
}

func (c *conn) close() {
	_ = c.pipe.Close() // only to end read and write
	<-c.lost
}

func (c *conn) read() {
	defer close(c.lost)
	for {
		message := new(cdproto.Message)
		if c.pipe.Read(context.Background(), message) != nil {
			return
		}
		c.mu.Lock()
		reply, listener := c.replies[message.ID], c.listeners[message.SessionID]
		c.mu.Unlock()
		if reply != nil {
			reply <- message
		} else if listener != nil && message.Method != "" {
			listener(message)
		}
	}
}

// write has a goroutine of its own, so that a frozen browser's full pipe cannot hold a caller past its deadline.
func (c *conn) write() {
	for {
		select {
		case message := <-c.outgoing:
			_ = c.pipe.Write(context.Background(), message) // read sees a broken pipe too
		case <-c.lost:
			return
		}
	}
}

// listen has a session's events passed to a listener, which must not block. Nil ends that.
func (c *conn) listen(id target.SessionID, listener func(*cdproto.Message)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if listener == nil {
		delete(c.listeners, id)
	} else {
		c.listeners[id] = listener
	}
}

// session sends commands to one page, or to the browser itself if it has no id.
type session struct {
	conn *conn
	id   target.SessionID
}

// Call sends a command and waits for its reply.
func (s session) Call(ctx context.Context, method string, params, result any) error {
	reply := make(chan *cdproto.Message, 1)
	id, err := s.send(ctx, method, params, reply)
	defer func() {
		s.conn.mu.Lock()
		defer s.conn.mu.Unlock()
		delete(s.conn.replies, id)
	}()
	if err != nil {
		return err
	}
	select {
	case message := <-reply:
		if message.Error != nil {
			return fmt.Errorf("%s: %w", method, message.Error)
		}
		return decode(message.Result, result)
	case <-s.conn.lost:
		return ErrLost
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// post sends a command and leaves its reply unread. A page takes its commands in order.
func (s session) post(ctx context.Context, method string, params any) error {
	_, err := s.send(ctx, method, params, nil)
	return err
}

// drop is post without even waiting for the pipe, for a command that no longer matters if the browser is lost.
func (s session) drop(method string, params any) {
	go func() { _ = s.post(context.Background(), method, params) }()
}

func (s session) send(ctx context.Context, method string, params any, reply chan *cdproto.Message) (int64, error) {
	encoded, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil {
		return 0, err
	}
	s.conn.mu.Lock()
	s.conn.lastID++
	id := s.conn.lastID
	if reply != nil {
		s.conn.replies[id] = reply
	}
	s.conn.mu.Unlock()
	select {
	case s.conn.outgoing <- &cdproto.Message{ID: id, SessionID: s.id, Method: cdproto.MethodType(method), Params: encoded}:
		return id, nil
	case <-s.conn.lost:
		return id, ErrLost
	case <-ctx.Done():
		return id, context.Cause(ctx)
	}
}

func decode(value jsonv2.Value, into any) error {
	return jsonv2.Unmarshal(value, into, chromedp.DefaultUnmarshalOptions)
}

// call sends a command and returns its typed reply.
func call[P, R any](ctx context.Context, s session, command cdp.Command[P, R], params P) (R, error) {
	var result R
	err := s.Call(ctx, command.Method, params, &result)
	return result, err
}
