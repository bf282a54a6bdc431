package tester

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"footlight/discovery/process"
	"footlight/discovery/project"
	"footlight/discovery/stamp"
)

const (
	protocolVersion = 1
	// startLimit allows for a program that is compiled as it starts.
	startLimit = time.Minute
	// exitGrace lets a program take in its last releases and leave by itself.
	exitGrace = time.Second
)

var errDismissed = errors.New("it was stopped")

// program is one process of a registered program.
type program struct {
	*conn
	title string
	files *stamp.Set
	// dismiss closes its input, and kills it if it does not then leave.
	dismiss context.CancelFunc
	kill    context.CancelCauseFunc

	// described is closed once testers or fault is set.
	described chan struct{}
	testers   []Description
	fault     error
}

// start runs a program and asks what it offers. Its goroutines join the group, and end with its process.
func start(registered project.Tester, log Log, group *sync.WaitGroup) *program {
	p := &program{
		conn: newConn(), title: strings.Join(registered.Command, " "),
		files: stamp.New(filesOf(registered)...), described: make(chan struct{}),
	}
	alive, kill := context.WithCancelCause(context.Background())
	wanted, dismiss := context.WithCancel(alive)
	p.kill, p.dismiss = kill, dismiss
	describing := p.begin(log, "describe", struct{}{})
	group.Go(func() {
		p.lose(fmt.Errorf("`%s` ended: %w", p.title, p.serve(alive, wanted, registered)))
	})
	group.Go(func() {
		defer close(p.described)
		limit := time.AfterFunc(startLimit, func() { kill(fmt.Errorf("it did not answer describe within %s", startLimit)) })
		defer limit.Stop()
		if p.testers, p.fault = p.readDescriptions(describing); p.fault != nil {
			dismiss()
		}
	})
	return p
}

// serve runs the process, and returns why it ended.
func (p *program) serve(alive, wanted context.Context, registered project.Tester) error {
	defer p.kill(nil)
	cmd := process.Command(alive, executable(registered), registered.Command[1:]...)
	cmd.Dir = registered.Dir
	cmd.Env = cmd.Environ()
	for name, value := range registered.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	// The host keeps stderr's writing end, for its fences.
	stderr, fences, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stderr.Close()
	defer fences.Close()
	// Wait would close a StdoutPipe with the last answers unread.
	stdout, inherited, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdout.Close()
	cmd.Stdout, cmd.Stderr = inherited, fences
	wait, err := process.Start(cmd)
	inherited.Close()
	if err != nil {
		return fmt.Errorf("it could not start: %w", err)
	}

	stderrRead := make(chan struct{})
	awaitStderr := func() {
		if _, err := fences.WriteString(fence); err == nil {
			select {
			case <-p.fenced:
			case <-stderrRead:
			}
		}
	}
	read := func(stream io.Closer, err error) {
		if err != nil {
			p.kill(err)
		}
		stream.Close()
	}
	var streams, stdoutRead sync.WaitGroup
	stdoutRead.Go(func() { read(stdout, p.readStdout(stdout, awaitStderr)) })
	streams.Go(func() { read(stderr, p.readStderr(stderr)); close(stderrRead) })
	streams.Go(func() { p.write(wanted, stdin) })
	streams.Go(func() {
		<-wanted.Done()
		select {
		case <-time.After(exitGrace):
			p.kill(errDismissed)
		case <-alive.Done():
		}
	})

	err = wait()
	_ = cmd.Cancel() // its children, if it has left any
	// One that has escaped its group may hold the pipe open.
	defer time.AfterFunc(exitGrace, func() { stdout.Close() }).Stop()
	stdoutRead.Wait()
	awaitStderr()
	p.kill(cmp.Or(err, errors.New(cmd.ProcessState.String())))
	fences.Close()
	stderr.Close()
	streams.Wait()
	return context.Cause(alive)
}

// executable is what to start. A name with no folder in it is looked up on PATH.
func executable(registered project.Tester) string {
	name := registered.Command[0]
	if strings.ContainsAny(name, `/\`) {
		return project.Abs(registered.Dir, name)
	}
	return name
}

func (p *program) readDescriptions(describing *exchange) ([]Description, error) {
	var offer struct {
		Protocol int
		Testers  []Description
	}
	err := p.result(context.Background(), "describe", describing, &offer, func() error {
		if offer.Protocol != protocolVersion {
			return fmt.Errorf("the protocol must be %d, not %d", protocolVersion, offer.Protocol)
		}
		return checkEach("tester", offer.Testers, Description.check)
	})
	return offer.Testers, err
}

// result waits for a request's result, and checks it.
func (p *program) result(ctx context.Context, method string, e *exchange, into any, check func() error) error {
	reply, err := p.await(ctx, e)
	if err != nil {
		return err
	}
	if reply.Error != nil && string(reply.Error) != "null" {
		var refusal struct{ Message string }
		_ = json.Unmarshal(reply.Error, &refusal) // one of another shape is shown whole
		return fmt.Errorf("`%s` answered %s with an error: %s", p.title, method, cmp.Or(refusal.Message, string(reply.Error)))
	}
	if reply.Result == nil {
		err = errors.New("it has no result")
	} else if err = json.Unmarshal(reply.Result, into); err == nil {
		err = check()
	} else if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%q cannot be of type %s", strings.ToLower(cmp.Or(misfit.Field, "result")), misfit.Value)
	}
	if err != nil {
		return fmt.Errorf("`%s` gave a bad answer to %s: %w", p.title, method, err)
	}
	return nil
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
	e := p.begin(log, "create", map[string]any{"instance": instance, "tester": tester})
	return p.result(ctx, "create", e, new(any), func() error { return nil })
}

func (p *program) run(ctx context.Context, log Log, instance, action string, args Args) (Answer, error) {
	var answer Answer
	e := p.begin(log, "run", map[string]any{"instance": instance, "action": action, "args": args})
	err := p.result(ctx, "run", e, &answer, answer.check)
	return answer, err
}

func (p *program) release(instance string) {
	p.notify("release", map[string]any{"instance": instance})
}

// answers reports whether the program can still take a request, beside one that it has not finished.
func (p *program) answers() bool {
	const patience = 250 * time.Millisecond
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, err := p.await(ctx, p.begin(discard, "describe", struct{}{}))
	return err == nil
}

// broken reports whether the program has ended, or has failed to say what it offers.
func (p *program) broken() bool {
	select {
	case <-p.described:
		return p.fault != nil || p.ended() != nil
	default:
		return false
	}
}
