package foreign

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"footlight/discovery/project"
	"footlight/discovery/script/framework"
	"footlight/discovery/stamp"
)

// A reading is one pass over a config's settings. It gathers all that the user must be told.
type reading struct {
	config, dir string
	glob        func(pattern string) []string
	stamps      *stamp.Set

	notices []string
	// refused names the transforms that the bundler cannot stand in for.
	refused  []string
	failures []error
}

// part returns a reading for one of several suites, whose notices are its own.
func (r *reading) part() *reading {
	return &reading{config: r.config, dir: r.dir, glob: r.glob, stamps: r.stamps}
}

func (r *reading) notice(format string, args ...any) {
	r.notices = appendNew(r.notices, filepath.Base(r.config)+": "+fmt.Sprintf(format, args...))
}

// ignore names each of the settings that is in use.
func (r *reading) ignore(settings map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if inUse(settings[name]) {
			r.notice("%s is not supported, and is ignored", name)
		}
	}
}

func (r *reading) refuse(format string, args ...any) {
	r.refused = appendNew(r.refused, fmt.Sprintf(format, args...))
}

func (r *reading) fail(format string, args ...any) {
	r.failures = append(r.failures, fmt.Errorf(format, args...))
}

func (r *reading) err() error {
	if len(r.refused) > 0 {
		return fmt.Errorf("Footlight cannot stand in for %s: in footlight.json, give the command that builds the tests as `build`, and the bundles that it writes as `outputs`", //nolint:staticcheck // It begins with a name.
			strings.Join(r.refused, ", "))
	}
	return errors.Join(r.failures...)
}

// text reads a file whose content goes into the page.
func (r *reading) text(path string) string {
	r.stamps.Add(path)
	text, err := readText(path)
	if err != nil {
		r.fail("%w", err)
	}
	return text
}

// framework finds the copy of a framework that the runner's package would load.
func (r *reading) framework(name project.FrameworkName, runnerPackage string, options map[string]any) project.Framework {
	from, ok := framework.Package(runnerPackage, r.dir)
	if !ok {
		from = r.dir
	}
	script, err := framework.Locate(name, from)
	if err != nil {
		if script, err = framework.Locate(name, r.dir); err != nil {
			r.fail("%w", err)
		}
	}
	return project.Framework{Name: name, Script: script, Options: json.RawMessage(toJSON(r.plainOptions(string(name), options)))}
}

// plainOptions leaves out the options that cannot be sent to a page.
func (r *reading) plainOptions(owner string, options map[string]any) map[string]any {
	plain := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if source, flags, ok := asRegexp(options[name]); ok {
			plain[name] = "/" + source + "/" + flags
		} else if isFunction(options[name]) {
			r.notice("the %s option %s is a function, and is ignored", owner, name)
		} else {
			plain[name] = options[name]
		}
	}
	return plain
}

// ownFlag matches what Footlight decides for itself when it starts a browser.
var ownFlag = regexp.MustCompile(`^--?(headless|remote-debugging-.*|user-data-dir|no-sandbox|disable-setuid-sandbox|disable-gpu|disable-dev-shm-usage)(=|$)`)

func browserFlags(flags []string) []string {
	return slices.DeleteFunc(slices.Clone(flags), func(flag string) bool {
		return !strings.HasPrefix(flag, "-") || ownFlag.MatchString(flag)
	})
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// urlPath returns the path of a file under dir, with forward slashes.
func urlPath(dir, path string) (rel string, ok bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

func isURL(s string) bool {
	return strings.HasPrefix(s, "http://") || strings.HasPrefix(s, "https://") || strings.HasPrefix(s, "//")
}
