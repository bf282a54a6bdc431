package browser

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Find returns the executable of the browser to run tests in. It starts no process.
//
// nameOrPath, or else FOOTLIGHT_BROWSER, is chromium, chrome, edge, firefox, a command on PATH or a path. With neither,
// a headless shell comes first, as it starts several times faster than a full browser.
func Find(nameOrPath string, headed bool) (string, error) {
	// Where either folder is unknown, the places below it are left out.
	home, _ := os.UserHomeDir()
	cache, _ := os.UserCacheDir()
	return system{os: runtime.GOOS, root: "/", home: home, cache: cache}.find(nameOrPath, headed)
}

// system is where browsers may be installed.
type system struct {
	os                string
	root, home, cache string
}

// A source lists commands or paths that may be a browser, best first. It is only asked if those before it had none.
type source func() []string

func (s system) find(nameOrPath string, headed bool) (string, error) {
	wanted := cmp.Or(nameOrPath, os.Getenv("FOOTLIGHT_BROWSER"))
	var sources []source
	switch strings.ToLower(wanted) {
	case "":
		sources = []source{s.headlessShell, s.cachedHeadlessShell, s.chromium, s.chrome, s.edge, s.cachedChrome, otherToolsChoice}
	case "chromium":
		sources = []source{s.chromium, s.cachedChrome, s.headlessShell, s.cachedHeadlessShell}
	case "chrome":
		sources = []source{s.chrome, s.cachedChrome}
	case "edge":
		sources = []source{s.edge}
	case "firefox":
		sources = []source{s.firefox}
	default:
		return named(wanted, headed)
	}
	for _, candidates := range sources {
		for _, candidate := range candidates() {
			if path, err := exec.LookPath(candidate); err == nil && (!headed || !isHeadlessShell(path)) {
				return filepath.Abs(path)
			}
		}
	}
	return "", s.notFound(strings.ToLower(wanted), headed)
}

func named(commandOrPath string, headed bool) (string, error) {
	path, err := exec.LookPath(commandOrPath)
	if err != nil {
		return "", fmt.Errorf("finding the browser: %w; --browser and FOOTLIGHT_BROWSER take chromium, chrome, edge, firefox or the path of an executable", err)
	}
	if headed && isHeadlessShell(path) {
		return "", fmt.Errorf("%s is a headless shell, which cannot show a window; name a full browser, such as chromium", path)
	}
	return filepath.Abs(path)
}

func isHeadlessShell(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return strings.Contains(name, "headless-shell") || strings.Contains(name, "headless_shell")
}

// otherToolsChoice comes last, as these variables usually name a full browser for the sake of Karma or Lighthouse.
func otherToolsChoice() []string {
	return slices.DeleteFunc([]string{os.Getenv("CHROME_BIN"), os.Getenv("CHROME_PATH")}, func(path string) bool { return path == "" })
}

func (s system) notFound(name string, headed bool) error {
	missing := "no Chromium, Chrome or Edge"
	if name != "" {
		missing = "no " + name
	}
	if headed {
		missing += " that can show a window"
	}
	var install string
	switch {
	case name == "edge":
		install = "it from https://www.microsoft.com/edge"
	case name == "firefox":
		install = "it from https://www.firefox.com or your distribution (Debian: `sudo apt install firefox-esr`)"
	case name == "chrome":
		install = "it from https://www.google.com/chrome"
	case headed && s.os == "linux":
		install = "your distribution's chromium package (Debian: `sudo apt install chromium`)"
	case s.os == "linux":
		install = "one with `sudo apt install chromium-headless-shell` (Debian), your distribution's chromium package " +
			"or `npx playwright install --only-shell chromium`"
	case name == "" && s.os == "darwin":
		install = "one with `brew install --cask google-chrome`"
	case name == "" && s.os == "windows":
		install = "one with `winget install Google.Chrome`"
	default:
		install = "it with `npx playwright install chromium`"
	}
	return fmt.Errorf("found %s: install %s, or give a browser's path in --browser or FOOTLIGHT_BROWSER", missing, install)
}
