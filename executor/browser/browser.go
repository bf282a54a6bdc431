// Package browser finds, starts and drives Chromium, over a pipe: no debugging port is open.
package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"

	"footlight/discovery/process"
)

// longestTempDir leaves room in a socket's path, of 107 bytes at most, for the one that a full browser makes there.
const longestTempDir = 60

// Options says which browser to start, and how.
type Options struct {
	// Executable is a name or a path for Find.
	Executable string
	Headed     bool
	// Offline confines pages to loopback.
	Offline bool
	// DevTools opens them beside each tab of a headed browser. Debuggable opens a debugging port on loopback.
	DevTools, Debuggable bool
	// Flags are a project's own launch flags.
	Flags []string
	// LoopbackDomain is a domain whose hosts the browser must look for at 127.0.0.1 alone.
	LoopbackDomain string
	// LaunchLimit is how long it may take to answer its first command.
	LaunchLimit time.Duration
}

// Browser is a running Chromium.
type Browser struct {
	// Version is the browser's own name and version, such as "Chrome/156.0.8078.73".
	Version string
	// Path is its executable.
	Path string

	profile string
	conn    *conn
	kill    context.CancelFunc
	exited  chan struct{}
}

// Launch starts a browser that keeps its profile and temporary files in dir. The context limits only the start.
// The browser exits when its pipe closes, so it does not outlive even a killed Footlight.
func Launch(ctx context.Context, dir string, options Options) (*Browser, error) {
	path, err := Find(options.Executable, options.Headed)
	if err != nil {
		return nil, err
	}
	life, kill := context.WithCancel(context.WithoutCancel(ctx))
	b := &Browser{Path: path, profile: filepath.Join(dir, "profile"), kill: kill, exited: make(chan struct{})}
	var log lastBytes
	if err := b.start(life, dir, options, &log); err != nil {
		kill()
		return nil, fmt.Errorf("starting the browser %s: %w", path, err)
	}

	limited, cancel := context.WithTimeout(ctx, options.LaunchLimit)
	defer cancel()
	version, err := call(limited, session{conn: b.conn}, browser.GetVersion, cdp.Empty{})
	b.conn.followPages(ctx)
	// A headless shell shows no dialog by itself.
	if err == nil && !isHeadlessShell(path) {
		err = b.conn.watchPopups(limited)
	}
	if err == nil {
		b.Version = version.Product
		return b, nil
	}
	b.Close()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("the browser %s did not answer within the launch limit of %s%s", path, options.LaunchLimit, log.explain())
	default:
		return nil, fmt.Errorf("the browser %s exited during its launch%s", path, log.explain())
	}
}

func (b *Browser) start(life context.Context, dir string, options Options, log *lastBytes) error {
	commandsOut, commandsIn, err := os.Pipe()
	if err != nil {
		return err
	}
	defer commandsOut.Close()
	eventsOut, eventsIn, err := os.Pipe()
	if err != nil {
		return errors.Join(err, commandsIn.Close())
	}
	defer eventsIn.Close()
	pipe := chromedp.NewPipeConn(eventsOut, commandsIn)

	cmd := process.Command(life, b.Path, options.flags(b.profile, os.Geteuid() == 0)...)
	cmd.Env = append(os.Environ(), "TMPDIR="+dir)
	if runtime.GOOS == "linux" && len(dir) > longestTempDir && !isHeadlessShell(b.Path) {
		cmd.Dir, cmd.Env = dir, append(cmd.Env, "TMPDIR=.")
	}
	cmd.Stderr = log
	passPipes(cmd, commandsOut, eventsIn)
	wait, err := process.Start(cmd)
	if err != nil {
		return errors.Join(err, pipe.Close())
	}
	b.conn = newConn(pipe)
	go func() {
		defer close(b.exited)
		_ = wait() // whatever its status, a browser that has gone is reported as lost
		// Its helpers outlive a browser that died, and the browser outlives a wrapper script that did.
		_ = cmd.Cancel()
		b.conn.close()
	}()
	return nil
}

// DebuggingPort returns the port of a browser that was started as debuggable.
func (b *Browser) DebuggingPort(ctx context.Context) (int, error) {
	// Chromium picks the port on another thread, and tells it in no other way than by this file.
	for tick := time.NewTicker(10 * time.Millisecond); ; {
		active, _ := os.ReadFile(filepath.Join(b.profile, "DevToolsActivePort"))
		if port, _, whole := strings.Cut(string(active), "\n"); whole {
			return strconv.Atoi(strings.TrimSpace(port))
		}
		select {
		case <-tick.C:
		case <-b.conn.lost:
			return 0, ErrLost
		case <-ctx.Done():
			return 0, fmt.Errorf("waiting for the browser's debugging port: %w", context.Cause(ctx))
		}
	}
}

// Lost reports whether the browser has gone.
func (b *Browser) Lost() bool {
	select {
	case <-b.conn.lost:
		return true
	default:
		return false
	}
}

// Answers reports whether the browser still takes commands, however its pages fare.
func (b *Browser) Answers(ctx context.Context, patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, err := call(ctx, session{conn: b.conn}, browser.GetVersion, cdp.Empty{})
	return err == nil
}

// Close ends the browser at once: its profile is thrown away, so it has nothing to save.
func (b *Browser) Close() {
	b.kill()
	<-b.exited
}
