// Package lspclient is an editor without a screen, for the language server's tests and benchmarks.
// It declares the messages' shapes itself, so that it sees what a real editor would.
package lspclient

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// Object is the params of a message.
type Object = map[string]any

// Client is a connection to a server, and what the server has said on it.
type Client struct {
	conn jsonrpc2.Conn

	mu   sync.Mutex
	view View
	// changed is closed and replaced at each change of the view.
	changed chan struct{}
	// answers has what Answer was given, by method.
	answers sync.Map
}

// Connect starts reading the stream, until either side closes it.
func Connect(ctx context.Context, stream io.ReadWriteCloser) *Client {
	c := &Client{conn: jsonrpc2.NewConn(jsonrpc2.NewStream(stream)), view: newView(), changed: make(chan struct{})}
	c.conn.Go(ctx, func(ctx context.Context, req *jsonrpc2.Request) (any, error) {
		if answer, ok := c.answers.Load(req.Method()); ok {
			params := slices.Clone(req.Params())
			jsonrpc2.Async(ctx)
			return answer.(func([]byte) any)(params), nil
		}
		if req.IsCall() {
			// Like a real editor, it goes on reading while it replies: the server may be writing too.
			defer jsonrpc2.Async(ctx)
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		close(c.changed)
		c.changed = make(chan struct{})
		return nil, c.view.receive(strings.Clone(req.Method()), req.Params())
	})
	return c
}

// Answer has a function give the result of the server's requests of one method, which is otherwise null.
func (c *Client) Answer(method string, answer func(params []byte) any) {
	c.answers.Store(method, answer)
}

// Call sends a request and waits for its reply. If ctx ends first, it stops waiting and cancels nothing.
func (c *Client) Call(ctx context.Context, method string, params, result any) error {
	var raw jsonrpc2.RawMessage
	if _, err := c.conn.Call(ctx, method, params, &raw); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(raw, result)
}

// Notify sends a notification.
func (c *Client) Notify(ctx context.Context, method string, params any) error {
	return c.conn.Notify(ctx, method, params)
}

// Explorer returns the params of initialize for a trusted editor that draws its own explorer.
func Explorer(folders ...string) Object {
	return Object{
		"workspaceFolders":      Folders(folders...),
		"capabilities":          Object{"experimental": Object{"footlight": Object{}}},
		"initializationOptions": Object{"trusted": true},
	}
}

// Folders returns paths as workspace folders.
func Folders(paths ...string) []Object {
	var folders []Object
	for _, path := range paths {
		folders = append(folders, Object{"uri": uri.File(path), "name": path})
	}
	return folders
}

// Initialize does the protocol's handshake.
func (c *Client) Initialize(ctx context.Context, params Object) error {
	if err := c.Call(ctx, protocol.MethodInitialize, params, nil); err != nil {
		return err
	}
	return c.Notify(ctx, protocol.MethodInitialized, Object{})
}

// Discover returns the whole tree.
func (c *Client) Discover(ctx context.Context) ([]Node, error) {
	var result struct{ Nodes []Node }
	err := c.Call(ctx, "footlight/discover", Object{}, &result)
	return result.Nodes, err
}

// Run runs tests, and returns how many had each outcome.
func (c *Client) Run(ctx context.Context, params Object) (map[string]int, error) {
	var result struct{ Counts map[string]int }
	err := c.Call(ctx, "footlight/run", params, &result)
	return result.Counts, err
}

// Quit asks the server to shut down and exit.
func (c *Client) Quit(ctx context.Context) error {
	if err := c.Call(ctx, protocol.MethodShutdown, nil, nil); err != nil {
		return err
	}
	return c.Notify(ctx, protocol.MethodExit, nil)
}

// Await returns once the view meets the condition, which must not keep the view.
func (c *Client) Await(ctx context.Context, met func(*View) bool) error {
	for {
		c.mu.Lock()
		done, changed := met(&c.view), c.changed
		c.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		case <-c.conn.Done():
			return fmt.Errorf("the connection ended (%v)", c.conn.Err()) //nolint:errorlint // It is nil after a clean end.
		}
	}
}
