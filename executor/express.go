package executor

// A call through the browser's own channel crosses its DevTools machinery twice, which is most of what a quick call
// costs. A WebSocket is faster, but keeps no order with that channel, and so cannot tell which test is running.
// A page therefore takes it only for a node that has already made a call the slow way, and names that node.

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/coder/websocket"

	"footlight/discovery/tree"
	"footlight/executor/host"
)

const (
	expressURL = host.Reserved + "express"
	// maxExpressCall holds the longest text that a page sends, in any encoding.
	maxExpressCall = 8 << 20
)

type expressCall struct {
	Kind string
	Call int
	Node tree.ID
	Body json.RawMessage
}

// precedent names an earlier call, whose node and way to locate a failure serve later ones.
type precedent struct {
	kind string
	node tree.ID
}

func (s *services) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	hangUp := func() { _ = socket.CloseNow() } // the page may have been first
	defer hangUp()
	defer context.AfterFunc(s.ctx, hangUp)()
	socket.SetReadLimit(maxExpressCall)
	// Without a cancellable context the library starts no timer for each message.
	ctx := context.WithoutCancel(s.ctx)
	respond := func(reply any) {
		if text, err := json.Marshal(reply); err != nil || socket.Write(ctx, websocket.MessageText, text) != nil {
			hangUp()
		}
	}
	for {
		var call expressCall
		if _, text, err := socket.Read(ctx); err != nil || json.Unmarshal(text, &call) != nil || !s.follow(call, respond) {
			return
		}
	}
}

// follow starts a call, unless it has no precedent or the page has ended.
func (s *services) follow(next expressCall, respond func(reply any)) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	call, ok := s.precedents[precedent{next.Kind, next.Node}]
	if ok {
		call.Message = Message{Kind: next.Kind, call: next.Call, body: string(next.Body)}
		s.answer(call, respond)
	}
	return ok
}
