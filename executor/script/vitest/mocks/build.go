// Package mocks builds pages whose modules Vitest's vi.mock can replace.
//
// What is mocked is decided in the page, so test files that mock different things still share one build. Each import
// of a module that any of them mocks goes through a gate, which asks the page for the mock or the original. A gate
// cannot wait, since esbuild's modules that await hang in a cycle. So the page is given the import graph, and runs the
// factories that an import will need before it starts it. Vitest does the same, while the browser fetches the modules.
//
// As in Vitest, which bundles packages ahead, a CommonJS package is not mocked for other packages.
package mocks

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery/project"
)

// Pages is what one build is for.
type Pages struct {
	// Files has each page's setup files and test file. To require one of them gives a promise.
	Files [][]string
	// Root has the __mocks__ folder for packages.
	Root string
	// Major is Vitest's version.
	Major int
}

// Uses reports whether a file calls one of Vitest's functions for modules.
func Uses(path string) bool {
	return len(readScript(path).calls()) > 0
}

func readScript(path string) script {
	loaders := map[string]api.Loader{
		".js": api.LoaderJSX, ".jsx": api.LoaderJSX, ".mjs": api.LoaderJS, ".ts": api.LoaderTS, ".mts": api.LoaderTS, ".tsx": api.LoaderTSX,
	}
	loader, ok := loaders[strings.ToLower(filepath.Ext(path))]
	if !ok || isInstalled(path) {
		return script{}
	}
	source, _ := os.ReadFile(path) // the build reports a file that cannot be read
	return script{path, string(source), loader}
}

func isInstalled(path string) bool {
	return strings.Contains(filepath.ToSlash(path), "/node_modules/")
}

// Watch returns a plug-in for a build without mocks. It calls found, from any goroutine, if a module needs Build after all.
func Watch(found func()) api.Plugin {
	return api.Plugin{Name: "mocks", Setup: func(build api.PluginBuild) {
		build.OnLoad(api.OnLoadOptions{Filter: `(?i)\.m?[jt]sx?$`, Namespace: "file"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			if Uses(args.Path) {
				found()
			}
			return api.OnLoadResult{}, nil
		})
	}}
}

// linker is what is known of a build's modules. It only grows, and the build is run again if it learnt something too late.
type linker struct {
	Pages
	build api.PluginBuild
	// entries is the namespace of the entry points.
	entries string

	mu       sync.Mutex
	resolved map[request]*module
	modules  map[string]*module
	virtual  map[string]virtual
	nodes    map[string]*node
	absent   map[string]bool
	// computes is set by an import of a computed path, which may lead to any module.
	computes bool
	// settles is set by vi.dynamicImportSettled, which cannot see a chunk that is on its way.
	settles bool
	// inPackages is set once an installed ES module is mocked, and passedPackages if imports were not followed before.
	inPackages, passedPackages bool
	stale                      bool
}

// Build runs the build that options describe, with mocks. It also returns the files that it looked for in vain.
func Build(options api.BuildOptions, pages Pages, run func(api.BuildOptions) api.BuildResult) (result api.BuildResult, absent []string) {
	l := &linker{
		Pages: pages, resolved: map[request]*module{}, modules: map[string]*module{}, virtual: map[string]virtual{},
		nodes: map[string]*node{}, absent: map[string]bool{},
	}
	l.entries, _, _ = strings.Cut(options.EntryPointsAdvanced[0].InputPath, ":")
	options.Supported["top-level-await"] = options.Format == api.FormatESModule
	plugins := []api.Plugin{{Name: "mocks", Setup: l.setUp}}
	for _, plugin := range options.Plugins {
		plugins = append(plugins, l.around(plugin))
	}
	plugins = append(plugins, l.around(api.Plugin{Name: "mocks-files", Setup: loadFiles}))
	options.Plugins = plugins
	for {
		l.stale = false
		result = run(options)
		if l.settles && options.Splitting {
			options.Splitting, l.stale = false, true
		}
		if l.markAwaiting(); l.stale || len(result.Errors) > 0 && l.omitReplaced() {
			continue
		}
		for _, message := range result.Errors {
			if at := message.Location; at != nil && message.PluginName == "" {
				path := project.Abs(actual(options.AbsWorkingDir), filepath.FromSlash(at.File))
				traceBack(at, path, l.node(idOf("file", path)).rewritten)
			}
		}
		graph := []byte(literal(l.gatesByModule()))
		for i, file := range result.OutputFiles {
			if filepath.Ext(file.Path) == ".js" {
				result.OutputFiles[i].Contents = bytes.Replace(file.Contents, []byte(literal(graphPlaceholder)), graph, 1)
			}
		}
		return result, slices.Collect(maps.Keys(l.absent))
	}
}

func (l *linker) setUp(build api.PluginBuild) {
	l.build = build
	// Most mocks are in the pages' own files, and knowing them ahead saves a second build.
	build.OnStart(func() (api.OnStartResult, error) {
		for _, path := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(l.Files...)))) {
			path = actual(path)
			for _, call := range readScript(path).calls() {
				if call.Path.End > 0 {
					l.declare(originOf("file", path, filepath.Dir(path)), call)
				}
			}
		}
		return api.OnStartResult{}, nil
	})
	build.OnResolve(api.OnResolveOptions{Filter: "."}, l.onResolve)
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: namespace}, l.onLoad)
}

// actual spells a path as esbuild does.
func actual(path string) string {
	if followed, err := filepath.EvalSymlinks(path); err == nil {
		return followed
	}
	return path
}

// loadFiles loads what no other plug-in has, if it may have to be rewritten.
func loadFiles(build api.PluginBuild) {
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "file"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		s := readScript(args.Path)
		if !mayMock.MatchString(s.source) && !mayCompute.MatchString(s.source) {
			return api.OnLoadResult{}, nil
		}
		return api.OnLoadResult{Contents: &s.source, Loader: s.loader}, nil
	})
}

// inner marks the data of a resolution that a plug-in asked for, which is no import.
type inner struct{ data any }

// around has a plug-in work as it does without mocks, and hoists what it loads.
func (l *linker) around(plugin api.Plugin) api.Plugin {
	return api.Plugin{Name: plugin.Name, Setup: func(build api.PluginBuild) {
		seen := build
		seen.Resolve = func(path string, options api.ResolveOptions) api.ResolveResult {
			options.PluginData = inner{options.PluginData}
			return build.Resolve(path, options)
		}
		seen.OnResolve = func(options api.OnResolveOptions, resolve func(api.OnResolveArgs) (api.OnResolveResult, error)) {
			build.OnResolve(options, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
				if marked, ok := args.PluginData.(inner); ok {
					args.PluginData = marked.data
				}
				return resolve(args)
			})
		}
		seen.OnLoad = func(options api.OnLoadOptions, load func(api.OnLoadArgs) (api.OnLoadResult, error)) {
			build.OnLoad(options, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
				loaded, err := load(args)
				if err == nil && loaded.Contents != nil && args.Namespace == "file" && !isInstalled(args.Path) {
					l.rewrite(args.Path, &loaded)
				}
				return loaded, err
			})
		}
		plugin.Setup(seen)
	}}
}

func (l *linker) rewrite(path string, loaded *api.OnLoadResult) {
	s := script{path, *loaded.Contents, loaded.Loader}
	calls := s.calls()
	if len(calls) == 0 && (!s.isCode() || !mayCompute.MatchString(s.source) || len(s.linkage().Computed) == 0) {
		return
	}
	from := originOf("file", path, filepath.Dir(path))
	code, problems := l.hoist(s, from)
	loaded.Contents, loaded.Errors = &code, append(loaded.Errors, problems...)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.node(from.id).awaits = new(strings.Contains(code, pageLinker+".importDeferred("))
	l.node(from.id).rewritten = code
	for _, call := range calls {
		l.settles = l.settles || call.Method == "dynamicImportSettled"
	}
}
