package objectmap

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
)

// Address gives the URL of what a test opens: a URL itself, or the path of a page, which pageURL looks up.
func Address(text string, pageURL func(path string) (string, error)) (string, error) {
	parsed, err := url.Parse(text)
	switch {
	case err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https"):
		return text, nil
	case err == nil && parsed.Scheme != "" && !filepath.IsAbs(text):
		return "", fmt.Errorf("%q cannot be opened: give a URL that begins with http:// or https://, or the path of a page in the project", text)
	}
	path, rest := text, ""
	if at := strings.IndexAny(text, "?#"); at >= 0 {
		path, rest = text[:at], text[at:]
	}
	address, err := pageURL(path)
	return address + rest, err
}
