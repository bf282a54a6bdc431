package project

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func read(text string) *Config {
	return ReadConfig(filepath.FromSlash("/shop/footlight.json"), func(string) ([]byte, error) { return []byte(text), nil })
}

func TestConfigAsPeopleSaveIt(t *testing.T) {
	const clean = `{
		// for the shop
		"name": "café", "root": "web", "packages": ["./..."], "tags": ["a", "b",],
		"buildFlags": ["-trimpath"], "args": ["-test.short"], /* both */ "env": {"A": "1"},
		"timeout": "1m30s", "outputs": ["build"],
	} // the end`
	want := []*Settings{{
		Name: "café", Root: filepath.FromSlash("/shop/web"), Packages: []string{"./..."}, Tags: []string{"a", "b"},
		BuildFlags: []string{"-trimpath"}, Args: []string{"-test.short"}, Env: map[string]string{"A": "1"},
		Timeout: 90 * time.Second, Outputs: []string{"build"}, Languages: []Language{Go},
	}}
	for _, text := range []string{clean, "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n")} {
		config := read(text)
		if diff := cmp.Diff(want, config.Projects); diff != "" {
			t.Errorf("%q: %v\n%s", text, config.Err, diff)
		}
	}
}

func TestConfigFaults(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"tag\": []}":                               `line 2: unknown key "tag": did you mean "tags"?`,
		"\uFEFF{\r\n\r\n\"BUILDFLAGS\": []}":            `line 3: unknown key "BUILDFLAGS": did you mean "buildFlags"?`,
		"{\"projects\": [\n{\"output\": []}]}":          `line 2: unknown key "output": did you mean "outputs"?`,
		"{\"projects\": [],\n\"tags\": []}":             `line 2: "tags" cannot stand beside "projects"`,
		`{"projects": [{"name": "a"}, {"name": "a"}]}`:  `line 1: two projects are named "a"`,
		`{"projects": ["a"]}`:                           `line 1: each project must be an object`,
		"{\"args\": [],\n\"args\": []}":                 `line 2: "args" is given twice`,
		`{"tags": "a"}`:                                 `line 1: "tags" must be a list of strings`,
		`{"tags": ["a,b"]}`:                             `line 1: "tags" must be a list with one build tag in each string, not "a,b"`,
		"{\"env\": {\n\"PORT\": 80}}":                   `line 2: "PORT" must be a string`,
		`{"timeout": "30"}`:                             `line 1: "timeout" must be a duration such as "30s" or "2m", not "30"`,
		`{"timeout": "-1s"}`:                            `line 1: "timeout" must be a duration`,
		`{"root": "../other"}`:                          `line 1: "root" must be the config's folder or one below it`,
		`{"outputs": ["a/[b"]}`:                         `line 1: "outputs" must be a list of files, folders or globs`,
		`{"bundle": {"aliases": {}}}`:                   `line 1: unknown key "aliases": did you mean "alias"?`,
		`{"bundle": "no"}`:                              `line 1: "bundle" must be true, false or an object`,
		`{"framework": "jest"}`:                         `line 1: "framework" must be one of mocha, jasmine, qunit, vitest, not "jest"`,
		`{"frameworkOptions": []}`:                      `line 1: "frameworkOptions" must be an object`,
		`{"serve": {"assets": "public"}}`:               `line 1: "serve" must be given with URL paths`,
		`{"proxies": {"/api": "localhost:80"}}`:         `line 1: "/api" must be a URL path, or an http or https address`,
		`{"build": []}`:                                 `line 1: "build" must be a command line`,
		`{"testers": [{}]}`:                             `line 1: each tester needs a "command"`,
		`{"testers": [{"command": "python3 plug.py"}]}`: `line 1: "command" must be a list of strings`,
		`{"testers": [{"comand": ["plug"]}]}`:           `line 1: unknown key "comand": did you mean "command"?`,
		`{"isolate": 0}`:                                `line 1: "isolate" must be true or false`,
		"{\n\"name\": \"a\"\n\"root\": \"b\"}":          `line 3: invalid character '"'`,
		`[]`:                                            `line 1: the config must be an object`,
		`{"args": ` + strings.Repeat("[", 100_000):      `line 1: the config is larger than 64 KiB`,
		"{\n\"args\": [\n":                              `line 2: parsing value: unexpected EOF`,
	} {
		if config := read(text); config.Err == nil || !strings.HasPrefix(config.Err.Error(), want) || config.Projects != nil {
			t.Errorf("%.60q: got %v, want %s", text, config.Err, want)
		}
	}
}

func TestSchemaAndManualHaveTheDecodersKeys(t *testing.T) {
	type object struct {
		Properties map[string]struct {
			Examples   []json.RawMessage
			Properties map[string]json.RawMessage
		}
	}
	var schema struct {
		object
		Definitions struct{ Project object }
	}
	text, err := os.ReadFile("../../footlight.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &schema); err != nil {
		t.Fatal(err)
	}
	manual, err := os.ReadFile("../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}

	keys := slices.Sorted(maps.Keys(decoder{}.projectKeys("", &Settings{})))
	if diff := cmp.Diff(keys, slices.Sorted(maps.Keys(schema.Definitions.Project.Properties))); diff != "" {
		t.Errorf("a project's keys:\n%s", diff)
	}
	keys = slices.Sorted(slices.Values(append(keys, "$schema", "projects")))
	if diff := cmp.Diff(keys, slices.Sorted(maps.Keys(schema.Properties))); diff != "" {
		t.Errorf("the top level's keys:\n%s", diff)
	}
	options := slices.Sorted(maps.Keys(decoder{}.bundlingKeys(&Bundling{})))
	if diff := cmp.Diff(options, slices.Sorted(maps.Keys(schema.Definitions.Project.Properties["bundle"].Properties))); diff != "" {
		t.Errorf("the options of bundle:\n%s", diff)
	}
	for _, key := range slices.Concat(keys, options) {
		if !strings.Contains(string(manual), "| `"+key+"` |") {
			t.Errorf("the manual has no row for %s", key)
		}
	}
	for key, property := range schema.Definitions.Project.Properties {
		if len(property.Examples) == 0 {
			t.Errorf("%s has no example", key)
		}
		for _, example := range property.Examples {
			if config := read(fmt.Sprintf(`{"$schema": "s", "projects": [{%q: %s}]}`, key, example)); config.Err != nil {
				t.Errorf("the example of %s: %v", key, config.Err)
			}
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add(`{"projects": [{"name": "a", "env": {"A": "1"}, "tags": ["b"],}]} // c`)
	f.Add(`{"timeout": "1s", "outputs": ["**/*.wasm"], "root": null}`)
	f.Add(`{"build": ["make"], "bundle": {"alias": {"a": "b"}}, "frameworkOptions": {"ui": "tdd",}, "isolate": false}`)
	f.Fuzz(func(t *testing.T, text string) {
		if config := read(text); config.Err != nil && (config.Err.Line < 1 || config.Projects != nil) {
			t.Errorf("a fault must have a line and no projects: %+v", config)
		}
	})
}
