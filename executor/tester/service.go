package tester

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/results"
)

// Kind is that of the page's messages for the Service.
const Kind = "tester"

var errOutlasted = errors.New("it had not finished when the test timed out")

// Service answers pages' calls of testers, and owns their programs. It is safe for concurrent use.
type Service struct {
	pool pool

	mu     sync.Mutex
	pages  map[*executor.Attempt]*page
	offers map[string]offer
}

// NewService returns a service that has started nothing.
func NewService() *Service {
	return &Service{pool: pool{current: map[string]*member{}}, pages: map[*executor.Attempt]*page{}, offers: map[string]offer{}}
}

// Rest ends the programs. The next use starts them again.
func (s *Service) Rest() { s.pool.clear() }

// Close ends the programs for good. No call may be under way.
func (s *Service) Close() {
	s.pool.clear()
	s.pool.processes.Wait()
}

// page is a session whose instances and calls the page knows by number.
type page struct {
	*session
	mu       sync.Mutex
	numbered map[int]*instance
	flights  map[int]*flight
}

// flight is a call under way. The page may give up on it before its goroutine has begun.
type flight struct {
	givenUp context.Context
	giveUp  context.CancelFunc
	// aloft is held while the call is performed.
	aloft sync.Mutex
}

type message struct {
	// Op is "create", "run" or "abort". The last repeats a call whose test has timed out.
	Op string
	// Call numbers the page's calls. An instance has the number of the call that created it.
	Call, Instance int
	Tester, Action string
	Args           Args
	// Fault says why the arguments could not be sent.
	Fault string
	Try   bool
	Stack string
}

type reply struct {
	Answer
	Actions []string `json:"actions,omitempty"`
	Node    tree.ID  `json:"node"`
}

// Answer performs a call, and gives its test any outcome but passed.
func (s *Service) Answer(ctx context.Context, call executor.Call) (any, error) {
	var m message
	if err := call.Decode(&m); err != nil {
		return nil, err
	}
	p := s.pageOf(call.Attempt)
	f := p.flight(m.Call)
	if m.Op == "abort" {
		overrule(call, m, m.explain(answerOf(results.Aborted, errOutlasted)))
		f.giveUp()
		// The page's next call must not reach a program that is about to be killed.
		f.aloft.Lock()
		defer f.aloft.Unlock()
		return nil, nil
	}
	f.aloft.Lock()
	defer f.aloft.Unlock()
	defer p.land(m.Call)
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(f.givenUp, cancel)()

	result, err := p.perform(limited, caller{call.Node.ID, func(text string) { call.Attempt.Output(call.Node.ID, text) }}, m)
	if err != nil {
		result.Answer = answerOf(results.Errored, err)
	}
	switch result.Answer = m.explain(result.Answer); {
	case errors.As(context.Cause(ctx), new(*executor.Timeout)):
		if standing, _ := call.Attempt.Standing(call.Node.ID); !standing.Settled {
			overrule(call, m, m.explain(answerOf(results.Aborted, errOutlasted)))
		}
	case limited.Err() != nil || f.givenUp.Err() != nil:
	// Outside a test, the page's throw is the error of the hook or the file.
	case result.Outcome != results.Passed && !m.Try && call.Node.Kind == tree.Test:
		overrule(call, m, result.Answer)
	}
	result.Node = call.Node.ID
	return result, nil
}

// Release releases a page's instances.
func (s *Service) Release(attempt *executor.Attempt) {
	s.mu.Lock()
	p := s.pages[attempt]
	delete(s.pages, attempt)
	s.mu.Unlock()
	if p != nil {
		p.close()
	}
}

func (s *Service) pageOf(attempt *executor.Attempt) *page {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pages[attempt] == nil {
		p := &page{session: s.pool.open(attempt.Job.Project.Testers), numbered: map[int]*instance{}, flights: map[int]*flight{}}
		p.reading = attempt.Reading
		s.pages[attempt] = p
	}
	return s.pages[attempt]
}

func (p *page) flight(number int) *flight {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.flights[number] == nil {
		f := &flight{}
		f.givenUp, f.giveUp = context.WithCancel(context.Background())
		p.flights[number] = f
	}
	return p.flights[number]
}

func (p *page) land(number int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.flights, number)
}

func (p *page) perform(ctx context.Context, by caller, m message) (reply, error) {
	if m.Op == "create" {
		return p.createNumbered(ctx, by, m)
	}
	p.mu.Lock()
	i := p.numbered[m.Instance]
	p.mu.Unlock()
	if i == nil {
		return reply{}, fmt.Errorf("the page has no instance %d", m.Instance)
	}
	action, err := find("action", m.Action, i.Actions)
	if err != nil {
		return reply{}, err
	}
	if m.Fault != "" {
		return reply{}, errors.New(m.Fault)
	}
	answer, err := p.run(ctx, by, i, action, m.Args)
	return reply{Answer: answer}, err
}

func (p *page) createNumbered(ctx context.Context, by caller, m message) (reply, error) {
	i, err := p.create(ctx, by, m.Tester)
	if err != nil {
		return reply{}, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.numbered[m.Call] = i
	created := reply{Answer: Answer{Outcome: results.Passed}}
	for _, action := range i.Actions {
		created.Actions = append(created.Actions, action.Name)
	}
	return created, nil
}

func answerOf(outcome results.Outcome, err error) Answer {
	return Answer{Outcome: outcome, Message: err.Error()}
}

// explain has an answer's message name the call.
func (m message) explain(answer Answer) Answer {
	title := m.Tester + "." + m.Action
	if m.Action == "" {
		title = fmt.Sprintf("tester(%q)", m.Tester)
	}
	verb := string(answer.Outcome)
	if answer.Outcome == results.NotImplemented {
		verb = "is not implemented"
	}
	if answer.Message != "" {
		// The page would cut a very long one, and its throw would then seem to be a second failure.
		verb = fmt.Sprintf("%s: %.65536s", verb, answer.Message)
	}
	answer.Message = title + " " + verb
	return answer
}

func overrule(call executor.Call, m message, answer Answer) {
	failure := call.Locate(answer.Message, m.Stack)
	if failure.Path == "" {
		failure.Location = call.Node.Location
	}
	call.Attempt.Overrule(call.Node, results.Result{Outcome: answer.Outcome, Failures: []results.Failure{failure}})
}
