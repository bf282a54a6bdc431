package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"footlight/discovery/process"
)

// object is the parameters of a command.
type object = map[string]any

// firefox drives a browser by WebDriver BiDi. That has no pipe, so the browser listens on a loopback port of the
// system's choice. It takes one session only, and refuses connections from pages.
type firefox struct {
	path, profile string
	headed        bool
	conn          *bidiConn
	// tabs has each open *firefoxTab as a key.
	tabs sync.Map
	// front is the tab that has the focus, if that is known.
	front atomic.Pointer[firefoxTab]
}

func (f *firefox) start(life context.Context, dir string, options Options, run func(*exec.Cmd) error) error {
	if options.Debuggable {
		return ChromiumOnly("debugging")
	}
	f.profile, f.headed = filepath.Join(dir, "profile"), options.Headed
	if err := os.Mkdir(f.profile, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(f.profile, "user.js"), options.preferences(dir), 0o600); err != nil {
		return err
	}
	args := []string{"--profile", f.profile, "--no-remote", "--remote-debugging-port=0"}
	if !options.Headed {
		args = append(args, "--headless")
	}
	if options.DevTools {
		args = append(args, "--devtools")
	}
	cmd := process.Command(life, f.path, append(args, blank)...)
	// Without the last, a released Firefox ignores the preference that takes away its settings server.
	cmd.Env = append(os.Environ(), "TMPDIR="+dir, "MOZ_CRASHREPORTER_DISABLE=1", "MOZ_REMOTE_SETTINGS_DEVTOOLS=1")
	f.conn = newBidiConn(life, f.receive)
	return runTied(life, cmd, run)
}

func (f *firefox) connect(ctx context.Context) (string, error) {
	address, err := f.awaitAddress(ctx)
	if err == nil {
		err = f.conn.dial(ctx, "ws://"+address+"/session")
	}
	if err != nil {
		return "", err
	}
	var session struct {
		Capabilities struct{ BrowserVersion string }
	}
	prompts := object{"default": "accept", "file": "dismiss"}
	if err := f.conn.call(ctx, "session.new", object{"capabilities": object{"alwaysMatch": object{"unhandledPromptBehavior": prompts}}}, &session); err != nil {
		return "", err
	}
	return "Firefox/" + session.Capabilities.BrowserVersion, f.conn.call(ctx, "session.subscribe", object{"events": []string{
		"browsingContext.contextCreated", "browsingContext.contextDestroyed", "browsingContext.navigationStarted",
		"browsingContext.navigationCommitted", "browsingContext.navigationFailed", "browsingContext.fragmentNavigated",
		"browsingContext.historyUpdated", "browsingContext.downloadWillBegin", "input.fileDialogOpened",
		"script.message", "script.realmCreated", "script.realmDestroyed",
		"network.beforeRequestSent", "network.responseStarted", "network.responseCompleted", "network.fetchError",
	}}, nil)
}

// awaitAddress reads where the browser listens from the file that it leaves in its profile.
func (f *firefox) awaitAddress(ctx context.Context) (string, error) {
	for tick := time.NewTicker(10 * time.Millisecond); ; {
		var server struct {
			Host string `json:"ws_host"`
			Port int    `json:"ws_port"`
		}
		if written, err := os.ReadFile(filepath.Join(f.profile, "WebDriverBiDiServer.json")); err == nil && json.Unmarshal(written, &server) == nil {
			// By that name it listens on IPv4 alone, and the same port of ::1 may be anyone's.
			return net.JoinHostPort(strings.Replace(server.Host, "localhost", "127.0.0.1", 1), strconv.Itoa(server.Port)), nil
		}
		select {
		case <-tick.C:
		case <-f.lost():
			return "", ErrLost
		case <-ctx.Done():
			return "", fmt.Errorf("waiting for the browser's port: %w", context.Cause(ctx))
		}
	}
}

// receive shows an event to each tab, which knows its own frames.
func (f *firefox) receive(method string, params json.RawMessage) {
	var event bidiEvent
	// A field of another type than expected belongs to an event that does not need it.
	if err := json.Unmarshal(params, &event); err != nil && !errors.As(err, new(*json.UnmarshalTypeError)) {
		return
	}
	for key := range f.tabs.Range {
		if t, ok := key.(*firefoxTab); ok {
			t.receive(method, &event)
		}
	}
}

func (f *firefox) ping(ctx context.Context) error {
	return f.conn.call(ctx, "session.status", object{}, nil)
}

func (f *firefox) lost() <-chan struct{} { return f.conn.life.Done() }

func (f *firefox) disconnect() { f.conn.end() }
