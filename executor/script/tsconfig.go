package script

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// tsconfig is the part of one that decides where imports lead.
type tsconfig struct {
	Extends         any
	CompilerOptions struct {
		BaseURL string
		Paths   map[string][]string
	}
}

// readTsconfig gives an empty one for a file that is missing or broken, which is the bundler's to report.
func readTsconfig(file string) (config tsconfig) {
	text, _ := os.ReadFile(file)
	text, _ = hujson.Standardize([]byte(strings.TrimPrefix(string(text), "\ufeff") + "\n"))
	_ = json.Unmarshal(text, &config)
	return config
}

// targets returns where a bare import is looked for, from the tsconfig's folder.
func (c tsconfig) targets(specifier string) []string {
	var found []string
	base := c.CompilerOptions.BaseURL
	if base != "" {
		found = append(found, path.Join(base, specifier))
	}
	for pattern, targets := range c.CompilerOptions.Paths {
		prefix, suffix, isWild := strings.Cut(pattern, "*")
		rest, begins := strings.CutPrefix(specifier, prefix)
		if wild, ends := strings.CutSuffix(rest, suffix); begins && ends && (isWild || wild == "") {
			for _, target := range targets {
				found = append(found, path.Join(base, strings.Replace(target, "*", wild, 1)))
			}
		}
	}
	return found
}

// tsconfigs adds a tsconfig, which need not exist, and those of the project's own that it extends.
func tsconfigs(file string, found []string) []string {
	if file == "" || slices.Contains(found, file) {
		return found
	}
	found = append(found, file)
	config := readTsconfig(file)
	bases, isList := config.Extends.([]any)
	if !isList {
		bases = []any{config.Extends}
	}
	for _, base := range bases {
		if name, _ := base.(string); strings.HasPrefix(name, ".") {
			found = tsconfigs(filepath.Join(filepath.Dir(file), strings.TrimSuffix(name, ".json")+".json"), found)
		}
	}
	return found
}
