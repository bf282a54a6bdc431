package browser

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

func (s system) headlessShell() []string {
	return []string{"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "headless_shell"}
}

func (s system) chromium() []string {
	return s.installed([]string{"chromium", "chromium-browser"}, "snap/bin/chromium", "Chromium", "Chromium/Application/chrome.exe")
}

func (s system) chrome() []string {
	return s.installed([]string{"google-chrome", "google-chrome-stable", "chrome"},
		"opt/google/chrome/chrome", "Google Chrome", "Google/Chrome/Application/chrome.exe")
}

func (s system) edge() []string {
	return s.installed([]string{"microsoft-edge", "microsoft-edge-stable", "msedge"},
		"opt/microsoft/msedge/msedge", "Microsoft Edge", "Microsoft/Edge/Application/msedge.exe")
}

func (s system) firefox() []string {
	return s.installed([]string{"firefox", "firefox-esr"}, "opt/firefox/firefox", "Firefox", "Mozilla Firefox/firefox.exe")
}

// installed lists a browser's commands, and then the places where its installer puts it on this system.
func (s system) installed(commands []string, linuxPath, macApp, windowsPath string) []string {
	folders, path := []string{s.root}, linuxPath
	switch s.os {
	case "darwin":
		folders, path = []string{s.root, s.home}, "Applications/"+macExecutable(macApp)
	case "windows":
		folders, path = []string{os.Getenv("ProgramFiles"), os.Getenv("ProgramFiles(x86)"), os.Getenv("LOCALAPPDATA")}, windowsPath
	}
	for _, folder := range folders {
		if folder != "" {
			commands = append(commands, filepath.Join(folder, path))
		}
	}
	return commands
}

func macExecutable(app string) string {
	return app + ".app/Contents/MacOS/" + strings.Replace(app, "Firefox", "firefox", 1)
}

func (s system) cachedHeadlessShell() []string {
	return s.cached("chromium_headless_shell-*", "chrome-headless-shell/*", "chrome-headless-shell", "headless_shell")
}

func (s system) cachedChrome() []string {
	return s.cached("chromium-*", "chrome/*", "chrome", macExecutable("Google Chrome for Testing"), macExecutable("Chromium"))
}

// cached lists the builds that Playwright and Puppeteer have downloaded, each tool's newest first.
// Both keep a folder for each version, and in it a folder named after the platform.
func (s system) cached(playwrightVersions, puppeteerVersions string, executables ...string) []string {
	builds := slices.Concat(
		newestFirst(cacheFolder("PLAYWRIGHT_BROWSERS_PATH", s.cache, "ms-playwright"), playwrightVersions+"/chrome-*"),
		newestFirst(cacheFolder("PUPPETEER_CACHE_DIR", s.home, ".cache/puppeteer"), puppeteerVersions+"/chrome-*"),
	)
	var paths []string
	for _, build := range builds {
		for _, executable := range executables {
			paths = append(paths, filepath.Join(build, executable))
		}
	}
	return paths
}

// cacheFolder is never relative, so that opening a project cannot make one of its own files the browser.
func cacheFolder(variable, base, path string) string {
	for _, folder := range []string{os.Getenv(variable), filepath.Join(base, path)} {
		if filepath.IsAbs(folder) {
			return folder
		}
	}
	return ""
}

func newestFirst(folder, pattern string) []string {
	if folder == "" {
		return nil
	}
	builds, _ := fs.Glob(os.DirFS(folder), pattern) // Only a malformed pattern is an error.
	slices.SortStableFunc(builds, func(a, b string) int { return slices.Compare(version(b), version(a)) })
	for i, build := range builds {
		builds[i] = filepath.Join(folder, build)
	}
	return builds
}

// version reads the numbers after the last dash of a build's parent: chromium-1200 or win64-131.0.6778.85.
func version(build string) []int {
	parent := filepath.Dir(build)
	var numbers []int
	for digits := range strings.SplitSeq(parent[strings.LastIndex(parent, "-")+1:], ".") {
		number, _ := strconv.Atoi(digits) // What is no number sorts as oldest.
		numbers = append(numbers, number)
	}
	return numbers
}
