package browser

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"math"

	"golang.org/x/image/draw"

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
	t.screen = firefoxScreen{viewport, device}
	if t.navigated {
		return nil // Navigate applies it to the context that it makes
	}
	return t.applyScreen(ctx)
}

// applyScreen sends what the browsing context does not have yet.
func (t *firefoxTab) applyScreen(ctx context.Context) error {
	device, was := t.screen.device, t.applied.device
	for _, override := range []struct{ method, name, value, was string }{
		{"emulation.setLocaleOverride", "locale", device.Locale, was.Locale},
		{"emulation.setTimezoneOverride", "timezone", device.Timezone, was.Timezone},
		{"emulation.setUserAgentOverride", "userAgent", device.UserAgent, was.UserAgent},
	} {
		if override.value == override.was {
			continue
		}
		if err := t.conn.call(ctx, override.method, object{override.name: orNull(override.value), "contexts": []string{t.top()}}, nil); err != nil {
			return fmt.Errorf("setting the %s %q: %w", override.name, override.value, err)
		}
	}
	t.applied.device = device
	if viewport := t.sized(t.screen.viewport); viewport != t.applied.viewport || device.Scale != was.Scale {
		return t.resize(ctx, viewport)
	}
	return nil
}

// orNull is for a setting that null takes back.
func orNull[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

func (t *firefoxTab) sized(viewport project.Viewport) project.Viewport {
	if viewport == (project.Viewport{}) && t.browser.headed {
		return viewport
	}
	return project.Viewport{Width: cmp.Or(viewport.Width, defaultWidth), Height: cmp.Or(viewport.Height, defaultHeight)}
}

func (t *firefoxTab) resize(ctx context.Context, viewport project.Viewport) error {
	t.applied.viewport = viewport
	params := object{"viewport": nil, "devicePixelRatio": orNull(t.screen.device.Scale)}
	if viewport != (project.Viewport{}) {
		params["viewport"] = object{"width": viewport.Width, "height": viewport.Height}
	}
	return t.command(ctx, "browsingContext.setViewport", params, nil)
}

func (t *firefoxTab) Screenshot(ctx context.Context) ([]byte, error) {
	return t.picture(ctx, object{})
}

func (t *firefoxTab) Capture(ctx context.Context, shot Shot) ([]byte, error) {
	if shot.Transparent {
		return nil, ChromiumOnly("a screenshot without a background")
	}
	picture, err := t.picture(ctx, object{"origin": "document", "clip": object{"type": "box", "x": shot.X, "y": shot.Y, "width": shot.Width, "height": shot.Height}})
	if err != nil || shot.Scale == 1 && shot.JPEG == nil {
		return picture, err
	}
	return shot.convert(picture)
}

// convert gives a PNG the shot's scale and format. BiDi cannot scale.
func (shot Shot) convert(picture []byte) ([]byte, error) {
	whole, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	scale := func(length int) int { return max(1, int(math.Round(float64(length)*shot.Scale))) }
	scaled := image.NewRGBA(image.Rect(0, 0, scale(whole.Bounds().Dx()), scale(whole.Bounds().Dy())))
	draw.BiLinear.Scale(scaled, scaled.Bounds(), whole, whole.Bounds(), draw.Src, nil)
	var encoded bytes.Buffer
	if shot.JPEG != nil {
		err = jpeg.Encode(&encoded, scaled, &jpeg.Options{Quality: int(*shot.JPEG)})
	} else {
		err = png.Encode(&encoded, scaled)
	}
	return encoded.Bytes(), err
}

func (t *firefoxTab) picture(ctx context.Context, params object) ([]byte, error) {
	var picture struct{ Data []byte }
	err := t.command(ctx, "browsingContext.captureScreenshot", params, &picture)
	return picture.Data, err
}
