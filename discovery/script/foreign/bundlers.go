package foreign

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"footlight/discovery/project"
)

// esbuildSettings are the options of karma-esbuild, and of web-test-runner's esbuild plug-in.
type esbuildSettings struct {
	Alias, Define, Loader, Loaders                                        map[string]string
	Inject, Conditions, MainFields, ResolveExtensions, NodePaths, Plugins []string
	Tsconfig, JSX, JSXFactory, JSXFragment, JSXImportSource               string

	External, Banner, Footer, TsconfigRaw, Drop, DropLabels, MangleProps, Platform any
}

func (e *esbuildSettings) apply(r *reading, b *project.Bundling) {
	for _, name := range e.Plugins {
		r.refuse("the esbuild plug-in %q", name)
	}
	r.ignore(map[string]any{
		"esbuild's external": e.External, "esbuild's banner": e.Banner, "esbuild's footer": e.Footer, "esbuild's tsconfigRaw": e.TsconfigRaw,
		"esbuild's drop": e.Drop, "esbuild's dropLabels": e.DropLabels, "esbuild's mangleProps": e.MangleProps,
		"esbuild's platform": e.Platform != nil && e.Platform != "browser",
	})
	put(&b.Define, "process.env.NODE_ENV", `"development"`)
	define(r, b, e.Define)
	for name, target := range e.Alias {
		put(&b.Alias, name, relativeTo(r.dir, target))
	}
	for _, loaders := range []map[string]string{e.Loader, e.Loaders} {
		for extension, loader := range loaders {
			put(&b.Loaders, extension, strings.Replace(loader, "copy", "file", 1))
		}
	}
	b.Inject, b.Modules = resolveAll(r.dir, e.Inject), resolveAll(r.dir, e.NodePaths)
	b.Conditions, b.MainFields, b.Extensions = e.Conditions, e.MainFields, e.ResolveExtensions
	b.JSX, b.JSXFactory, b.JSXFragment, b.JSXImportSource = e.JSX, e.JSXFactory, e.JSXFragment, e.JSXImportSource
	if e.Tsconfig != "" {
		b.Tsconfig = resolve(r.dir, e.Tsconfig)
	}
}

// relativeTo resolves a relative import, and leaves a package's name.
func relativeTo(dir, target string) string {
	if strings.HasPrefix(target, ".") {
		return resolve(dir, target)
	}
	return target
}

func resolveAll(dir string, paths []string) (resolved []string) {
	for _, path := range paths {
		resolved = append(resolved, resolve(dir, path))
	}
	return resolved
}

type browserifySettings struct {
	Extensions, Paths  many[string]
	Configure, Require any
	Steps              []struct {
		Name  string
		Babel *babelSettings
	}
}

func (s *browserifySettings) apply(r *reading, b *project.Bundling) {
	if s.Configure != nil {
		r.refuse("browserify's configure function")
	}
	r.ignore(map[string]any{"browserify.require": s.Require})
	put(&b.Define, "global", "globalThis")
	b.MainFields, b.Modules = []string{"browser", "main"}, resolveAll(r.dir, s.Paths)
	if len(s.Extensions) > 0 {
		b.Extensions = append([]string{".js", ".json"}, s.Extensions...)
	}
	for _, step := range s.Steps {
		switch step.Name {
		case "babelify":
			step.Babel.apply(r, b)
		case "tsify", "browserify-istanbul":
		default:
			r.refuse("browserify's %s", step.Name)
		}
	}
}

// A rollupPlugin is what evaluator/rollup.ts gives for a plug-in of Rollup or of web-test-runner.
type rollupPlugin struct {
	Name string
	// Options is nil if the call that made the plug-in was not seen.
	Options json.RawMessage
	Babel   *babelSettings
	Esbuild *esbuildSettings
}

func (p rollupPlugin) apply(r *reading, b *project.Bundling) {
	understood := true
	switch p.Name {
	case "commonjs", "json", "istanbul", "sourcemaps", "terser", "rpt2":
	case "node-resolve":
		var options nodeResolve
		understood = json.Unmarshal(p.Options, &options) == nil
		options.apply(b)
	case "typescript":
		var options struct{ Tsconfig string }
		if json.Unmarshal(p.Options, &options) == nil && options.Tsconfig != "" {
			b.Tsconfig = resolve(r.dir, options.Tsconfig)
		}
	case "babel":
		if understood = p.Babel != nil; understood {
			p.Babel.apply(r, b)
		}
	case "esbuild":
		if understood = p.Esbuild != nil; understood {
			p.Esbuild.apply(r, b)
		}
	case "alias":
		understood = rollupAliases(p.Options, b)
	case "replace":
		understood = rollupReplacements(r, p.Options, b)
	default:
		understood = false
	}
	if !understood {
		r.refuse("the plug-in %q", p.Name)
	}
}

// nodeResolve are the options of @rollup/plugin-node-resolve.
type nodeResolve struct {
	Browser                                  bool
	ExportConditions, MainFields, Extensions []string
}

func (n nodeResolve) apply(b *project.Bundling) {
	b.Conditions, b.MainFields, b.Extensions = n.ExportConditions, n.MainFields, n.Extensions
	if n.MainFields == nil {
		b.MainFields = []string{"module", "main"}
	}
	if n.Browser {
		b.MainFields = append([]string{"browser"}, b.MainFields...)
	}
}

// rollupAliases reports whether each alias is of a name, and not of a regular expression.
func rollupAliases(options json.RawMessage, b *project.Bundling) bool {
	var listed struct {
		Entries []struct{ Find, Replacement string }
	}
	if json.Unmarshal(options, &listed) == nil {
		for _, entry := range listed.Entries {
			put(&b.Alias, entry.Find, entry.Replacement)
		}
		return listed.Entries != nil
	}
	var named struct{ Entries map[string]string }
	err := json.Unmarshal(options, &named)
	for name, target := range named.Entries {
		put(&b.Alias, name, target)
	}
	return err == nil
}

func rollupReplacements(r *reading, options json.RawMessage, b *project.Bundling) bool {
	var values map[string]any
	if json.Unmarshal(options, &values) != nil || values["delimiters"] != nil {
		return false
	}
	if nested, ok := values["values"].(map[string]any); ok {
		values = nested
	}
	maps.DeleteFunc(values, func(key string, _ any) bool {
		return slices.Contains([]string{"preventAssignment", "objectGuards", "include", "exclude", "sourceMap", "sourcemap"}, key)
	})
	replacements := map[string]string{}
	for name, value := range values {
		if isFunction(value) {
			return false
		}
		replacements[name] = asText(value)
	}
	define(r, b, replacements)
	return true
}
