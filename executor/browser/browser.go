// Package browser finds, starts and drives a browser. Tabs, frames and the order of their events are common to
// all. Each protocol is a driver: DevTools in the files named chromium, and WebDriver BiDi in those named firefox.
package browser

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"footlight/discovery/process"
)

// Options says which browser to start, and how.
type Options struct {
	// Executable is a name or a path for Find.
	Executable string
	Headed     bool
	// Offline confines pages to loopback.
	Offline bool
	// DevTools opens them beside each tab of a headed browser. Debuggable opens a debugging port on loopback.
	DevTools, Debuggable bool
	// Flags are a project's own launch flags, which are Chromium's.
	Flags []string
	// LoopbackDomain is a domain whose hosts the browser must look for at 127.0.0.1 alone.
	LoopbackDomain string
	// LaunchLimit is how long it may take to answer its first command.
	LaunchLimit time.Duration
}

// ErrLost is the error of all that waits on a browser that has exited or was killed.
var ErrLost = errors.New("the browser exited or was killed")

// Browser is a running browser.
type Browser struct {
	// Version is the browser's own name and version, such as "Chrome/156.0.8078.73".
	Version string
	// Path is its executable.
	Path string

	driver driver
	kill   context.CancelFunc
	exited chan struct{}
}

// driver speaks one kind of browser's protocol.
type driver interface {
	// start prepares the browser's command, and has run start it.
	start(life context.Context, dir string, options Options, run func(*exec.Cmd) error) error
	// connect waits for the browser's first answer.
	connect(ctx context.Context) (version string, err error)
	ping(ctx context.Context) error
	openTab(ctx context.Context, state *tabState) (tabDriver, error)
	// lost is closed once the browser can answer no more, at the latest by disconnect.
	lost() <-chan struct{}
	disconnect()
}

// Launch starts a browser that keeps its profile and temporary files in dir. The context limits only the start.
func Launch(ctx context.Context, dir string, options Options) (*Browser, error) {
	path, err := Find(options.Executable, options.Headed)
	if err != nil {
		return nil, err
	}
	life, kill := context.WithCancel(context.WithoutCancel(ctx))
	b := &Browser{Path: path, driver: &chromium{path: path}, kill: kill, exited: make(chan struct{})}
	if KindOf(path) == Firefox {
		b.driver = &firefox{path: path}
	}
	var log lastBytes
	if err := b.driver.start(life, dir, options, func(cmd *exec.Cmd) error { return b.run(cmd, &log) }); err != nil {
		kill()
		return nil, fmt.Errorf("starting the browser %s: %w", path, err)
	}

	limited, cancel := context.WithTimeout(ctx, options.LaunchLimit)
	defer cancel()
	if b.Version, err = b.driver.connect(limited); err == nil {
		return b, nil
	}
	b.Close()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("the browser %s did not answer within the launch limit of %s%s", path, options.LaunchLimit, log.explain())
	case errors.Is(err, ErrLost):
		return nil, fmt.Errorf("the browser %s exited during its launch%s", path, log.explain())
	default:
		return nil, fmt.Errorf("connecting to the browser %s: %w%s", path, err, log.explain())
	}
}

func (b *Browser) run(cmd *exec.Cmd, log io.Writer) error {
	cmd.Stderr = log
	wait, err := process.Start(cmd)
	if err != nil {
		return err
	}
	go func() {
		defer close(b.exited)
		_ = wait() // whatever its status, a browser that has gone is reported as lost
		// Its helpers outlive a browser that died, and the browser outlives a wrapper script that did.
		_ = cmd.Cancel()
		b.driver.disconnect()
	}()
	return nil
}

// Lost reports whether the browser has gone.
func (b *Browser) Lost() bool {
	select {
	case <-b.driver.lost():
		return true
	default:
		return false
	}
}

// Answers reports whether the browser still takes commands, however its pages fare.
func (b *Browser) Answers(ctx context.Context, patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return b.driver.ping(ctx) == nil
}

// Close ends the browser at once: its profile is thrown away, so it has nothing to save.
func (b *Browser) Close() {
	b.kill()
	<-b.exited
}
