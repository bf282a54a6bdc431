package vite

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

var scriptPath = regexp.MustCompile(`(?i)\.([cm]?[jt]s|[jt]sx)$`)

// load is the one way of a module into the build: the user's plug-ins, or else Vite's own rules, and then the site's additions.
func (b *Build) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	m := &module{Path: args.Path, Loader: api.LoaderJS}
	m.Query, _, _ = strings.Cut(args.Suffix, "#")
	dir := b.settings.Root
	if args.Namespace == "file" {
		source, err := os.ReadFile(m.Path)
		if err != nil {
			return api.OnLoadResult{}, nil //nolint:nilerr // esbuild says why, or has its own idea of the path
		}
		m.Code, dir = string(source), filepath.Dir(m.Path)
	}
	source := m.Code
	transformed, failures, err := b.transform(m, args.Namespace == virtualNamespace)
	if err == nil && failures == nil && !transformed {
		failures, err = b.interpret(m)
	}
	if err != nil || failures != nil {
		return api.OnLoadResult{Errors: failures}, err
	}
	if m.Loader == api.LoaderJSON || m.Loader == api.LoaderDefault {
		return api.OnLoadResult{Contents: &m.Code, Loader: m.Loader}, nil
	}
	// The patterns of a stylesheet or a text are no code.
	if transformed || m.Code == source {
		if failures := b.rewrite(m, dir); failures != nil {
			return api.OnLoadResult{Errors: failures}, nil
		}
	}
	if args.PluginData == (redirected{}) && m.Loader != api.LoaderJS && (m.Loader != api.LoaderJSX || !installedPath.MatchString(m.Path)) {
		failures = b.compile(m)
	}
	return api.OnLoadResult{Contents: &m.Code, Loader: m.Loader, ResolveDir: dir, Errors: failures}, nil
}

// rewrite keeps a source map's comment at the end, which is the only place where it counts.
func (b *Build) rewrite(m *module, dir string) []api.Message {
	comment := ""
	if at := strings.LastIndex(m.Code, "\n//# sourceMappingURL="); at >= 0 && !strings.Contains(strings.TrimSpace(m.Code[at:]), "\n") {
		m.Code, comment = m.Code[:at], m.Code[at:]
	}
	failures := b.expandPatterns(m, dir)
	m.Code = b.site.Amend(m.Path, m.Code) + comment
	return failures
}

// interpret makes a script of a file by Vite's own rules.
func (b *Build) interpret(m *module) ([]api.Message, error) {
	extension := extensionOf(m.Path)
	switch {
	case asks(m.Query, "raw"):
		m.Code = exporting(m.Code)
	case m.isWorker():
		m.Code = workerModule(b.site.Serve(m.Path), m.Query)
	case extension == ".wasm" && asks(m.Query, "init"):
		m.Code = fmt.Sprintf(wasmModule, toJSON(b.site.Serve(m.Path)))
	case asks(m.Query, "url") || assetPath.MatchString(m.Path):
		m.Code = exporting(b.assetURL(m.Path, m.Query, m.Code))
	case extension == ".css":
		return b.stylesheet(m), nil
	case scriptPath.MatchString(m.Path):
		m.Loader = b.esbuild.InitialOptions.Loader[extension]
	case extension == ".json":
		m.Loader = api.LoaderJSON
	case extension == ".wasm":
		m.Code = exporting(b.site.Serve(m.Path))
	default:
		m.Loader = api.LoaderDefault
	}
	return nil, nil
}

func exporting(text string) string { return "export default " + toJSON(text) }

// compile applies a file's tsconfig, which esbuild does only for the files that it has found by itself.
func (b *Build) compile(m *module) []api.Message {
	outer := b.esbuild.InitialOptions
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{m.Path}, AbsWorkingDir: outer.AbsWorkingDir, Outdir: filepath.Dir(m.Path), AllowOverwrite: true,
		Sourcemap: api.SourceMapInline, SourcesContent: outer.SourcesContent, Charset: outer.Charset, LogLevel: api.LogLevelSilent,
		Platform: api.PlatformNeutral, Format: api.FormatDefault, Supported: map[string]bool{"decorators": false}, Tsconfig: outer.Tsconfig, PreserveSymlinks: true,
		JSX: outer.JSX, JSXDev: outer.JSXDev, JSXFactory: outer.JSXFactory, JSXFragment: outer.JSXFragment, JSXImportSource: outer.JSXImportSource,
		Plugins: []api.Plugin{{Name: "code", Setup: func(build api.PluginBuild) {
			build.OnLoad(api.OnLoadOptions{Filter: "."}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
				return api.OnLoadResult{Contents: &m.Code, Loader: m.Loader}, nil
			})
		}}},
	})
	if len(result.Errors) > 0 {
		return result.Errors
	}
	m.Code, m.Loader = string(result.OutputFiles[0].Contents), api.LoaderJS
	return nil
}

var outsideFiles = regexp.MustCompile(fileURL + `([^"'\\)?#]+)`)

func (m *module) isWorker() bool { return asks(m.Query, "worker") || asks(m.Query, "sharedworker") }

// needsVite reports whether only the user's Vite knows what a file means: Sass, a component, or an asset by the config's word.
func (b *Build) needsVite(m *module) bool {
	switch extension := extensionOf(m.Path); {
	case asks(m.Query, "raw") || asks(m.Query, "url") || m.isWorker():
		return false
	case extension == ".css":
		return b.usesPostCSS || slices.Contains(b.settings.Plugins, "vite:css")
	default:
		return extension != "" && extension != ".json" && extension != ".wasm" && !scriptPath.MatchString(m.Path) && !assetPath.MatchString(m.Path)
	}
}

// transform has the user's Vite load a module, if it needs that, and reports whether that made a difference.
func (b *Build) transform(m *module, virtual bool) (bool, []api.Message, error) {
	name := m.Path + m.Query
	id := strings.ReplaceAll(filepath.ToSlash(name), nullByte, "\x00")
	needed := virtual || b.needsVite(m)
	if !needed {
		if len(b.settings.Plugins) == 0 || m.isWorker() {
			return false, nil, nil
		}
		mayBeAsset := slices.Contains(b.settings.Plugins, "vite:asset")
		if hooks, err := b.plugins.hooks(); err != nil || !mayBeAsset && !hooks.Load.take(id) {
			return false, nil, err
		}
	}
	asked := question{ID: id, Needed: needed, source: m.Code}
	if importer, ok := b.importers.Load(strings.ReplaceAll(name, nullByte, "\x00")); ok && m.Query != "" && filepath.IsAbs(importer.(string)) {
		asked.Importer, _ = splitQuery(importer.(string))
	}
	answer, err := b.plugins.load(asked, virtual)
	if err != nil {
		return false, nil, err
	}
	if b.depend(name, answer.Inputs...); answer.Failure != nil {
		if !virtual {
			answer.Failure.File = cmp.Or(answer.Failure.File, m.Path)
		}
		return false, answer.Failure.messages(), nil
	}
	if answer.Code == nil {
		return false, nil, nil
	}
	b.transformed.Store(m.Path, true)
	if m.Code = *answer.Code; !scriptPath.MatchString(m.Path) {
		m.Code = outsideFiles.ReplaceAllStringFunc(m.Code, func(url string) string {
			if file := absolute(url[len(fileURL):]); assetPath.MatchString(file) {
				return b.site.Serve(file)
			}
			return url
		})
	}
	if extension := extensionOf(m.Path); extension == ".jsx" || extension == ".tsx" {
		m.Loader = api.LoaderJSX // a plug-in may have had Vite preserve it
	}
	return true, nil, nil
}
