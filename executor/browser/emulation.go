package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"

	"footlight/discovery/project"
)

// emulated is what a tab has been told to pretend.
type emulated struct {
	mu       sync.Mutex
	viewport project.Viewport
	device   project.Device
	// unknown is set once the page has sent commands of its own, which nothing undoes.
	unknown bool
}

// Emulate sets what the next document finds, in place of all earlier settings. It sends only what has changed.
func (t *Tab) Emulate(ctx context.Context, viewport project.Viewport, device project.Device) error {
	t.emulated.mu.Lock()
	defer t.emulated.mu.Unlock()
	var err error
	if viewport != t.emulated.viewport || device.Scale != t.emulated.device.Scale {
		err = t.setMetrics(ctx, viewport, device.Scale)
	}
	if err == nil && device != t.emulated.device {
		err = t.setDevice(ctx, device)
	}
	return err
}

// SetViewport gives the page a size in CSS pixels.
func (t *Tab) SetViewport(ctx context.Context, width, height int) error {
	if width < 1 || height < 1 {
		return fmt.Errorf("a viewport's width and height must be at least 1, not %d and %d", width, height)
	}
	t.emulated.mu.Lock()
	defer t.emulated.mu.Unlock()
	return t.setMetrics(ctx, project.Viewport{Width: width, Height: height}, t.emulated.device.Scale)
}

func (t *Tab) setMetrics(ctx context.Context, viewport project.Viewport, scale float64) (err error) {
	t.emulated.viewport = viewport
	if viewport == (project.Viewport{}) && scale == 0 {
		_, err = call(ctx, t.page, emulation.ClearDeviceMetricsOverride, cdp.Empty{})
		return err
	}
	_, err = call(ctx, t.page, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: int64(viewport.Width), Height: int64(viewport.Height), DeviceScaleFactor: scale,
	})
	return err
}

func (t *Tab) setDevice(ctx context.Context, device project.Device) error {
	was := t.emulated.device
	t.emulated.device = device
	err := errors.Join(
		t.page.post(ctx, emulation.CommandSetScrollbarsHidden, emulation.SetScrollbarsHiddenParams{Hidden: device.NoScrollbars}),
		t.page.post(ctx, emulation.CommandSetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
			{Name: "prefers-color-scheme", Value: device.ColorScheme}, {Name: "prefers-reduced-motion", Value: device.ReducedMotion},
			{Name: "prefers-contrast", Value: device.Contrast}, {Name: "forced-colors", Value: device.ForcedColors},
		}}),
	)
	if err == nil && device.Touch != was.Touch {
		_, err = call(ctx, t.page, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: device.Touch})
	}
	if err == nil && device.Timezone != was.Timezone {
		if _, err = call(ctx, t.page, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: device.Timezone}); err != nil {
			return fmt.Errorf("setting the time zone %q: %w", device.Timezone, err)
		}
	}
	if err == nil && (device.Locale != was.Locale || device.UserAgent != was.UserAgent) {
		if err = t.setAgent(ctx, device.Locale, device.UserAgent); err != nil {
			return fmt.Errorf("setting the locale %q and the user agent %q: %w", device.Locale, device.UserAgent, err)
		}
	}
	return err
}

func (t *Tab) setAgent(ctx context.Context, locale, agent string) error {
	if _, err := call(ctx, t.page, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: locale}); err != nil {
		return err
	}
	// The language is a part of the agent's override, which an empty agent ends.
	if agent == "" && locale != "" {
		version, err := call(ctx, t.browser, browser.GetVersion, cdp.Empty{})
		if err != nil {
			return err
		}
		agent = version.UserAgent
	}
	_, err := call(ctx, t.page, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: agent, AcceptLanguage: locale})
	return err
}

// Command sends a DevTools command for the page itself. Only those that reach no file and no other page are
// taken, and the tab is spoiled afterwards.
func (t *Tab) Command(ctx context.Context, method string, params json.RawMessage) (result json.RawMessage, err error) {
	domain, _, _ := strings.Cut(method, ".")
	// A drag can carry any file of the machine into the page.
	if domain != "Emulation" && domain != "Accessibility" && domain != "Input" || method == input.CommandDispatchDragEvent {
		return nil, fmt.Errorf("tests may send the DevTools commands of Emulation, Accessibility and Input, except drags, and not %q", method)
	}
	t.emulated.mu.Lock()
	t.emulated.unknown = true
	t.emulated.mu.Unlock()
	err = t.page.Call(ctx, method, params, &result)
	return result, err
}

func (e *emulated) spoiled() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.unknown
}
