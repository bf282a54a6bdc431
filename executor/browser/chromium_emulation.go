package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"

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

func (t *chromiumTab) Emulate(ctx context.Context, viewport project.Viewport, device project.Device) error {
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

func (t *chromiumTab) resize(ctx context.Context, viewport project.Viewport) error {
	t.emulated.mu.Lock()
	defer t.emulated.mu.Unlock()
	return t.setMetrics(ctx, viewport, t.emulated.device.Scale)
}

func (t *chromiumTab) setMetrics(ctx context.Context, viewport project.Viewport, scale float64) (err error) {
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

func (t *chromiumTab) setDevice(ctx context.Context, device project.Device) error {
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

func (t *chromiumTab) setAgent(ctx context.Context, locale, agent string) error {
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

func (e *emulated) spoiled() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.unknown
}
