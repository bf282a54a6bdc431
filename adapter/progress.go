package adapter

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"footlight/discovery/tree"
	"footlight/executor/task"
	"footlight/results"
	"footlight/results/report"
)

// progressDelay is the least time between two reports.
const progressDelay = 100 * time.Millisecond

// tokenPatience is how long a summary waits for an editor that has not yet accepted the progress token.
const tokenPatience = time.Second

// commanded are the runs that no request waits for, by their progress tokens.
type commanded struct {
	mu      sync.Mutex
	count   int
	cancels map[string]context.CancelFunc
}

func (c *commanded) enter(ctx context.Context) (_ context.Context, token string, leave func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.count++
	token = "footlight-" + strconv.Itoa(c.count)
	ctx, c.cancels[token] = context.WithCancel(ctx)
	return ctx, token, func() { c.cancel(token) }
}

// start enters the run before it returns, so that a cancel right behind the command finds it.
func (c *commanded) start(owner *task.Group, run func(ctx context.Context, token string)) {
	ctx, token, leave := c.enter(owner.Context())
	owner.Start(func(context.Context) {
		defer leave()
		run(ctx, token)
	})
}

func (c *commanded) cancel(token string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel := c.cancels[token]; cancel != nil {
		cancel()
		delete(c.cancels, token)
	}
}

func (c *commanded) cancelAll() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, cancel := range c.cancels {
		cancel()
	}
}

func (c *commanded) running() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.cancels) > 0
}

func (s *server) cancelProgress(params protocol.WorkDoneProgressCancelParams) error {
	if token, ok := params.Token.(protocol.String); ok {
		s.commanded.cancel(string(token))
	}
	return nil
}

// progress is how far a run has come.
type progress struct {
	moved signal

	mu sync.Mutex
	// tests has those announced so far, and whether each has ended.
	tests  map[tree.ID]bool
	ended  int
	counts results.Counts
	// cause is the first error that belongs to no test.
	cause string
}

func (p *progress) observe(event results.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	ended, isTest := p.tests[event.ID]
	switch result := event.Result; {
	case event.Kind == results.NodeEvent && event.Node.Kind == tree.Test:
		p.tests[event.ID] = ended
	case event.Kind == results.RemovedEvent && !ended:
		delete(p.tests, event.ID)
	case event.Kind == results.ResultEvent && isTest && !result.Retried:
		p.tests[event.ID] = true
		p.ended++
		p.counts[result.Outcome]++
		p.moved.raise()
	case event.Kind == results.ResultEvent && !isTest && len(result.Failures) > 0 && p.cause == "":
		p.cause, _, _ = strings.Cut(result.Failures[0].Message, "\n")
	}
}

func (p *progress) report() protocol.WorkDoneProgressReport {
	p.mu.Lock()
	defer p.mu.Unlock()
	return protocol.WorkDoneProgressReport{
		Kind: "report", Message: new(describe(p.counts)), Percentage: new(uint32(100 * p.ended / max(len(p.tests), 1))),
	}
}

// attend runs an order for a user who sees no events: with progress, and a summary at the end.
func (s *server) attend(ctx context.Context, token string, plan func() (order, error)) {
	p := &progress{moved: newSignal(), tests: map[tree.ID]bool{}, counts: results.Counts{}}
	endProgress := s.beginProgress(token, meter{title: "Tests", counted: true, moved: p.moved, report: p.report})

	var summary results.Summary
	o, err := plan()
	if err == nil {
		o.emit = func(event results.Event) {
			p.observe(event)
			if event.Kind == results.NoticeEvent {
				s.show(protocol.MessageTypeWarning, report.Printable(event.Text))
			}
		}
		summary, err = s.execute(ctx, o)
	}
	// An editor may show both in one place, and the summary is the one to keep.
	endProgress()
	text := describe(summary.Counts)
	switch {
	case ctx.Err() != nil && o.rerun: // A newer save has superseded it.
	case ctx.Err() != nil:
		s.show(protocol.MessageTypeInfo, strings.TrimSuffix("Cancelled: "+text, ": "))
	case err != nil:
		s.show(protocol.MessageTypeError, "Could not run the tests: "+report.Printable(err.Error()))
	case summary.OK:
		s.show(protocol.MessageTypeInfo, text)
	case p.cause != "":
		s.show(protocol.MessageTypeWarning, strings.TrimPrefix(fmt.Sprintf("%s: %s", text, oneLine(clip(p.cause))), ": "))
	default:
		s.show(protocol.MessageTypeWarning, text)
	}
}

// meter is work whose progress the editor shows.
type meter struct {
	title string
	// counted is set if the reports have a percentage.
	counted bool
	moved   signal
	report  func() protocol.WorkDoneProgressReport
}

// beginProgress returns what ends the progress, and waits until the editor has been told.
func (s *server) beginProgress(token string, m meter) (end func()) {
	if !s.client.progress {
		return func() {}
	}
	going, finish := context.WithCancel(s.tasks.Context())
	showing, shown := context.WithCancel(s.tasks.Context())
	s.tasks.Start(func(ctx context.Context) {
		defer shown()
		s.showProgress(ctx, going, token, m)
	})
	return func() {
		finish()
		select {
		case <-showing.Done():
		case <-time.After(tokenPatience):
		}
	}
}

// showProgress reports for as long as going lasts. The run does not wait for the editor to accept the token.
func (s *server) showProgress(ctx, going context.Context, token string, m meter) {
	create := &protocol.WorkDoneProgressCreateParams{Token: protocol.String(token)}
	if s.call(ctx, protocol.MethodWindowWorkDoneProgressCreate, create) != nil {
		return
	}
	send := func(value any) {
		encoded, _ := json.Marshal(value) // These hold only strings and numbers.
		s.out.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: create.Token, Value: encoded})
	}
	begin := protocol.WorkDoneProgressBegin{Kind: "begin", Title: m.title, Cancellable: new(true)}
	if m.counted {
		begin.Percentage = new(uint32(0))
	}
	send(begin)
	m.moved.serve(going, progressDelay, func() { send(m.report()) })
	send(protocol.WorkDoneProgressEnd{Kind: "end", Message: m.report().Message})
}
