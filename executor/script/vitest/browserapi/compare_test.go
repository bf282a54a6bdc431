package browserapi

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"testing"
)

// picture is white, with one pixel of a colour.
func picture(t *testing.T, at image.Point, dot color.Color) []byte {
	t.Helper()
	pixels := image.NewNRGBA(image.Rect(0, 0, 7, 5))
	draw.Draw(pixels, pixels.Rect, image.White, image.Point{}, draw.Src)
	pixels.Set(at.X, at.Y, dot)
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, pixels); err != nil {
		t.Fatal(err)
	}
	return encoded.Bytes()
}

func differing(t *testing.T, c comparison) int {
	t.Helper()
	found, err := compare(c)
	if err != nil {
		t.Fatal(err)
	}
	return found.Pixels
}

func TestOneChangedPixelIsFoundAnywhere(t *testing.T) {
	for y := range 5 {
		for x := range 7 {
			at := image.Pt(x, y)
			if got := differing(t, comparison{Expected: picture(t, at, color.White), Actual: picture(t, at, color.Black)}); got != 1 {
				t.Errorf("at %v, %d pixels differ", at, got)
			}
		}
	}
}

func TestTheThresholdDecidesWhatIsAChange(t *testing.T) {
	c := comparison{Expected: picture(t, image.Pt(3, 2), color.White), Actual: picture(t, image.Pt(3, 2), color.Gray{250})}
	if got := differing(t, c); got != 0 {
		t.Errorf("by default, %d pixels differ", got)
	}
	c.Options.Threshold = new(0.0)
	if got := differing(t, c); got != 1 {
		t.Errorf("with no tolerance, %d pixels differ", got)
	}
}

func TestAClearPixelIsSeenAgainstWhite(t *testing.T) {
	at := image.Pt(3, 2)
	if got := differing(t, comparison{Expected: picture(t, at, color.Gray{127}), Actual: picture(t, at, color.NRGBA{A: 128})}); got != 0 {
		t.Errorf("half black differs from grey in %d pixels", got)
	}
	if got := differing(t, comparison{Expected: picture(t, at, color.White), Actual: picture(t, at, color.NRGBA{255, 255, 255, 128})}); got != 0 {
		t.Errorf("half white differs from white in %d pixels", got)
	}
}

func TestADamagedReferenceIsAnError(t *testing.T) {
	if _, err := compare(comparison{Expected: []byte("version https://git-lfs"), Actual: picture(t, image.Point{}, color.White)}); err == nil {
		t.Error("it was compared")
	}
}
