package project

// Device is what a page is told of the machine that shows it. What is zero is left to the browser.
type Device struct {
	// Touch takes the mouse from a tab's media features for good, so its project needs a browser of its own.
	Touch bool
	// Scale is the screen's pixels for each CSS pixel.
	Scale                       float64
	Locale, Timezone, UserAgent string
	// These are the values of the media features prefers-color-scheme, prefers-reduced-motion,
	// prefers-contrast and forced-colors.
	ColorScheme, ReducedMotion, Contrast, ForcedColors string
	// NoScrollbars keeps scroll bars from taking room.
	NoScrollbars bool
}
