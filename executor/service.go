package executor

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"footlight/discovery/tree"
	"footlight/results"
)

// Service is something that tests ask of the host, such as a snapshot's verdict or a tester's action.
type Service interface {
	// Answer handles one message. Those that want no reply are handled in order, before the page's next.
	// The others run side by side, and their context ends with the page, whose fault is its cause.
	Answer(ctx context.Context, call Call) (reply any, err error)
	// Release is called when a page that has used the service ends, once all its calls have returned.
	Release(attempt *Attempt)
}

// Keeper is a Service or a Toolchain that holds something between pages, such as a process.
type Keeper interface {
	// Rest lets go of it, when the executor has been idle.
	Rest()
	// Close does so for good.
	Close()
}

// Photographer is a Service whose tests may be looking at something other than their own page.
type Photographer interface {
	// Photograph returns a PNG of that, or nil if they are not.
	Photograph(ctx context.Context, attempt *Attempt) ([]byte, error)
}

// Briefer is a Service that tells a page something before its tests start, which saves the page a round trip.
type Briefer interface {
	// Brief returns nil for a page that it has nothing for.
	Brief(attempt *Attempt) any
}

// Briefs returns what the services have for the attempt's page, by their kinds.
func (a *Attempt) Briefs() map[string]any {
	briefs := map[string]any{}
	for kind, service := range a.services.byKind {
		if briefer, ok := service.(Briefer); ok {
			briefs[kind] = briefer.Brief(a)
		}
	}
	return briefs
}

// Service returns the service for a kind of message, or nil.
func (e *Executor) Service(kind string) Service { return e.options.Services[kind] }

func (e *Executor) eachKeeper(do func(Keeper)) {
	for _, service := range e.options.Services {
		if keeper, ok := service.(Keeper); ok {
			do(keeper)
		}
	}
	for _, toolchain := range e.options.Toolchains {
		if keeper, ok := toolchain.(Keeper); ok {
			do(keeper)
		}
	}
}

// Call is a message for a service.
type Call struct {
	Message
	Attempt *Attempt
	// Node is the test that was running, or else the suite or unit.
	Node tree.Node
	// NodeOf returns a node by the page's number for it. Only a message that wants no reply may use it.
	NodeOf func(number int) (tree.Node, error)
	// Locate makes a failure at the user's line of a stack that the page took.
	Locate func(message, stack string) results.Failure
	// URLOf returns where the page's origin serves a file, if pages may read it.
	URLOf func(file string) (url string, ok bool)
}

// services is one attempt's use of the executor's services.
type services struct {
	byKind  map[string]Service
	used    map[string]Service
	running sync.WaitGroup
	ctx     context.Context
	cancel  context.CancelCauseFunc

	mu         sync.Mutex
	verdicts   map[tree.ID]results.Result
	precedents map[precedent]Call
}

// Serve passes a message to the service for its kind, if there is one.
func (a *Attempt) Serve(ctx context.Context, call Call) error {
	s := &a.services
	service := s.byKind[call.Kind]
	if service == nil {
		return nil
	}
	if s.used == nil {
		s.used, s.precedents = map[string]Service{}, map[precedent]Call{}
		s.ctx, s.cancel = context.WithCancelCause(ctx)
		a.Page.express.Store(s)
	}
	s.used[call.Kind], call.Attempt = service, a
	if call.call == 0 {
		_, err := service.Answer(s.ctx, call)
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.precedents[precedent{call.Kind, call.Node.ID}] = call
	s.answer(call, func(reply any) {
		_ = a.Page.Send(s.ctx, "reply", reply) // the attempt learns of a lost page by itself
	})
	return nil
}

func (s *services) answer(call Call, respond func(reply any)) {
	s.running.Go(func() {
		reply := map[string]any{"call": call.call}
		value, err := s.byKind[call.Kind].Answer(s.ctx, call)
		if reply["value"] = value; err != nil {
			reply["error"] = err.Error()
		}
		respond(reply)
	})
}

func (a *Attempt) releaseServices(fault error) {
	s := &a.services
	if s.used == nil {
		return
	}
	a.Page.express.Store(nil)
	s.mu.Lock()
	s.precedents = nil
	s.mu.Unlock()
	s.cancel(fault)
	s.running.Wait()
	for _, service := range s.used {
		service.Release(a)
	}
}

// Overrule has a test end with an outcome and failures, whatever its framework then reports: a test
// cannot catch the host's verdict. The first outcome stands. Any goroutine may call it.
func (a *Attempt) Overrule(node tree.Node, verdict results.Result) {
	if standing, _ := a.Standing(node.ID); node.Kind != tree.Test || standing.Settled {
		a.Ledger.Finish(node.ID, verdict)
		return
	}
	s := &a.services
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.verdicts == nil {
		s.verdicts = map[tree.ID]results.Result{}
	}
	earlier := s.verdicts[node.ID]
	s.verdicts[node.ID] = results.Result{Outcome: cmp.Or(earlier.Outcome, verdict.Outcome), Failures: append(earlier.Failures, verdict.Failures...)}
}

// overruled merges the host's verdict on a test, if any, with what the framework reports.
func (s *services) overruled(id tree.ID, reported results.Result) results.Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	verdict, ok := s.verdicts[id]
	if !ok {
		return reported
	}
	delete(s.verdicts, id)
	// The throw that ends an overruled test repeats the verdict's message.
	others := slices.DeleteFunc(slices.Clone(reported.Failures), func(own results.Failure) bool {
		return slices.ContainsFunc(verdict.Failures, func(f results.Failure) bool { return strings.Contains(own.Message, f.Message) })
	})
	if verdict.Outcome.Bad() || len(others) == 0 {
		reported.Outcome = verdict.Outcome
	}
	reported.Failures = slices.Concat(verdict.Failures, others)
	return reported
}
