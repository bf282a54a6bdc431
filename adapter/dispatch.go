package adapter

// The library's own server runs notifications out of order, and closes the connection at a notification's error
// or a handler's panic. This file puts its parts together so that none of that happens.

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// method is one entry of the server's table.
type method struct {
	handle    func(context.Context, jsonrpc2.RawMessage) (any, error)
	isRequest bool
	// slow lets later messages be handled before this one is answered.
	slow bool
}

// none is the params of a method that reads none.
type none struct{}

func request[P any](handle func(context.Context, P) (any, error)) method {
	return method{isRequest: true, handle: func(ctx context.Context, raw jsonrpc2.RawMessage) (any, error) {
		var params P
		if len(raw) > 0 {
			if err := protocol.Unmarshal(raw, &params); err != nil {
				return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "reading the params: %v", err)
			}
		}
		return handle(ctx, params)
	}}
}

func notification[P any](handle func(P) error) method {
	m := request(func(_ context.Context, params P) (any, error) { return nil, handle(params) })
	m.isRequest = false
	return m
}

func slow(m method) method {
	m.slow = true
	return m
}

// exchangeKey finds the connection's own context of a message. That context is recycled once the message is
// answered, while contexts made from it may still call it, so handlers get one made from the server's instead.
type exchangeKey struct{}

func exchange(ctx context.Context) context.Context {
	return ctx.Value(exchangeKey{}).(context.Context)
}

// replied is closed once the reply to the request has been written.
func replied(ctx context.Context) <-chan struct{} {
	return exchange(ctx).Done()
}

func (s *server) handler() jsonrpc2.Handler {
	cancellable := protocol.CancelHandler(s.dispatch)
	return func(ctx context.Context, req *jsonrpc2.Request) (any, error) {
		result, err := cancellable(context.WithValue(s.tasks.Context(), exchangeKey{}, ctx), req)
		switch {
		case err == nil:
			return result, nil
		case req.IsCall():
			return nil, coded(err)
		default:
			s.log(fmt.Sprintf("%s: %v", req.Method(), err))
			return nil, nil
		}
	}
}

func (s *server) dispatch(ctx context.Context, req *jsonrpc2.Request) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			s.log(fmt.Sprintf("panic: %v\n%s", cause, debug.Stack()))
			err = jsonrpc2.Errorf(jsonrpc2.InternalError, "Footlight has a bug, and its log has the details: %v", cause)
		}
	}()

	m, known := s.methods[req.Method()]
	refusal := s.phase.refuse(req.Method())
	switch {
	case !req.IsCall() && (refusal != nil || !known):
		return nil, nil // Editors send many that no server has to know.
	case refusal != nil:
		return nil, refusal
	case !known:
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "unknown method %q", req.Method())
	case m.isRequest && !req.IsCall():
		return nil, errors.New("this is a request: give it an id")
	}

	if m.slow {
		if !s.tasks.Enter() {
			return nil, context.Canceled
		}
		defer s.tasks.Leave()
		jsonrpc2.Async(exchange(ctx))
	}
	return m.handle(ctx, req.Params())
}

// coded gives an error the code that the protocol has for it.
func coded(err error) error {
	if _, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return err
	}
	if errors.Is(err, context.Canceled) {
		return protocol.ErrRequestCancelled
	}
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), validText(err.Error()))
}
