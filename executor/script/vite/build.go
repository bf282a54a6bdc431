// Package vite gives modules the meaning that they have under Vite. What Vite does by itself is done here, on esbuild.
// What its plug-ins do is left to the user's own Vite, in a Node process that only such projects start.
package vite

import (
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery/project"
)

// The namespaces of modules that are no files.
const (
	// Namespace begins each of them.
	Namespace = "footlight-vite"
	// virtualNamespace has the modules of plug-ins, by their ids.
	virtualNamespace = Namespace + "-virtual"
	// madeNamespace has the modules that are written here.
	madeNamespace = Namespace + "-made"
)

// Env is the expression that stands for import.meta.env. The first bundle to run makes it, unless the page has.
const Env = "globalThis.__footlightEnv"

// module is a script on its way from its source to esbuild.
type module struct {
	// Path is its file, or a plug-in's id for it. Query is empty or begins with a question mark.
	Path, Query string
	Code        string
	Loader      api.Loader
}

// Site is where a project's pages find files.
type Site interface {
	// Serve lets pages read a file, and returns its URL path.
	Serve(file string) string
	// Amend adds to a module's code, after the plug-ins have. It moves no line or column, since they may have left a source map.
	Amend(path, code string) string
}

// Build is one run of esbuild on a project's modules.
type Build struct {
	ctx      context.Context
	settings *project.Vite
	site     Site
	esbuild  api.PluginBuild
	aliases  []alias
	plugins  *client
	// usesPostCSS is set when even plain stylesheets need the user's Vite.
	usesPostCSS bool

	// importers has a module that imports each, by their ids. transformed has the ids that plug-ins had a part in.
	importers, transformed sync.Map
	// located has esbuild's answer for each request of locate.
	located sync.Map
	// inputs has, for a module's id, what else it was made from.
	mu           sync.Mutex
	inputs       map[string][]string
	common       []string
	unrepeatable atomic.Bool
}

// NewBuild returns a build, which the caller closes.
func (s *Servers) NewBuild(ctx context.Context, settings *project.Vite, site Site) *Build {
	b := &Build{ctx: ctx, settings: settings, site: site, aliases: compileAliases(settings.Aliases), inputs: map[string][]string{}}
	b.plugins = newClient(ctx, s, settings)
	b.usesPostCSS, b.common = findPostCSS(settings.Root)
	return b
}

// Close lets go of the user's Vite.
func (b *Build) Close() { b.plugins.close() }

// Plugin resolves and loads all that earlier plug-ins have left.
func (b *Build) Plugin() api.Plugin {
	return api.Plugin{Name: "vite", Setup: func(build api.PluginBuild) {
		b.esbuild = build
		options := build.InitialOptions
		options.Define["import.meta.env"] = Env
		// A value that is written into the code could not be stubbed.
		maps.DeleteFunc(options.Define, func(name, _ string) bool { return strings.HasPrefix(name, "import.meta.env.") })
		banner := Env + " ??= " + toJSON(b.settings.Env) + " ?? {};"
		options.Banner = map[string]string{"js": banner + options.Banner["js"]}
		// Vite's server runs every module that is imported, whatever its package says of side effects.
		options.IgnoreAnnotations, options.PreserveSymlinks = true, b.settings.PreserveSymlinks
		build.OnResolve(api.OnResolveOptions{Filter: b.resolveFilter()}, b.resolve)
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "file"}, b.load)
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: virtualNamespace}, b.load)
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: madeNamespace}, b.loadMade)
		build.OnEnd(func(*api.BuildResult) (api.OnEndResult, error) {
			problems, err := b.plugins.findCollectors()
			return api.OnEndResult{Errors: problems}, err
		})
	}}
}

// Inputs returns the files and folders that a module was made from. It is named as in esbuild's metafile, but a file by its absolute path.
func (b *Build) Inputs(name string) []string {
	var own []string
	if filepath.IsAbs(name) {
		file, _ := splitQuery(name)
		own = []string{file}
	} else {
		_, name, _ = strings.Cut(name, ":")
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return append(own, b.inputs[name]...)
}

// Common returns the inputs of all modules, and whether inputs alone decide what the build gives.
func (b *Build) Common() (inputs []string, repeatable bool) {
	return slices.Concat(b.common, b.plugins.common()), !b.unrepeatable.Load() && !b.plugins.unrepeatable.Load()
}

func (b *Build) depend(id string, paths ...string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.inputs[id] = append(b.inputs[id], paths...)
}

func splitQuery(id string) (path, query string) {
	if at := strings.IndexByte(id, '?'); at >= 0 {
		return id[:at], id[at:]
	}
	return id, ""
}

// asks reports whether a query has a flag, such as raw.
func asks(query, flag string) bool {
	return query != "" && slices.Contains(strings.Split(query[1:], "&"), flag)
}

var installedPath = regexp.MustCompile(`[\\/]node_modules[\\/]`)

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

func toJSON(value any) string {
	encoded, _ := json.Marshal(value) // only plain values are given
	return string(encoded)
}
