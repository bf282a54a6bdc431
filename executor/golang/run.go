package golang

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"footlight/executor"
)

// runBatch starts the binary for the next batch of pending tests, and translates what it prints.
func (p *program) runBatch(ctx context.Context, attempt *executor.Attempt, args []string) error {
	args, userRun := takeFlag(args, "test.run")
	args, userSkip := takeFlag(args, "test.skip")
	// The user's -test.v would switch off the marks that results are read by.
	args = slices.DeleteFunc(args, func(arg string) bool { name, _, _ := strings.Cut(arg, "="); return name == "-test.v" })
	next := nextBatch(attempt, userRun, userSkip)
	flags := []string{"-test.v=test2json", "-test.fullpath", "-test.paniconexit0", "-test.run=" + next.run, "-test.skip=" + next.skip}
	if attempt.Serial {
		args, _ = takeFlag(args, "test.parallel")
		flags = append(flags, "-test.parallel=1")
	}
	command := executor.Command{Path: p.name, Args: append(flags, args...)}
	if err := p.start(ctx, attempt.Page, invocation{command, attempt.Notice, attempt}); err != nil {
		return err
	}

	t := newTranslator(attempt, next, newSources(p.dir, p.installed))
	for {
		message, err := attempt.Next(ctx)
		if err == nil && message.Kind == "failing" {
			if err = t.photograph(ctx, message); err == nil {
				continue
			}
		}
		var r report
		if err == nil {
			r, err = p.readReport(message)
		}
		if err != nil {
			t.confirm()
			if timeout, ok := errors.AsType[*executor.Timeout](err); ok {
				t.locateHang(timeout, p.goroutines(ctx, attempt.Page))
			}
			return err
		}
		if r.kind == exited {
			return t.exit(r.status)
		}
		if t.take(r, message.At); t.excess != nil {
			return t.excess
		}
	}
}

// photograph answers a page that has paused after a test's verdict.
func (t *translator) photograph(ctx context.Context, pause executor.Message) error {
	if len(t.decided) > 0 {
		if failed := t.decided[len(t.decided)-1]; !failed.badChild {
			t.attempt.Photograph(ctx, failed.node.ID)
		}
	}
	return t.attempt.Page.Reply(ctx, pause, nil)
}

// goroutines asks a program that has timed out for its stacks. One that is looping or sleeping gives none.
func (p *program) goroutines(ctx context.Context, page *executor.Page) string {
	const patience = time.Second // only a page that loops uses it up
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var dump strings.Builder
	for err := page.Send(ctx, "dump", nil); err == nil; {
		var message executor.Message
		if message, err = page.Next(ctx); err != nil {
			break
		}
		r, _ := p.readReport(message)
		if r.kind == exited || r.kind == "dumped" {
			break
		}
		if r.kind == written && r.stream == 2 {
			dump.WriteString(r.text)
		}
	}
	return dump.String()
}
