package foreign

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"footlight/discovery/project"
)

// webpackSettings are what evaluator/webpack.ts gives.
type webpackSettings struct {
	Mode, Context     string
	Externals, Target many[any]
	Node              any
	Resolve           struct {
		Alias, Fallback                                 map[string]any
		Extensions, Modules, MainFields, ConditionNames []string
		Symlinks, MainFiles                             any
	}
	Rules   []webpackRule
	Plugins []struct {
		Name    string
		Define  map[string]string
		Provide map[string]many[string]
	}
}

type webpackRule struct {
	Type string
	// Extensions are those that its test matches.
	Extensions []string
	ByQuery    bool
	Loaders    []struct {
		Name    string
		Options struct{ ConfigFile, Modules any }
		Babel   *babelSettings
	}
}

// inertWebpackPlugin matches the plug-ins that report, check or write, and leave the code's meaning alone.
var inertWebpackPlugin = regexp.MustCompile(`(?i)^(Banner|SourceMapDevTool|EvalSourceMapDevTool|Progress|NoEmitOnErrors|NoErrors|LoaderOptions|` +
	`HotModuleReplacement|NamedModules|HashedModuleIds|ModuleConcatenation|OccurrenceOrder|Dedupe|LimitChunkCount|WatchIgnore|ContextReplacement|` +
	`UglifyJs|Terser|ForkTsChecker|ESLint|Stylelint|Html|Clean|BundleAnalyzer|CaseSensitivePaths|CircularDependency|FriendlyErrors|` +
	`MiniCssExtract|TsconfigPaths)(Webpack)?Plugin$`)

var browserTarget = regexp.MustCompile(`^(web$|es\d|browserslist)`)

func (w *webpackSettings) apply(r *reading, b *project.Bundling) {
	r.ignore(map[string]any{
		"webpack's target": slices.ContainsFunc(w.Target, func(target any) bool { return !browserTarget.MatchString(asText(target)) }),
		"webpack's node":   w.Node, "webpack's resolve.symlinks": w.Resolve.Symlinks == false, "webpack's resolve.mainFiles": w.Resolve.MainFiles,
	})
	dir := resolve(r.dir, w.Context)
	put(&b.Define, "global", "globalThis")
	if mode := cmp.Or(w.Mode, "development"); mode != "none" {
		put(&b.Define, "process.env.NODE_ENV", toJSON(mode))
	}
	for _, aliases := range []map[string]any{w.Resolve.Fallback, w.Resolve.Alias} {
		for name, target := range aliases {
			switch target := target.(type) {
			case string:
				put(&b.Alias, name, target)
			case bool:
				put(&b.Alias, name, "")
			default:
				r.refuse("webpack's alias %q, which has several targets", name)
			}
		}
	}
	b.Extensions = withDefaults(w.Resolve.Extensions, ".js", ".json", ".wasm")
	b.Extensions = slices.DeleteFunc(b.Extensions, func(extension string) bool { return len(extension) < 2 || extension[0] != '.' })
	b.MainFields = withDefaults(w.Resolve.MainFields, "browser", "module", "main")
	b.Conditions = withDefaults(w.Resolve.ConditionNames)
	for _, folder := range w.Resolve.Modules {
		if folder != "node_modules" && folder != "..." {
			b.Modules = append(b.Modules, resolve(dir, folder))
		}
	}
	for _, external := range w.Externals {
		addExternal(r, b, external)
	}
	for _, rule := range w.Rules {
		rule.apply(r, b)
	}
	for _, plugin := range w.Plugins {
		switch plugin.Name {
		case "DefinePlugin", "EnvironmentPlugin":
			define(r, b, plugin.Define)
		case "ProvidePlugin":
			for name, source := range plugin.Provide {
				if len(source) == 0 || len(source) > 2 {
					r.refuse("ProvidePlugin's entry for %s", name)
					continue
				}
				put(&b.Provide, name, project.Export{Module: source[0], Name: strings.Join(source[1:], "")})
			}
		default:
			if !inertWebpackPlugin.MatchString(plugin.Name) {
				r.refuse("the webpack plug-in %s", plugin.Name)
			}
		}
	}
}

// withDefaults expands webpack's "...".
func withDefaults(list []string, defaults ...string) []string {
	if i := slices.Index(list, "..."); i >= 0 {
		return slices.Concat(list[:i], defaults, list[i+1:])
	}
	return slices.Clone(list)
}

var externalType = regexp.MustCompile(`^(var|window|self|global|this|root) `)

func addExternal(r *reading, b *project.Bundling, external any) {
	named, ok := external.(map[string]any)
	if name, isName := external.(string); isName {
		named = map[string]any{name: name}
	} else if _, _, isRegexp := asRegexp(external); isRegexp || isFunction(external) {
		r.refuse("webpack's externals as a function or a regular expression")
		return
	} else if !ok {
		return
	}
	for name, target := range named {
		if byType, ok := target.(map[string]any); ok {
			target = cmp.Or(byType["var"], byType["root"])
		}
		switch target := target.(type) {
		case string:
			put(&b.Externals, name, externalType.ReplaceAllString(target, ""))
		case bool:
			if target {
				put(&b.Externals, name, name)
			}
		case []any:
			put(&b.Externals, name, toJSON(target)+".reduce((owner, key) => owner[key], globalThis)")
		default:
			r.refuse("webpack's external %q, which names no global", name)
		}
	}
}

func (rule webpackRule) apply(r *reading, b *project.Bundling) {
	loader := map[string]string{"asset/source": "text", "asset/inline": "dataurl", "asset/resource": "file", "asset": "file", "json": "json"}[rule.Type]
	for _, use := range rule.Loaders {
		name := packageName(use.Name)
		switch strings.TrimSuffix(name, "-loader") {
		case "babel":
			use.Babel.apply(r, b)
		case "ts", "awesome-typescript":
			if file, ok := use.Options.ConfigFile.(string); ok {
				b.Tsconfig = resolve(r.dir, file)
			}
		case "esbuild", "source-map", "istanbul-instrumenter", "coverage-istanbul", "@jsdevtools/coverage-istanbul",
			"eslint", "tslint", "cache", "thread", "style", "mini-css-extract-plugin":
		case "css":
			if inUse(use.Options.Modules) {
				loader = "local-css"
			}
		case "raw", "text":
			loader = "text"
		case "url":
			loader = "dataurl"
		case "file":
			loader = "file"
		case "json":
			loader = "json"
		case "null":
			loader = "empty"
		default:
			r.refuse("the webpack loader %s", name)
		}
	}
	if loader == "" {
		return
	}
	// The bundler chooses a loader by extension alone.
	if rule.ByQuery || len(rule.Extensions) == 0 || slices.ContainsFunc(rule.Extensions, scriptFile.MatchString) {
		r.refuse("a webpack rule that loads files as %s, and does not choose them by extension", loader)
	}
	for _, extension := range rule.Extensions {
		put(&b.Loaders, extension, loader)
	}
}

var packageInPath = regexp.MustCompile(`^(?:.*/node_modules/)((?:@[^/]+/)?[^/]+)`)

// packageName returns the package that a loader or plug-in is given by: a name, or a path inside it.
func packageName(given string) string {
	given, _, _ = strings.Cut(filepath.ToSlash(given), "?")
	if match := packageInPath.FindStringSubmatch(given); match != nil {
		return match[1]
	}
	return given
}

var (
	globalName = regexp.MustCompile(`^[\pL_$][\pL\d_$]*(\.[\pL_$][\pL\d_$]*)*$`)
	quoted     = regexp.MustCompile(`^'([^'\\]*)'$`)
)

// define takes the replacements that the bundler can make: of a global's name, by another or by JSON.
func define(r *reading, b *project.Bundling, replacements map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(replacements)) {
		code := replacements[name]
		if match := quoted.FindStringSubmatch(code); match != nil {
			code = toJSON(match[1])
		}
		if !globalName.MatchString(name) || !globalName.MatchString(code) && !isJSON(code) {
			r.refuse("the replacement of `%s`, which is not of a name by a name or a constant", name)
		}
		put(&b.Define, name, code)
	}
}
