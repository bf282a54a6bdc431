package rust

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"footlight/discovery/rust/rusttests"
	"footlight/executor"
	"footlight/results"
)

// audience chooses a session's tests, and is told how they go: a run's attempt, or the terminal of `footlight exec`.
type audience interface {
	// Next waits for the page's next message, for as long as a test may take.
	Next(ctx context.Context) (executor.Message, error)
	// Reading is told of each of the user's files that the page asks for.
	Reading(path string)

	choose(tests []rusttests.BinaryTest) []rusttests.BinaryTest
	started(test rusttests.BinaryTest)
	// printed is given the running test's output, or the program's if none runs.
	printed(line executor.ConsoleLine)
	ended(ctx context.Context, test rusttests.BinaryTest, verdict verdict)
}

// session is one start of a program in a page.
type session struct {
	*program
	page           *executor.Page
	audience       audience
	includeIgnored bool

	// queue has the tests that have yet to end.
	queue []rusttests.BinaryTest
	// thrown has the panics and uncaught errors since the last test began.
	thrown []string
}

// errSpoiled ends a session whose last test has its result, but may have left the module's memory in any state.
var errSpoiled = errors.New("a trap has ended the module")

// run runs the chosen tests. An error is the running test's, if there is one.
func (s *session) run(ctx context.Context) error {
	var unnamed []string
	for _, test := range s.tests {
		if test.Path == "" {
			unnamed = append(unnamed, test.Export)
		}
	}
	s.site(s.page).Serve(s.page, s.audience.Reading)
	s.page.Begin("")
	// Pages that name the same script would share one worker.
	worker := workerPath + "?" + rand.Text()
	err := s.page.Send(ctx, "start", map[string]any{"scope": s.scope, "wasm": s.url, "glue": gluePath, "worker": worker, "unnamed": unnamed})
	for err == nil {
		var message executor.Message
		if message, err = s.audience.Next(ctx); err != nil {
			break
		}
		if message.Kind == "done" {
			return nil
		}
		err = s.take(ctx, message)
	}
	// A test whose callback or spawned task has panicked waits for it for ever.
	if timeout, ok := errors.AsType[*executor.Timeout](err); ok && len(s.thrown) > 0 {
		cause := s.places.failure(s.thrown[0])
		cause.Message = timeout.Message + ", following: " + cause.Message
		timeout.Failure = cause
	}
	return err
}

func (s *session) take(ctx context.Context, message executor.Message) error {
	switch message.Kind {
	case "choose":
		return s.choose(ctx, message)
	case "started":
		if len(s.queue) > 0 {
			s.thrown = nil
			s.audience.started(s.queue[0])
			return nil
		}
	case "ended":
		if len(s.queue) > 0 {
			return s.end(ctx, message)
		}
	case "console":
		var line executor.ConsoleLine
		err := message.Decode(&line)
		s.print(line)
		return err
	case "uncaught", "crash":
		var text string
		if err := message.Decode(&text); err != nil {
			return err
		}
		if message.Kind == "uncaught" {
			s.note(s.hideOrigin(text))
			thrown, _ := cutStack(s.hideOrigin(text))
			s.audience.printed(executor.ConsoleLine{Text: "uncaught " + thrown + "\n", IsError: true})
			return nil
		}
		failure := s.places.failure(s.hideOrigin(text))
		return &executor.Crash{Result: results.Result{Outcome: results.Errored, Failures: []results.Failure{failure}}}
	}
	return fmt.Errorf("the page sent a %s message out of turn", message.Kind)
}

// hideOrigin takes out what is of no use to a reader, and is the page's secret.
func (s *session) hideOrigin(text string) string {
	return strings.ReplaceAll(text, s.page.Origin(), "")
}

func (s *session) note(thrown string) {
	const kept = 100
	if len(s.thrown) == kept {
		s.thrown = s.thrown[:kept-1]
	}
	s.thrown = append(s.thrown, thrown)
}

func (s *session) print(line executor.ConsoleLine) {
	if len(s.queue) > 0 && line.Text == "Invoking test: "+s.queue[0].Path+"\n" {
		return // the runtime's own
	}
	if line.Text = s.hideOrigin(line.Text); line.IsError && isPanic(line.Text) {
		s.note(line.Text)
		message, _ := cutStack(line.Text)
		line.Text = message + "\n"
	} else if line.IsError && strings.HasPrefix(line.Text, "wasm-bindgen: imported JS function") {
		line.Text, _, _ = strings.Cut(line.Text, "\nStack:\n") // the glue logs each exception that passes through it
	}
	s.audience.printed(line)
}

func (s *session) choose(ctx context.Context, message executor.Message) error {
	var dryRuns []report
	if err := message.Decode(&dryRuns); err != nil {
		return err
	}
	tests := slices.Clone(s.tests)
	for i := range tests {
		if tests[i].Path == "" && len(dryRuns) > 0 {
			name, word, _ := dryRuns[0].outcome()
			tests[i].Crate, tests[i].Path, _ = strings.Cut(name, rusttests.Separator)
			tests[i].Ignored, dryRuns = word == ignored, dryRuns[1:]
		}
		if tests[i].Path == "" {
			return fmt.Errorf("the binary's wasm-bindgen-test does not name %s in a way that Footlight knows", tests[i].Export)
		}
	}
	s.queue = s.audience.choose(tests)
	var exports []string
	for _, test := range s.queue {
		exports = append(exports, test.Export)
	}
	return s.page.Reply(ctx, message, map[string]any{"exports": exports, "includeIgnored": s.includeIgnored})
}

func (s *session) end(ctx context.Context, message executor.Message) error {
	var r report
	if err := message.Decode(&r); err != nil {
		return err
	}
	r.Text, r.Trap = s.hideOrigin(r.Text), s.hideOrigin(r.Trap)
	test, v := s.queue[0], s.places.judge(r, s.thrown)
	v.Duration = time.Duration(r.MS * float64(time.Millisecond))
	s.queue, s.thrown = s.queue[1:], nil
	s.audience.ended(ctx, test, v)
	switch {
	case v.trapped:
		return errSpoiled
	case !r.OK:
		return s.page.Reply(ctx, message, nil)
	}
	return nil
}
