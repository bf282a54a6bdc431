package browser

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"

	"footlight/discovery/process"
)

// longestTempDir leaves room in a socket's path, of 107 bytes at most, for the one that a full browser makes there.
const longestTempDir = 60

// chromium drives a browser by the DevTools protocol, over a pipe: no debugging port is open.
// The browser exits when its pipe closes, so it does not outlive even a killed Footlight.
type chromium struct {
	path, profile string
	conn          *conn
}

func (c *chromium) start(life context.Context, dir string, options Options, run func(*exec.Cmd) error) error {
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
	c.conn = newConn(chromedp.NewPipeConn(eventsOut, commandsIn))

	c.profile = filepath.Join(dir, "profile")
	cmd := process.Command(life, c.path, options.flags(c.profile, os.Geteuid() == 0)...)
	if runtime.GOOS == "linux" && isHeadlessShell(c.path) {
		// Only the reporter's signal handler turns a WebAssembly access out of bounds into an exception. Without it
		// the page crashes. Its reports stay in TMPDIR.
		cmd.Args = append(cmd.Args, "--enable-crash-reporter")
	}
	cmd.Env = append(os.Environ(), "TMPDIR="+dir)
	if runtime.GOOS == "linux" && len(dir) > longestTempDir && !isHeadlessShell(c.path) {
		cmd.Dir, cmd.Env = dir, append(cmd.Env, "TMPDIR=.")
	}
	passPipes(cmd, commandsOut, eventsIn)
	if err = run(cmd); err != nil {
		c.disconnect()
	}
	return err
}

func (c *chromium) connect(ctx context.Context) (string, error) {
	version, err := call(ctx, session{conn: c.conn}, browser.GetVersion, cdp.Empty{})
	c.conn.followPages(ctx)
	// A headless shell shows no dialog by itself.
	if err == nil && !isHeadlessShell(c.path) {
		err = c.conn.watchPopups(ctx)
	}
	return version.Product, err
}

func (c *chromium) ping(ctx context.Context) error {
	_, err := call(ctx, session{conn: c.conn}, browser.GetVersion, cdp.Empty{})
	return err
}

func (c *chromium) lost() <-chan struct{} { return c.conn.lost }

func (c *chromium) disconnect() { c.conn.close() }
