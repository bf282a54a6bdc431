package project

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tailscale/hujson"
)

// ConfigFile is the name of Footlight's own config.
const ConfigFile = "footlight.json"

// maxConfigSize is far above any real config's, and bounds how deep the parser can recurse.
const maxConfigSize = 64 << 10

// Config is one footlight.json. It governs its folder and those below, down to the next config.
type Config struct {
	Path string
	// Projects is empty if Err is set.
	Projects []*Settings
	// Testers are those of the top level, which all its projects have.
	Testers []Tester
	Err     *ConfigError
}

// ConfigError is the first fault of a config.
type ConfigError struct {
	Line    int
	Message string
}

func (e *ConfigError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Settings is one project as a config states it. A finder makes Projects from it.
type Settings struct {
	Name string
	// Root is absolute, and at or below the config's folder. Paths and patterns start from it.
	Root string
	// Entry tells the entries of "projects" apart: by name, or else by place. It is empty for the top level.
	Entry             string
	Packages, Outputs []string
	Tags, BuildFlags  []string
	Features, Args    []string
	Env               map[string]string
	Timeout           time.Duration
	BrowserFlags      []string
	// Testers are those of this entry of "projects" alone.
	Testers []Tester
	// Build makes the outputs.
	Build  Command
	Script ScriptSettings
	// Languages are those that its keys are meant for. It is empty if all of them are for any language.
	Languages []Language
}

// Command is a program and its arguments, or else a line for the system's shell.
type Command struct {
	Args  []string
	Shell string
}

// String is empty if there is no command.
func (c Command) String() string { return c.Shell + strings.Join(c.Args, " ") }

// Exclusive reports whether the project holds only what it names, and nothing that is found by itself.
func (s *Settings) Exclusive() bool {
	return s.Entry != "" && (len(s.Packages)+len(s.Outputs) > 0 || s.Script.NamesTests())
}

// TestersOf returns the testers of one of the config's projects. Either may be nil.
func (c *Config) TestersOf(settings *Settings) []Tester {
	var own, common []Tester
	if settings != nil {
		own = settings.Testers
	}
	if c != nil {
		common = c.Testers
	}
	return slices.Concat(own, common)
}

// Defaults returns the settings that take what no project names in a folder: those with the deepest root,
// or a single nil if there is no config or none of its projects covers the folder.
func (c *Config) Defaults(language Language, dir string) []*Settings {
	found := []*Settings{nil}
	if c == nil {
		return found
	}
	for _, settings := range c.Projects {
		switch {
		case settings.Exclusive() || !settings.Suits(language) || !holds(settings.Root, dir):
		case found[0] == nil || len(settings.Root) > len(found[0].Root):
			found = []*Settings{settings}
		case settings.Root == found[0].Root:
			found = append(found, settings)
		}
	}
	return found
}

func holds(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// Abs returns a path that a user wrote, taking a relative one from dir.
func Abs(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// ReadConfig reads the config at a path.
func ReadConfig(path string, read func(path string) ([]byte, error)) *Config {
	config := &Config{Path: path}
	text, err := read(path)
	if err == nil {
		err = config.decode(text)
	}
	if err != nil && !errors.As(err, &config.Err) {
		config.Err = &ConfigError{Line: 1, Message: err.Error()}
	}
	return config
}

func parse(text []byte) (decoder, hujson.Value, error) {
	if len(text) > maxConfigSize {
		return decoder{}, hujson.Value{}, fmt.Errorf("the config is larger than %d KiB", maxConfigSize>>10)
	}
	// The parser wants a line comment to end in a newline.
	text = slices.Concat(bytes.TrimSuffix(bytes.TrimPrefix(text, []byte("\uFEFF")), []byte("\n")), []byte("\n"))
	d := decoder{text}
	root, err := hujson.Parse(text)
	if err != nil {
		err = d.syntaxError(err)
	}
	return d, root, err
}

func (c *Config) decode(text []byte) error {
	d, root, err := parse(text)
	if err != nil {
		return err
	}
	dir := filepath.Dir(c.Path)
	top := &Settings{Root: dir}
	var listed []*Settings
	keys := d.projectKeys(dir, top)
	keys["$schema"] = d.string(new(string), nil)
	keys["projects"] = func(key string, value hujson.Value) error {
		return d.list(key, value, "a list of objects", func(entry hujson.Value) error {
			settings := &Settings{Root: dir}
			if err := d.project("each project", entry, d.projectKeys(dir, settings), settings); err != nil {
				return err
			}
			settings.Entry = cmp.Or(settings.Name, fmt.Sprint("#", len(listed)+1))
			if slices.ContainsFunc(listed, func(s *Settings) bool { return s.Entry == settings.Entry }) {
				return d.errorf(entry, "two projects are named %q", settings.Name)
			}
			settings.Testers = runIn(settings.Root, settings.Testers)
			listed = append(listed, settings)
			return nil
		})
	}
	if err := d.project("the config", root, keys, top); err != nil {
		return err
	}
	c.Testers, top.Testers = runIn(top.Root, top.Testers), nil
	if root.Find("/projects") == nil {
		c.Projects = []*Settings{top}
		return nil
	}
	for _, member := range root.Value.(*hujson.Object).Members {
		if key := literal(member.Name); key != "projects" && key != "$schema" && key != "testers" {
			return d.errorf(member.Name, `%q cannot stand beside "projects": move it into each project that needs it`, key)
		}
	}
	c.Projects = listed
	return nil
}

// projectKeys are the keys that describe a project. footlight.schema.json lists the same.
func (d decoder) projectKeys(dir string, s *Settings) fields {
	keys := fields{
		"name": d.string(&s.Name, nil),
		"root": d.string(new(string), func(root string) error {
			if s.Root = Abs(dir, root); !holds(dir, s.Root) {
				return errors.New("the config's folder or one below it")
			}
			return nil
		}),
		"env": d.stringMap(&s.Env),
		"timeout": d.string(new(string), func(text string) (err error) {
			if s.Timeout, err = time.ParseDuration(text); err != nil || s.Timeout <= 0 {
				return errors.New(`a duration such as "30s" or "2m"`)
			}
			return nil
		}),
		"browserFlags": d.strings(&s.BrowserFlags, nil),
		"build":        d.command(&s.Build),
		"outputs":      d.strings(&s.Outputs, glob),
		"testers":      d.testers(&s.Testers),
	}
	for _, set := range d.languageKeys(s) {
		maps.Copy(keys, set.keys)
	}
	return keys
}
