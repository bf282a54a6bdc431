package recorder

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"footlight/executor"
	"footlight/executor/objectmap"
)

// addressOf returns the URL of what ui.open would open.
func addressOf(given, projectDir string, window *executor.Window) (string, error) {
	return objectmap.Address(given, func(path string) (string, error) {
		file := filepath.Join(projectDir, filepath.FromSlash(path))
		if info, err := os.Stat(file); err == nil && info.IsDir() {
			file = filepath.Join(file, "index.html")
		}
		served, ok := window.PathOf(file)
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || !ok {
			return "", fmt.Errorf("%s is neither a URL, which begins with http:// or https://, nor a page that the project in %s serves", given, projectDir)
		}
		return window.Origin + served, nil
	})
}

// withoutLogin takes the user name and password out of a URL.
func withoutLogin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.User == nil {
		return address
	}
	parsed.User = nil
	return parsed.String()
}
