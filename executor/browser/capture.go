package browser

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
)

// Shot is a picture to take.
type Shot struct {
	// The area is in CSS pixels of the document, and Scale multiplies the picture's size.
	X, Y, Width, Height, Scale float64
	// JPEG is the quality of a JPEG, from 0 to 100. Without it the picture is a PNG.
	JPEG *int64
	// Transparent leaves out the white that lies behind a page.
	Transparent bool
}

// Capture takes a picture of a part of the page.
func (t *Tab) Capture(ctx context.Context, shot Shot) (picture []byte, err error) {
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
