package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"go.lsp.dev/protocol"
	"golang.org/x/sync/errgroup"

	"footlight/adapter/lspclient"
)

// subject is a file of three tests. The soak rewrites the body of the second.
type subject struct {
	file, text string
	tests      [3]string
	failing    string
	faults     []fault
}

// fault is a body, and the outcomes that it must give its own test and the next.
type fault struct {
	body, outcome, next string
	// interrupt, if set, is done once the test has begun.
	interrupt func(*soaker, context.Context) error
	kills     bool
}

const goSubject = `//go:build js

package shop

import (
	"os"
	"syscall/js"
	"testing"
	"time"
)

var _, _ = os.Exit, time.Sleep

func TestBefore(t *testing.T)  { js.Global().Get("document").Get("body").Call("append", "text") }
func TestSubject(t *testing.T) { %s }
func TestAfter(t *testing.T)   { t.Log("done") }
`

const scriptSubject = `import { expect } from "chai";

it("before", () => document.body.append("text"));
it("subject", () => { %s });
it("after", () => expect(document.body).to.exist);
`

func subjects() []subject {
	faults := func(endless string, own ...fault) []fault {
		return append([]fault{
			{body: endless, outcome: "aborted", next: "aborted", interrupt: (*soaker).cancel},
			{body: endless, outcome: "errored", next: "passed", interrupt: (*soaker).killBrowser, kills: true},
			{body: endless, outcome: "aborted", next: "passed"},
		}, own...)
	}
	return []subject{
		{"shop_test.go", goSubject, [3]string{"TestBefore", "TestSubject", "TestAfter"}, `t.Error("no")`, faults("for {}",
			fault{body: `panic("boom")`, outcome: "failed", next: "passed"},
			fault{body: "os.Exit(3)", outcome: "errored", next: "passed"},
			fault{body: `js.Global().Get("location").Call("reload"); time.Sleep(time.Hour)`, outcome: "errored", next: "passed"})},
		{"shop.test.ts", scriptSubject, [3]string{"before", "subject", "after"}, "expect(1).to.equal(2);", faults("for (;;);",
			fault{body: "location.reload(); return new Promise(() => {});", outcome: "errored", next: "passed"})},
	}
}

func soakFiles() map[string]string {
	files := map[string]string{
		"footlight.json":    `{"timeout": "3s", "framework": "mocha", "tests": ["*.test.ts"]}`,
		"bystander.test.ts": `it("bystander", () => localStorage.setItem("key", "value"));`,
	}
	for _, s := range subjects() {
		files[s.file] = fmt.Sprintf(s.text, "")
	}
	return files
}

// soaker is an editor whose user edits and reruns.
type soaker struct {
	*editor
	dir string
	// requests counts those that the soaker has sent, to know the id of the last.
	requests      int
	flips, faults int
	// failing has the subjects that were left with a failing body, by file.
	failing map[string]bool
}

// step is one run of everything, now and then after an edit that flips a verdict; or else one run of a fault.
func (s *soaker) step(ctx context.Context, run int, mayKill bool) error {
	const flipEvery, faultEvery = 10, 20
	all := subjects()
	if run%faultEvery == 3 {
		s.faults++
		on := all[s.faults%len(all)]
		faults := slices.DeleteFunc(on.faults, func(f fault) bool { return f.kills && !mayKill })
		return s.inject(ctx, run, on, faults[s.faults/len(all)%len(faults)])
	}
	if run%flipEvery == 6 {
		s.flips++
		on := all[s.flips%len(all)]
		s.failing[on.file] = !s.failing[on.file]
		if err := s.restore(on); err != nil {
			return err
		}
	}
	want := map[string]string{"bystander": "passed"}
	for _, on := range all {
		want[on.tests[0]], want[on.tests[1]], want[on.tests[2]] = "passed", "passed", "passed"
		if s.failing[on.file] {
			want[on.tests[1]] = "failed"
		}
	}
	return s.check(ctx, run, nil, want)
}

func (s *soaker) edit(on subject, body string) error {
	return os.WriteFile(filepath.Join(s.dir, on.file), fmt.Appendf(nil, on.text, body), 0o644)
}

func (s *soaker) restore(on subject) error {
	if s.failing[on.file] {
		return s.edit(on, on.failing)
	}
	return s.edit(on, "")
}

// inject runs only the subject's file, so that an interruption meets no other test.
func (s *soaker) inject(ctx context.Context, run int, on subject, f fault) error {
	if err := s.edit(on, f.body); err != nil {
		return err
	}
	s.requests++
	nodes, err := s.Discover(ctx)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(nodes, func(n lspclient.Node) bool { return n.Name == on.tests[1] })
	if at < 0 {
		return fmt.Errorf("%s is not in the tree", on.tests[1])
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		want := map[string]string{on.tests[0]: "passed", on.tests[1]: f.outcome, on.tests[2]: f.next}
		return s.check(ctx, run, []string{nodes[at].Parent}, want)
	})
	if f.interrupt != nil {
		group.Go(func() error {
			began := func(e lspclient.Event) bool { return e.Event == "started" && e.ID == nodes[at].ID }
			if err := s.Await(ctx, func(v *lspclient.View) bool { return slices.ContainsFunc(v.Events[strconv.Itoa(run)], began) }); err != nil {
				return err
			}
			return f.interrupt(s, ctx)
		})
	}
	if err := group.Wait(); err != nil {
		return fmt.Errorf("with %q: %w", f.body, err)
	}
	return s.restore(on)
}

func (s *soaker) cancel(ctx context.Context) error {
	const opening = 2 // initialize and the first discover
	return s.Notify(ctx, protocol.MethodCancelRequest, lspclient.Object{"id": opening + s.requests})
}

func (s *soaker) killBrowser(ctx context.Context) error {
	server, err := s.processes(ctx)
	if err != nil {
		return err
	}
	browsers := server.browsers()
	if len(browsers) != 1 {
		return fmt.Errorf("the server has %d browsers", len(browsers))
	}
	browser, err := os.FindProcess(browsers[0].pid)
	if err != nil {
		return err
	}
	return browser.Kill()
}

// check runs some nodes, and wants exactly these results, by name.
func (s *soaker) check(ctx context.Context, run int, include []string, want map[string]string) error {
	s.requests++
	if _, err := s.Run(ctx, lspclient.Object{"run": strconv.Itoa(run), "include": include}); err != nil {
		return err
	}
	var wrong error
	err := s.Await(ctx, func(v *lspclient.View) bool {
		events := v.Events[strconv.Itoa(run)]
		got := map[string]string{}
		var failures []lspclient.Failure
		for _, e := range events {
			if e.Event == "result" {
				got[v.Nodes[e.ID].Name] += e.Outcome // A second result spoils the first.
				failures = append(failures, e.Failures...)
			}
		}
		if wrong = nil; !maps.Equal(got, want) {
			wrong = fmt.Errorf("want %v, got %v: %+v", want, got, failures)
		}
		return len(events) > 0 && events[len(events)-1].Event == "end"
	})
	return errors.Join(err, wrong)
}
