package browser

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Kind is a browser's engine.
type Kind string

// The kinds. Chrome and Edge are Chromium.
const (
	Chromium Kind = "chromium"
	Firefox  Kind = "firefox"
)

// KindOf tells the engine of what Find would return, by its name alone.
func KindOf(nameOrPath string) Kind {
	if name := filepath.Base(cmp.Or(nameOrPath, os.Getenv("FOOTLIGHT_BROWSER"))); strings.Contains(strings.ToLower(name), "firefox") {
		return Firefox
	}
	return Chromium
}

// SharesFocus reports whether only one tab of a browser can have the focus. The others get no focus events,
// so test pages that run side by side each need a browser of their own.
func (k Kind) SharesFocus() bool { return k == Firefox }

// ChromiumOnly is the error for a feature, which it names, that Firefox lacks. It is an errors.ErrUnsupported.
type ChromiumOnly string

func (c ChromiumOnly) Error() string {
	return string(c) + " needs Chromium, Chrome or Edge: Footlight cannot get it from Firefox"
}

func (ChromiumOnly) Unwrap() error { return errors.ErrUnsupported }
