package browserapi

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"

	"github.com/orisano/pixelmatch"
)

// maxPixels keeps a small file that claims a huge size from taking all memory.
const maxPixels = 1 << 27

// comparison is two PNGs, and pixelmatch's options under its own names.
type comparison struct {
	Expected, Actual []byte
	// Draw asks for a picture of the difference.
	Draw    bool
	Options struct {
		Threshold, Alpha                 *float64
		IncludeAA, DiffMask              bool
		AAColor, DiffColor, DiffColorAlt *[3]uint8
	}
}

type size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// difference has no more than the sizes, if those differ.
type difference struct {
	Expected size   `json:"expected"`
	Actual   size   `json:"actual"`
	Pixels   int    `json:"pixels"`
	Picture  []byte `json:"picture"`
}

func compare(c comparison) (difference, error) {
	expected, err := decode(c.Expected)
	if err != nil {
		return difference{}, fmt.Errorf("reading the reference screenshot: %w", err)
	}
	actual, err := decode(c.Actual)
	if err != nil {
		return difference{}, fmt.Errorf("reading the screenshot: %w", err)
	}
	found := difference{Expected: size{expected.Rect.Dx(), expected.Rect.Dy()}, Actual: size{actual.Rect.Dx(), actual.Rect.Dy()}}
	if found.Expected != found.Actual {
		return found, nil
	}
	var drawn image.Image
	options := c.options()
	if c.Draw {
		options = append(options, pixelmatch.WriteTo(&drawn))
	}
	if found.Pixels, err = pixelmatch.MatchPixel(expected, actual, options...); err != nil || drawn == nil {
		return found, err
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, drawn)
	found.Picture = encoded.Bytes()
	return found, err
}

func (c comparison) options() (options []pixelmatch.MatchOption) {
	given := c.Options
	if given.Threshold != nil {
		options = append(options, pixelmatch.Threshold(*given.Threshold))
	}
	if given.Alpha != nil {
		options = append(options, pixelmatch.Alpha(*given.Alpha))
	}
	if given.IncludeAA {
		options = append(options, pixelmatch.IncludeAntiAlias)
	}
	if given.DiffMask {
		options = append(options, pixelmatch.EnableDiffMask)
	}
	paint := func(option func(color.Color) pixelmatch.MatchOption, rgb *[3]uint8) {
		if rgb != nil {
			options = append(options, option(color.RGBA{rgb[0], rgb[1], rgb[2], 0xff}))
		}
	}
	paint(pixelmatch.AntiAliasedColor, given.AAColor)
	paint(pixelmatch.DiffColor, given.DiffColor)
	paint(pixelmatch.DiffColorAlt, given.DiffColorAlt)
	return options
}

func decode(content []byte) (*image.RGBA, error) {
	header, err := png.DecodeConfig(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	if header.Width*header.Height > maxPixels {
		return nil, fmt.Errorf("at %d by %d pixels it is too large", header.Width, header.Height)
	}
	decoded, err := png.Decode(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	pixels := image.NewRGBA(decoded.Bounds())
	// The library would take a clear pixel's opacity into account twice.
	draw.Draw(pixels, pixels.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(pixels, pixels.Rect, decoded, image.Point{}, draw.Over)
	return pixels, nil
}
