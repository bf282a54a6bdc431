// Package foreign reads the configs of other test runners, and plain test pages, into project.Page.
//
// A config takes two steps. Load has Node turn it into plain settings, which is slow and so is
// cached. Suites matches those against the files that there are, which is cheap.
package foreign

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"footlight/discovery/project"
	"footlight/discovery/stamp"
)

// Suite is one set of tests that a config describes.
type Suite struct {
	// Name tells the suites of one config apart. It is empty for the main one.
	Name string
	Page *project.Page
	// Tests are the files that may hold tests, in order.
	Tests []string
	// OnlyTests is set if no code under test, library or helper is among them.
	OnlyTests bool
	// LoadedByPage are those of them that the page's own code loads, and so are not among its Files.
	LoadedByPage []string
	BrowserFlags []string
	// Timeout is the runner's own limit on a test, or zero.
	Timeout time.Duration
	// Serial has its files run one at a time.
	Serial bool
	// Alias is the name by which the runner's own command line picks it.
	Alias string
	// ForNode is set if the runner would not run it in a browser.
	ForNode bool
	// Member is the config that describes it, where one config lists others.
	Member string
}

// settings are one runner's own, as plain data.
type settings interface {
	suites(r *reading) []Suite
}

// Config is a config that has been evaluated.
type Config struct {
	path     string
	settings settings
	stamps   *stamp.Set
	// listens is set if the config started a server, which ended with the evaluation.
	listens bool
}

// Load reads the config at an absolute path. One that is a program is run by the user's Node,
// unless nothing that it used has changed since it last was.
func Load(ctx context.Context, path string) (*Config, error) {
	c := &Config{path: path, stamps: stamp.New(path)}
	if err := c.load(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Config) load(ctx context.Context) error {
	runner := runnerOf(c.path)
	if runner.name == "" {
		return errors.New("it is not named as the config of Karma, web-test-runner, jasmine-browser-runner or Vitest")
	}
	c.settings = runner.settings()
	data, err := c.plainSettings(ctx)
	if err != nil {
		return err
	}
	err = json.Unmarshal(data, c.settings)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("the setting %q cannot be this %s", wrong.Field, wrong.Value)
	}
	return err
}

func (c *Config) plainSettings(ctx context.Context) ([]byte, error) {
	if !NeedsTrust(c.path) {
		text, err := readText(c.path)
		return []byte(text), err
	}
	a, err := cachedEvaluation(ctx, c.path, c.stamps)
	if err != nil {
		return nil, err
	}
	c.listens = a.Trace.Listens
	return a.Settings, nil
}

// Inputs are the project's own files among those that Fresh checks. Suites may add to them.
func (c *Config) Inputs() []string {
	paths := slices.DeleteFunc(c.stamps.Paths(), func(path string) bool {
		_, inside := urlPath(Dir(c.path), path)
		return installed(path) || !inside && (!scriptFile.MatchString(path) || stamp.Kind(path) != "file")
	})
	slices.Sort(paths)
	return paths
}

// Fresh reports whether the config, and the files whose text is in its suites, are as they were read.
func (c *Config) Fresh() bool { return c.stamps.Fresh() }

// Suites matches the config against the files that there are now. glob gives the files that match
// an absolute doublestar pattern, which has forward slashes.
func (c *Config) Suites(glob func(pattern string) []string) ([]Suite, error) {
	r := &reading{config: c.path, dir: Dir(c.path), glob: glob, stamps: c.stamps}
	if c.listens {
		r.notice("the server that it starts does not run during the tests: start it yourself")
	}
	suites := c.settings.suites(r)
	if err := r.err(); err != nil {
		return nil, err
	}
	for _, suite := range suites {
		suite.Page.Notices = slices.Concat(r.notices, suite.Page.Notices)
	}
	return suites, nil
}

func installed(path string) bool {
	return strings.Contains(filepath.ToSlash(path)+"/", "/node_modules/")
}

const byteOrderMark = "\uFEFF"

func readText(path string) (string, error) {
	data, err := os.ReadFile(path)
	return strings.TrimPrefix(string(data), byteOrderMark), err
}
