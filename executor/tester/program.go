package tester

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"footlight/discovery/project"
	"footlight/discovery/stamp"
	"footlight/executor/rpc"
)

const (
	protocolVersion = 1
	// startLimit allows for a program that is compiled as it starts.
	startLimit = time.Minute
)

// program is one process of a registered program.
type program struct {
	*rpc.Conn
	title string
	files *stamp.Set

	// described is closed once testers or fault is set.
	described chan struct{}
	testers   []Description
	fault     error
}

// start runs a program and asks what it offers. Its goroutines join the group, and end with its process.
func start(registered project.Tester, log Log, group *sync.WaitGroup) *program {
	title := strings.Join(registered.Command, " ")
	p := &program{title: title, files: stamp.New(filesOf(registered)...), described: make(chan struct{})}
	p.Conn = rpc.Start(rpc.Command{Title: title, Path: executable(registered), Args: registered.Command[1:], Dir: registered.Dir, Env: registered.Env}, log, group)
	describing := p.Begin(log, "describe", struct{}{})
	group.Go(func() {
		defer close(p.described)
		limit := time.AfterFunc(startLimit, func() { p.Kill(fmt.Errorf("it did not answer describe within %s", startLimit)) })
		defer limit.Stop()
		if p.testers, p.fault = p.readDescriptions(describing); p.fault != nil {
			p.Dismiss()
		}
	})
	return p
}

// executable is what to start. A name with no folder in it is looked up on PATH.
func executable(registered project.Tester) string {
	name := registered.Command[0]
	if strings.ContainsAny(name, `/\`) {
		return project.Abs(registered.Dir, name)
	}
	return name
}

func (p *program) readDescriptions(describing *rpc.Exchange) ([]Description, error) {
	var offer struct {
		Protocol int
		Testers  []Description
	}
	err := p.Result(context.Background(), "describe", describing, &offer, func() error {
		if offer.Protocol != protocolVersion {
			return fmt.Errorf("the protocol must be %d, not %d", protocolVersion, offer.Protocol)
		}
		return checkEach("tester", offer.Testers, Description.check)
	})
	return offer.Testers, err
}

// describe does not end a program that is slow to start: a later test may find it ready.
func (p *program) describe(ctx context.Context) ([]Description, error) {
	select {
	case <-p.described:
		return p.testers, p.fault
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (p *program) create(ctx context.Context, log Log, instance, tester string) error {
	e := p.Begin(log, "create", map[string]any{"instance": instance, "tester": tester})
	return p.Result(ctx, "create", e, new(any), func() error { return nil })
}

func (p *program) run(ctx context.Context, log Log, instance, action string, args Args) (Answer, error) {
	var answer Answer
	e := p.Begin(log, "run", map[string]any{"instance": instance, "action": action, "args": args})
	err := p.Result(ctx, "run", e, &answer, answer.check)
	return answer, err
}

func (p *program) release(instance string) {
	p.Notify("release", map[string]any{"instance": instance})
}

// answers reports whether the program can still take a request, beside one that it has not finished.
func (p *program) answers() bool {
	const patience = 250 * time.Millisecond
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return p.Answered(ctx, p.Begin(discard, "describe", struct{}{}))
}

// broken reports whether the program has ended, or has failed to say what it offers.
func (p *program) broken() bool {
	select {
	case <-p.described:
		return p.fault != nil || p.Ended() != nil
	default:
		return false
	}
}
