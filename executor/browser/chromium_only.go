package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/profiler"
)

// devTools returns the tab's driver, for something that only Chromium can do.
func (t *Tab) devTools(feature string) (*chromiumTab, error) {
	if c, ok := t.tabDriver.(*chromiumTab); ok {
		return c, nil
	}
	return nil, ChromiumOnly(feature)
}

// StartCoverage has V8 count each block of the scripts that it compiles from now on.
func (t *Tab) StartCoverage(ctx context.Context) error {
	c, err := t.devTools("coverage of scripts")
	if err != nil {
		return err
	}
	if err := c.page.post(ctx, profiler.CommandEnable, cdp.Empty{}); err != nil {
		return err
	}
	_, err = call(ctx, c.page, profiler.StartPreciseCoverage, profiler.StartPreciseCoverageParams{CallCount: new(true), Detailed: new(true)})
	return err
}

// TakeCoverage returns the counts since StartCoverage. A page that is stuck in a loop gives none.
func (t *Tab) TakeCoverage(ctx context.Context) ([]*profiler.ScriptCoverage, error) {
	c, err := t.devTools("coverage of scripts")
	if err != nil {
		return nil, err
	}
	taken, err := call(ctx, c.page, profiler.TakePreciseCoverage, cdp.Empty{})
	return taken.Result, err
}

// StartProfile begins to sample the page's calls.
func (t *Tab) StartProfile(ctx context.Context) error {
	c, err := t.devTools("a CPU profile")
	if err != nil {
		return err
	}
	if err := c.page.post(ctx, profiler.CommandEnable, cdp.Empty{}); err != nil {
		return err
	}
	_, err = call(ctx, c.page, profiler.Start, cdp.Empty{})
	return err
}

// StopProfile returns the samples since StartProfile.
func (t *Tab) StopProfile(ctx context.Context) (*profiler.Profile, error) {
	c, err := t.devTools("a CPU profile")
	if err != nil {
		return nil, err
	}
	result, err := call(ctx, c.page, profiler.Stop, cdp.Empty{})
	return result.Profile, err
}

// Command sends a DevTools command for the page itself. Only those that reach no file and no other page are
// taken, and the tab is spoiled afterwards.
func (t *Tab) Command(ctx context.Context, method string, params json.RawMessage) (result json.RawMessage, err error) {
	c, err := t.devTools("a DevTools command")
	if err != nil {
		return nil, err
	}
	domain, _, _ := strings.Cut(method, ".")
	// A drag can carry any file of the machine into the page.
	if domain != "Emulation" && domain != "Accessibility" && domain != "Input" || method == input.CommandDispatchDragEvent {
		return nil, fmt.Errorf("tests may send the DevTools commands of Emulation, Accessibility and Input, except drags, and not %q", method)
	}
	c.emulated.mu.Lock()
	c.emulated.unknown = true
	c.emulated.mu.Unlock()
	err = c.page.Call(ctx, method, params, &result)
	return result, err
}

// DebuggingPort returns the port of a browser that was started as debuggable.
func (b *Browser) DebuggingPort(ctx context.Context) (int, error) {
	c, ok := b.driver.(*chromium)
	if !ok {
		return 0, ChromiumOnly("debugging")
	}
	// Chromium picks the port on another thread, and tells it in no other way than by this file.
	for tick := time.NewTicker(10 * time.Millisecond); ; {
		active, _ := os.ReadFile(filepath.Join(c.profile, "DevToolsActivePort"))
		if port, _, whole := strings.Cut(string(active), "\n"); whole {
			return strconv.Atoi(strings.TrimSpace(port))
		}
		select {
		case <-tick.C:
		case <-c.conn.lost:
			return 0, ErrLost
		case <-ctx.Done():
			return 0, fmt.Errorf("waiting for the browser's debugging port: %w", context.Cause(ctx))
		}
	}
}
