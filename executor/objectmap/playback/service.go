// Package playback answers the `ui` of the `footlight` module: it opens applications, finds their objects and acts on them.
package playback

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"footlight/executor"
	"footlight/executor/input"
	"footlight/executor/objectmap/view"
	"footlight/results/regressor"
)

// Kind is that of the page's messages for the Service.
const Kind = "ui"

// Service performs the ui calls of pages. It is safe for concurrent use.
type Service struct {
	mu       sync.Mutex
	sessions map[*executor.Attempt]*session
}

// NewService returns a service that has opened nothing.
func NewService() *Service {
	return &Service{sessions: map[*executor.Attempt]*session{}}
}

// request is a message of the page.
type request struct {
	// Op is the name of the method that the test has called, or else "leave", when a test or suite has ended.
	Op string
	// Turn counts the leaves before it.
	Turn int
	// Tab numbers the applications that the page has opened, and is 0 for the page itself.
	Tab int
	// Opener is the tab whose popup is to get that number.
	Opener int
	// Lasting has an application stay open past its turn. Excused keeps the call's time from counting as the test's.
	Lasting, Excused bool
	Steps, Target    []step
	Text             string
	Texts            []string
	// Secret names the secret to type, in place of the text.
	Secret  *string
	Options options
	Proxy   view.Proxy
	Stack   string
}

type options struct {
	Timeout            *float64
	Viewport           *struct{ Width, Height int }
	Position, From, To *input.Point
	Modifiers          []string
}

type reply struct {
	Value   any    `json:"value"`
	Failure string `json:"failure,omitempty"`
}

// Answer performs a call. Its failure is the page's to throw.
func (s *Service) Answer(ctx context.Context, from executor.Call) (any, error) {
	var r request
	if err := from.Decode(&r); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			name := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
			err = fmt.Errorf("the %s cannot be this %s", strings.ToLower(name), wrong.Value)
		}
		return nil, err
	}
	session := s.sessionOf(from.Attempt)
	switch r.Op {
	case "leave":
		session.leave(r.Turn, from.Node)
		return nil, nil
	case "proxy":
		session.addProxy(r.Proxy)
		return nil, nil
	}
	if r.Excused {
		defer from.Attempt.Excuse()()
	}
	value, err := session.perform(ctx, from, r)
	if err == nil {
		value, err = mapTexts(value, session.printable)
	}
	if err != nil {
		return reply{Failure: session.printable(err.Error())}, nil
	}
	return reply{Value: value}, nil
}

// Photograph shows the application that the running test has used last.
func (s *Service) Photograph(ctx context.Context, attempt *executor.Attempt) ([]byte, error) {
	return s.sessionOf(attempt).photograph(ctx)
}

// Format lets a review store changed objects.
func (*Service) Format() regressor.Format { return mapFormat{} }

// Release closes a page's applications.
func (s *Service) Release(attempt *executor.Attempt) {
	s.sessionOf(attempt).close()
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.sessions, attempt)
}

func (s *Service) sessionOf(attempt *executor.Attempt) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sessions[attempt] == nil {
		s.sessions[attempt] = newSession(attempt)
	}
	return s.sessions[attempt]
}
