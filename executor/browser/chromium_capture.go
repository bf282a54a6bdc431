package browser

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
)

func (t *chromiumTab) Capture(ctx context.Context, shot Shot) (picture []byte, err error) {
	params := page.CaptureScreenshotParams{Clip: &page.Viewport{X: shot.X, Y: shot.Y, Width: shot.Width, Height: shot.Height, Scale: shot.Scale}}
	if shot.JPEG != nil {
		params.Format, params.Quality = page.CaptureScreenshotFormatJpeg, shot.JPEG
	}
	if shot.Transparent {
		// The generated type leaves out an alpha of zero, and the browser then takes it for one.
		none := map[string]any{"color": map[string]int{"r": 0, "g": 0, "b": 0, "a": 0}}
		if err := t.page.post(ctx, emulation.CommandSetDefaultBackgroundColorOverride, none); err != nil {
			return nil, err
		}
		defer func() {
			err = errors.Join(err, t.page.post(t.life, emulation.CommandSetDefaultBackgroundColorOverride, cdp.Empty{}))
		}()
	}
	result, err := call(ctx, t.page, page.CaptureScreenshot, params)
	return result.Data, err
}
