//go:build unix

package browser

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	const (
		playwrightOld = "cache/ms-playwright/chromium_headless_shell-999/chrome-linux/headless_shell"
		playwrightNew = "cache/ms-playwright/chromium_headless_shell-1200/chrome-headless-shell-linux64/chrome-headless-shell"
		puppeteerOld  = "home/.cache/puppeteer/chrome-headless-shell/linux-99.0.1.9/chrome-headless-shell-linux64/chrome-headless-shell"
		puppeteerNew  = "home/.cache/puppeteer/chrome-headless-shell/linux-131.0.1.2/chrome-headless-shell-linux64/chrome-headless-shell"
		cachedChrome  = "cache/ms-playwright/chromium-1200/chrome-linux64/chrome"
		macChrome     = "Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
		windowsEdge   = "x86/Microsoft/Edge/Application/msedge.exe"
		shell         = "bin/chromium-headless-shell"
	)
	tests := []struct {
		name, os, ask string
		headed        bool
		files         []string
		env           map[string]string
		want, wantErr string
	}{
		{name: "a headless shell first", files: []string{"bin/chromium", shell, playwrightNew}, want: shell},
		{name: "Playwright's newest", files: []string{"bin/chromium", playwrightOld, playwrightNew}, want: playwrightNew},
		{name: "Playwright's older layout", files: []string{"bin/chromium", playwrightOld}, want: playwrightOld},
		{name: "Puppeteer's newest", files: []string{puppeteerOld, puppeteerNew}, want: puppeteerNew},
		{name: "a window needs a full browser", headed: true, files: []string{shell, playwrightNew, cachedChrome}, want: cachedChrome},
		{name: "Chrome before Edge", files: []string{"bin/microsoft-edge", "opt/google/chrome/chrome"}, want: "opt/google/chrome/chrome"},
		{name: "macOS", os: "darwin", files: []string{"home/" + macChrome}, want: "home/" + macChrome},
		{name: "Windows", os: "windows", files: []string{windowsEdge}, env: map[string]string{"ProgramFiles(x86)": "x86"}, want: windowsEdge},
		{name: "by name, in any case", ask: "Edge", files: []string{shell, "bin/microsoft-edge"}, want: "bin/microsoft-edge"},
		{name: "chromium is the full browser", ask: "chromium", files: []string{shell, "bin/chromium"}, want: "bin/chromium"},
		{name: "Firefox by Debian's name", ask: "firefox", files: []string{shell, "bin/firefox-esr"}, want: "bin/firefox-esr"},
		{name: "Firefox only when asked for", files: []string{"bin/firefox"}, wantErr: "found no Chromium"},
		{name: "a relative path", ask: "my apps/b", files: []string{shell, "my apps/b"}, want: "my apps/b"},
		{name: "the variable", files: []string{shell, "b"}, env: map[string]string{"FOOTLIGHT_BROWSER": "b"}, want: "b"},
		{name: "the flag over the variable", ask: "./a", files: []string{"a", "b"}, env: map[string]string{"FOOTLIGHT_BROWSER": "b"}, want: "a"},
		{name: "CHROME_BIN gives way", files: []string{"bin/chromium", "b"}, env: map[string]string{"CHROME_BIN": "b"}, want: "bin/chromium"},
		{name: "CHROME_PATH as a last resort", files: []string{"b"}, env: map[string]string{"CHROME_PATH": "b"}, want: "b"},
		{name: "none on Linux", wantErr: "apt install chromium-headless-shell"},
		{name: "none on macOS", os: "darwin", wantErr: "brew install"},
		{name: "none on Windows", os: "windows", wantErr: "winget install"},
		{name: "no other browser stands in", ask: "chrome", files: []string{shell}, wantErr: "found no chrome"},
		{name: "a missing path", ask: "./gone", files: []string{shell}, wantErr: "./gone"},
		{name: "only a shell for a window", headed: true, files: []string{shell}, wantErr: "can show a window"},
		{name: "a named shell for a window", ask: shell, headed: true, files: []string{shell}, wantErr: "cannot show a window"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			root := filepath.Join(t.TempDir(), "a [b]")
			for _, file := range append(test.files, "bin/other") {
				path := filepath.Join(root, file)
				if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(path, nil, 0o755); err != nil {
					t.Fatal(err)
				}
			}
			t.Chdir(root)
			t.Setenv("PATH", filepath.Join(root, "bin"))
			for _, variable := range []string{"FOOTLIGHT_BROWSER", "CHROME_BIN", "CHROME_PATH", "PLAYWRIGHT_BROWSERS_PATH", "PUPPETEER_CACHE_DIR"} {
				t.Setenv(variable, "")
			}
			for variable, path := range test.env {
				t.Setenv(variable, filepath.Join(root, path))
			}
			s := system{os: cmp.Or(test.os, "linux"), root: root, home: filepath.Join(root, "home"), cache: filepath.Join(root, "cache")}

			got, err := s.find(test.ask, test.headed)

			if test.wantErr != "" {
				if err == nil || !strings.Contains(err.Error(), test.wantErr) {
					t.Fatalf("got %q, %v; want an error with %q", got, err, test.wantErr)
				}
			} else if want := filepath.Join(root, test.want); got != want {
				t.Fatalf("got %q, %v; want %q", got, err, want)
			}
		})
	}
}
