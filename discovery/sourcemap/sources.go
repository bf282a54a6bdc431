package sourcemap

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// scheme needs two letters, since one is a Windows drive.
var scheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]+:`)

// resolve turns a map's sources into absolute paths, and those that are no files into empty ones.
func resolve(sources []string, root, dir string) []string {
	paths := make([]string, len(sources))
	context := ""
	for i, source := range sources {
		if source == "" {
			continue
		}
		if root != "" && !scheme.MatchString(source) && !filepath.IsAbs(source) {
			source = strings.TrimSuffix(root, "/") + "/" + source
		}
		name, ok := webpackName(source)
		switch {
		case !ok:
			paths[i] = localPath(source, dir)
		case filepath.IsAbs(name):
			paths[i] = filepath.Clean(name)
		case !strings.HasPrefix(name, "webpack/"): // the bundler's own runtime
			if context == "" {
				context = folderHolding(name, dir)
			}
			if context != "" {
				paths[i] = filepath.Join(context, name)
			}
		}
	}
	return paths
}

// webpackName returns the path in webpack://NAMESPACE/PATH?QUERY. The namespace is a package's name, or empty.
func webpackName(source string) (string, bool) {
	name, ok := strings.CutPrefix(source, "webpack://")
	if strings.HasPrefix(name, "@") {
		_, name, _ = strings.Cut(name, "/")
	}
	_, name, _ = strings.Cut(name, "/")
	name, _, _ = strings.Cut(name, "?")
	return name, ok
}

// folderHolding finds the folder that webpack ran in. Its paths start from there, and its maps do not name it.
func folderHolding(name, dir string) string {
	for {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// localPath returns the file that a URL names, or nothing if it names no local file.
func localPath(address, dir string) string {
	if rest, ok := strings.CutPrefix(address, "file:"); ok {
		address = strings.TrimPrefix(strings.TrimPrefix(rest, "//localhost"), "//")
		if drive := strings.TrimPrefix(address, "/"); filepath.VolumeName(drive) != "" {
			address = drive
		}
	} else if address == "" || scheme.MatchString(address) {
		return ""
	}
	// Many tools write plain paths for URLs, and those may hold a bare percent sign.
	if plain, err := url.PathUnescape(address); err == nil {
		address = plain
	}
	if filepath.IsAbs(address) {
		return filepath.Clean(address)
	}
	return filepath.Join(dir, address)
}
