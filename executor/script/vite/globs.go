package vite

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery"
	"footlight/discovery/script/jstests"
)

// globCall is a call of import.meta.glob, or an import of a template, in the file From of the folder Dir.
type globCall struct {
	From, Dir         string
	Patterns          []string
	Template          bool
	Eager, Exhaustive bool
	Import, Base, As  string
	Query             any
}

// expandPatterns has each import of a pattern call a module that is imported at the end. No line or column moves.
func (b *Build) expandPatterns(m *module, dir string) []api.Message {
	var code, imports strings.Builder
	done := 0
	for i, found := range jstests.PatternImports(m.Path, m.Code) {
		call := globCall{From: m.Path, Dir: dir, Patterns: []string{found.Template}, Template: found.Template != ""}
		name := fmt.Sprintf("$g$%d", i)
		replacement, specifier := name, ""
		switch {
		case found.Arguments != "":
			if err := call.read(found); err != nil {
				line := strings.Count(m.Code[:found.Start], "\n") + 1
				return (&failure{Message: "import.meta.glob: " + err.Error(), File: m.Path, Line: line}).messages()
			}
			replacement, specifier = name+"()", call.specifier()
		case found.Asset != "":
			specifier = b.movedAsset(found.Asset, dir)
		case b.isFilePattern(found.Template) && !installedPath.MatchString(m.Path):
			specifier = call.specifier()
		}
		if specifier == "" {
			continue
		}
		code.WriteString(m.Code[done:found.Start] + replacement)
		for at, unit := range utf16.Encode([]rune(m.Code[found.Start:found.End])) {
			if unit == '\n' {
				code.WriteByte('\n')
			} else if at >= len(replacement) {
				code.WriteByte(' ')
			}
		}
		done = found.End
		fmt.Fprintf(&imports, "\n;import %s from %s", name, toJSON(specifier))
	}
	if done > 0 {
		m.Code = code.String() + m.Code[done:] + imports.String()
	}
	return nil
}

func (c *globCall) specifier() string { return madeNamespace + ":" + globKind + toJSON(c) }

// isFilePattern reports whether a template names files of one extension, from a known folder.
func (b *Build) isFilePattern(template string) bool {
	extension, target := path.Ext(strings.Split(template, "?")[0]), b.unalias(template)
	return extension != "" && !strings.Contains(extension, "*") && (strings.HasPrefix(target, ".") || target != template && filepath.IsAbs(target))
}

func (c *globCall) read(found jstests.PatternImport) error {
	var patterns json.RawMessage
	c.Patterns = []string{""}
	err := json.Unmarshal([]byte(found.Arguments), &[]any{&patterns, c})
	if err != nil || json.Unmarshal(patterns, &c.Patterns[0]) != nil && json.Unmarshal(patterns, &c.Patterns) != nil {
		return errors.New("its arguments must be literals: a pattern or a list of them, and options")
	}
	return nil
}

func (c *globCall) query() string {
	var parts []string
	switch query := c.Query.(type) {
	case string:
		parts = append(parts, strings.TrimPrefix(query, "?"))
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(query)) {
			parts = append(parts, strings.TrimSuffix(url.QueryEscape(key)+"="+url.QueryEscape(fmt.Sprint(query[key])), "="))
		}
	}
	if c.As != "" {
		parts = append(parts, c.As)
	}
	return strings.TrimSuffix("?"+strings.Join(parts, "&"), "?")
}

const templateModule = `export default (name) => modules()[name]?.() ?? Promise.reject(new Error("Unknown variable dynamic import: " + name))`

// globModule writes the module whose default export stands for a call.
func (b *Build) globModule(name, encoded string) (string, error) {
	var call globCall
	if err := json.Unmarshal([]byte(encoded), &call); err != nil {
		return "", err
	}
	query := call.query()
	if call.Template {
		call.Patterns[0], query = splitQuery(call.Patterns[0])
	}
	if call.As == "raw" || call.As == "url" {
		call.Import = "default"
	}
	files, err := b.match(name, &call)
	var imports, members strings.Builder
	for i, file := range files {
		key, specifier, member := b.keyOf(&call, file), toJSON(specifierOf(file)+query), ""
		if call.Template {
			key += query
		}
		if call.Import != "" && call.Import != "*" {
			member = "[" + toJSON(call.Import) + "]"
		}
		if call.Eager {
			fmt.Fprintf(&imports, "import * as m%d from %s\n", i, specifier)
			fmt.Fprintf(&members, "%s: m%d%s,\n", toJSON(key), i, member)
		} else {
			fmt.Fprintf(&members, "%s: () => import(%s).then((m) => m%s),\n", toJSON(key), specifier, member)
		}
	}
	export := "export default modules"
	if call.Template {
		export = templateModule
	}
	return fmt.Sprintf("%sfunction modules() { return {%s} }\n%s", &imports, &members, export), err
}

// baseOf is the folder from which a call's relative patterns and keys start.
func (b *Build) baseOf(call *globCall) string {
	if strings.HasPrefix(call.Base, "/") {
		return filepath.Join(b.settings.Root, call.Base)
	}
	return filepath.Join(call.Dir, call.Base)
}

// anchor splits a pattern into the folder where it starts, and the rest.
func (b *Build) anchor(call *globCall, pattern string) (dir, rest string, err error) {
	target := filepath.ToSlash(b.unalias(pattern))
	fixed, rest := doublestar.SplitPattern(target)
	switch {
	case target != pattern && filepath.IsAbs(target) && !isFolder(filepath.Join(b.settings.Root, fixed)):
		return filepath.Clean(fixed), rest, nil
	case strings.HasPrefix(target, "/") || strings.HasPrefix(target, "**"):
		return filepath.Join(b.settings.Root, fixed), rest, nil
	case strings.HasPrefix(target, "."):
		return filepath.Join(b.baseOf(call), fixed), rest, nil
	}
	return "", "", fmt.Errorf("the glob %q must start with / or ./ or an alias", pattern)
}

func (b *Build) match(name string, call *globCall) ([]string, error) {
	var files []string
	var exclusions []func(file string) bool
	for _, pattern := range call.Patterns {
		pattern, negated := strings.CutPrefix(pattern, "!")
		top, rest, err := b.anchor(call, pattern)
		if err != nil {
			return nil, err
		}
		if strings.Contains(rest, "(") {
			return nil, fmt.Errorf("the glob %q has a group in parentheses, which Footlight does not read: write {a,b} for alternatives", pattern)
		}
		matches := func(file string) bool {
			return (discovery.Within(top, file) || strings.HasPrefix(pattern, "**")) && doublestar.MatchUnvalidated(rest, discovery.Rel(top, file))
		}
		if negated {
			exclusions = append(exclusions, matches)
			continue
		}
		hides := func(entry string) bool {
			return !call.Exhaustive && (entry == "node_modules" || entry[0] == '.' && !strings.Contains("/"+rest, "/."))
		}
		b.depend(name, top)
		start := top + string(filepath.Separator) // so that a link to a folder is followed
		_ = filepath.WalkDir(start, func(file string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || file == start: // a folder that is missing has no matches
			case entry.IsDir() && (hides(entry.Name()) || !strings.Contains(rest, "**") && strings.Count(discovery.Rel(top, file), "/") >= strings.Count(rest, "/")):
				return fs.SkipDir
			case entry.IsDir():
				b.depend(name, file)
			case !hides(entry.Name()) && file != call.From && matches(file):
				files = append(files, file)
			}
			return nil
		})
	}
	for _, excludes := range exclusions {
		files = slices.DeleteFunc(files, excludes)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// keyOf names a file as the call does.
func (b *Build) keyOf(call *globCall, file string) string {
	if call.Template {
		top, _, _ := b.anchor(call, call.Patterns[0]) // it has been matched
		spelled, _ := doublestar.SplitPattern(call.Patterns[0])
		return spelled + "/" + discovery.Rel(top, file)
	}
	isRooted := func(pattern string) bool {
		return !strings.HasPrefix(strings.TrimPrefix(pattern, "!"), ".") && !strings.HasPrefix(pattern, "!")
	}
	from, prefix := b.baseOf(call), "./"
	if call.Base == "" && slices.ContainsFunc(call.Patterns, isRooted) {
		from, prefix = b.settings.Root, "/"
	}
	if key := discovery.Rel(from, file); !strings.HasPrefix(key, "../") {
		return prefix + key
	}
	return discovery.Rel(from, file)
}
