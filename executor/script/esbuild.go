package script

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/evanw/esbuild/pkg/api"
	"go.lsp.dev/uri"

	"footlight/discovery/project"
	"footlight/discovery/tree"
	"footlight/results"
)

// outputDir is where esbuild believes it writes. Source maps name their sources from there.
const outputDir = ".footlight"

// buildOptions are esbuild's options for the project, without entry points and plug-ins.
func (s *site) buildOptions() api.BuildOptions {
	settings := s.page.Bundling
	options := api.BuildOptions{
		AbsWorkingDir: s.project.Dir, Outdir: outputDir, LogLevel: api.LogLevelSilent,
		Bundle: true, Format: api.FormatESModule, Platform: api.PlatformBrowser, Charset: api.CharsetUTF8,
		Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude, LegalComments: api.LegalCommentsNone,
		// Bundling renames what collides, and tests do compare the names of classes and functions.
		KeepNames: true,
		// No browser has these yet.
		Supported: map[string]bool{"decorators": false},
		Define:    map[string]string{"process.env.NODE_ENV": `"test"`},
		Loader:    s.loaders,
		Inject:    settings.Inject, MainFields: settings.MainFields, ResolveExtensions: settings.Extensions,
		NodePaths: settings.Modules, Tsconfig: settings.Tsconfig,
		JSXFactory: settings.JSXFactory, JSXFragment: settings.JSXFragment, JSXImportSource: settings.JSXImportSource,
	}
	if s.debug {
		options.Sourcemap, options.SourcesContent = api.SourceMapInlineAndExternal, api.SourcesContentInclude
		options.SourceRoot = uri.File(filepath.Join(s.project.Dir, outputDir)).String() + "/"
	}
	if s.measured {
		options.TreeShaking = api.TreeShakingFalse
	}
	maps.Copy(options.Define, settings.Define)
	if len(settings.Conditions) > 0 {
		// Naming any condition drops esbuild's default one.
		options.Conditions = append([]string{"module"}, settings.Conditions...)
	}
	if settings.JSX == "automatic" {
		options.JSX = api.JSXAutomatic
	}
	return options
}

func loadersOf(settings project.Bundling) map[string]api.Loader {
	loaders := map[string]api.Loader{
		".js": api.LoaderJSX, ".jsx": api.LoaderJSX, ".mjs": api.LoaderJS, ".cjs": api.LoaderJS,
		".ts": api.LoaderTS, ".mts": api.LoaderTS, ".cts": api.LoaderTS, ".tsx": api.LoaderTSX, ".html": api.LoaderText,
	}
	for extension := range strings.FieldsSeq(".apng .avif .bmp .gif .ico .jpeg .jpg .png .svg .webp .eot .otf .ttf .woff .woff2 " +
		".mp3 .mp4 .ogg .wav .webm .pdf .wasm") {
		loaders[extension] = api.LoaderFile
	}
	byName := map[string]api.Loader{
		"base64": api.LoaderBase64, "binary": api.LoaderBinary, "css": api.LoaderCSS, "dataurl": api.LoaderDataURL,
		"empty": api.LoaderEmpty, "file": api.LoaderFile, "js": api.LoaderJS, "json": api.LoaderJSON, "jsx": api.LoaderJSX,
		"local-css": api.LoaderLocalCSS, "global-css": api.LoaderGlobalCSS, "text": api.LoaderText, "ts": api.LoaderTS, "tsx": api.LoaderTSX,
	}
	for extension, name := range settings.Loaders {
		if loader, ok := byName[name]; ok {
			loaders[extension] = loader
		}
	}
	for extension, loader := range maps.Clone(loaders) {
		loaders[strings.ToUpper(extension)] = loader
	}
	return loaders
}

// loadPlugin keeps import.meta.url true for each bundled module, so that workers and assets are found beside it.
// The build defines it as a name, and each module that mentions it gets that name declared. It also provides require.context.
func (s *site) loadPlugin() api.Plugin {
	return api.Plugin{Name: "module-url", Setup: func(build api.PluginBuild) {
		build.InitialOptions.Define["import.meta.url"] = "__moduleURL"
		s.loadContexts(build)
		build.OnLoad(api.OnLoadOptions{Filter: `(?i)\.m?[jt]sx?$`, Namespace: "file"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			source, _ := os.ReadFile(args.Path) // if it cannot be read, esbuild says so
			written, path := len(source), s.respell(args.Path)
			if source = s.replaceContexts(path, s.declareURL(path, source)); len(source) == written {
				return api.OnLoadResult{}, nil
			}
			return api.OnLoadResult{Contents: new(string(source)), Loader: s.loaders[strings.ToLower(filepath.Ext(path))]}, nil
		})
	}}
}

func (s *site) declareURL(path string, source []byte) []byte {
	if !bytes.Contains(source, []byte("import.meta")) {
		return source
	}
	s.grant(cmp.Or(packageRoot(path), path))
	// At the end, where it moves no line or column. An import is hoisted from there.
	return fmt.Appendf(source, "\n;import __moduleURL from %s", quote(urlNamespace+":"+s.urlOf(path)))
}

func (s *site) buildFailures(messages []api.Message) []results.Failure {
	var failures []results.Failure
	for _, message := range messages {
		failure := results.Failure{Message: message.Text}
		if strings.HasPrefix(message.Text, "No loader is configured") {
			failure.Message += `. If it takes a compiler that is not esbuild, name your own "build" and "outputs" in footlight.json`
		}
		if at := message.Location; at != nil && !strings.HasPrefix(at.File, entryNamespace) {
			column := len(utf16.Encode([]rune(at.LineText[:min(at.Column, len(at.LineText))])))
			failure.Location = tree.Location{Path: s.pathOf(at.File), Line: at.Line, Column: column}
			failure.Compile = true
		}
		failures = append(failures, failure)
	}
	return failures
}
