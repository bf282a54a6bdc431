package script

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/tree"
)

// mochaConfig is what Mocha's command line would take from a project's files.
type mochaConfig struct {
	// options are for mocha.setup.
	options map[string]any
	files   []project.File
	notices []string
}

// mochaConfig reads the nearest .mocharc, over the "mocha" of the nearest package.json.
func (s *survey) mochaConfig(dir string) mochaConfig {
	c := mochaConfig{options: map[string]any{}}
	home := s.home(dir)
	if m := s.manifest(home); m != nil {
		c.take(m.Mocha, home, tree.Relative(s.pass.Folders, filepath.Join(home, "package.json")))
	}
	for at := range discovery.Upward(dir) {
		if at != dir && s.manifest(at) == nil {
			continue
		}
		for _, format := range []string{"cjs", "js", "mjs", "yaml", "yml", "jsonc", "json"} {
			path := filepath.Join(at, ".mocharc."+format)
			if !s.pass.Has(path) {
				continue
			}
			name := tree.Relative(s.pass.Folders, path)
			var settings map[string]any
			if strings.HasPrefix(format, "json") {
				s.readJSON(path, &settings)
			}
			if settings == nil {
				c.notices = append(c.notices, name+` is not read, since it is not JSON: give its settings as "frameworkOptions" in footlight.json`)
			}
			c.take(settings, at, name)
			return c
		}
	}
	return c
}

func (c *mochaConfig) take(settings map[string]any, dir, source string) {
	// In mocha.setup, the keys name methods, some of which take no notice of a false.
	switches := []string{"allowUncaught", "asyncOnly", "bail", "checkLeaks", "forbidOnly", "forbidPending", "invert"}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		value, name := settings[key], strings.ToLower(strings.ReplaceAll(key, "-", ""))
		switch name {
		case "ui", "timeout", "slow", "retries", "grep", "fgrep":
			c.options[name] = value
		case "global", "globals":
			c.options["globals"] = texts(value)
		case "file":
			for _, file := range texts(value) {
				c.files = append(c.files, project.File{Loading: project.Bundled, Path: project.Abs(dir, file)})
			}
		case "spec":
			c.notices = append(c.notices, source+`: "spec" is not followed; footlight.json has "tests"`)
		case "require", "ignore", "exclude":
			c.notices = append(c.notices, fmt.Sprintf(`%s: %q is not followed; footlight.json has "setup" and "exclude"`, source, key))
		case "delay", "dryrun", "extends", "extension", "failhookaffectedtests", "timeouts", "a", "b", "f", "g", "i", "r", "t", "u":
			c.notices = append(c.notices, fmt.Sprintf(`%s: %q is not followed`, source, key))
		}
		if i := slices.IndexFunc(switches, func(known string) bool { return strings.EqualFold(known, name) }); i >= 0 {
			if delete(c.options, switches[i]); value == true {
				c.options[switches[i]] = true
			}
		}
	}
}

// texts reads a setting that is a string or a list of them.
func texts(value any) []string {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	var found []string
	for _, element := range list {
		found = append(found, fmt.Sprint(element))
	}
	return found
}

// mergeOptions lays one JSON object's members over another's.
func mergeOptions(base map[string]any, layers ...json.RawMessage) json.RawMessage {
	merged := map[string]any{}
	maps.Copy(merged, base)
	for _, layer := range layers {
		var members map[string]json.RawMessage
		_ = json.Unmarshal(layer, &members) // An empty layer adds nothing.
		for key, value := range members {
			merged[key] = value
		}
	}
	text, _ := json.Marshal(merged) // All of it came from JSON.
	return text
}
