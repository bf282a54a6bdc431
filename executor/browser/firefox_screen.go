package browser

import (
	"cmp"
	"context"
	"fmt"

	"footlight/discovery/project"
)

// The viewport of a headless page that asks for none is as in Chromium.
const defaultWidth, defaultHeight = 800, 600

// firefoxScreen is what a tab is to pretend, in each of its browsing contexts.
type firefoxScreen struct {
	viewport project.Viewport
	device   project.Device
}

func (t *firefoxTab) Emulate(ctx context.Context, viewport project.Viewport, device project.Device) error {
	if device.Touch {
		return ChromiumOnly("emulating a touch screen")
	}
	for _, feature := range []struct{ name, wanted, actual string }{
		{"prefers-color-scheme", device.ColorScheme, "light"}, {"prefers-reduced-motion", device.ReducedMotion, "no-preference"},
		{"prefers-contrast", device.Contrast, "no-preference"}, {"forced-colors", device.ForcedColors, "none"},
	} {
		if feature.wanted != "" && feature.wanted != feature.actual {
			return ChromiumOnly(fmt.Sprintf("emulating (%s: %s)", feature.name, feature.wanted))
		}
	}
	was := t.screen
	t.screen = firefoxScreen{viewport, device}
	if t.navigated || t.screen == was {
		return nil // Navigate applies it to the context that it makes
	}
	return t.applyScreen(ctx)
}

func (t *firefoxTab) applyScreen(ctx context.Context) error {
	device := t.screen.device
	for _, override := range []struct{ method, name, value string }{
		{"emulation.setLocaleOverride", "locale", device.Locale}, {"emulation.setTimezoneOverride", "timezone", device.Timezone},
		{"emulation.setUserAgentOverride", "userAgent", device.UserAgent},
	} {
		if override.value == "" {
			continue
		}
		if err := t.conn.call(ctx, override.method, object{override.name: override.value, "contexts": []string{t.top()}}, nil); err != nil {
			return fmt.Errorf("setting the %s %q: %w", override.name, override.value, err)
		}
	}
	return t.resize(ctx, t.screen.viewport)
}

func (t *firefoxTab) resize(ctx context.Context, viewport project.Viewport) error {
	params := object{}
	if viewport != (project.Viewport{}) || !t.browser.headed {
		params["viewport"] = object{"width": cmp.Or(viewport.Width, defaultWidth), "height": cmp.Or(viewport.Height, defaultHeight)}
	}
	if scale := t.screen.device.Scale; scale != 0 {
		params["devicePixelRatio"] = scale
	}
	return t.command(ctx, "browsingContext.setViewport", params, nil)
}

func (t *firefoxTab) Screenshot(ctx context.Context) ([]byte, error) {
	return t.picture(ctx, object{})
}

func (t *firefoxTab) Capture(ctx context.Context, shot Shot) ([]byte, error) {
	switch {
	case shot.Transparent:
		return nil, ChromiumOnly("a screenshot without a background")
	case shot.Scale != 1:
		return nil, ChromiumOnly("a scaled screenshot")
	}
	params := object{"origin": "document", "clip": object{"type": "box", "x": shot.X, "y": shot.Y, "width": shot.Width, "height": shot.Height}}
	if shot.JPEG != nil {
		params["format"] = object{"type": "image/jpeg", "quality": float64(*shot.JPEG) / 100}
	}
	return t.picture(ctx, params)
}

func (t *firefoxTab) picture(ctx context.Context, params object) ([]byte, error) {
	var picture struct{ Data []byte }
	err := t.command(ctx, "browsingContext.captureScreenshot", params, &picture)
	return picture.Data, err
}
