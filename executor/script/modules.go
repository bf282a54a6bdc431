package script

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/evanw/esbuild/pkg/api"
	"golang.org/x/net/html"

	"footlight/discovery/stamp"
	"footlight/executor/host"
	"footlight/results"
)

// needsCompiling reports whether a browser cannot run a file as it is written.
func needsCompiling(file string) bool {
	switch strings.ToLower(filepath.Ext(file)) {
	case ".ts", ".mts", ".cts", ".tsx", ".jsx":
		return true
	}
	return false
}

func isScript(file string) bool {
	return needsCompiling(file) || strings.Contains(host.MediaType(file), "javascript")
}

// module returns a file for a page that imports it by URL: compiled if it has to be, and with its imports resolved.
func (s *site) module(ctx context.Context, file string) (*asset, error) {
	if s.page.Vite != nil && len(s.page.Vite.Plugins) > 0 {
		return s.worker(ctx, file) // only a bundle goes through the plug-ins
	}
	return s.cached("module:"+file, func(inputs *stamp.Set) (*asset, error) {
		inputs.Add(file, filepath.Dir(file))
		options := s.buildOptions()
		options.EntryPoints = []string{file}
		result, rewritten := s.buildModule(ctx, options, inputs)
		if !rewritten && !needsCompiling(file) && len(s.page.Bundling.Define) == 0 {
			return readAsset(file)
		}
		return s.soleScript(result)
	})
}

// buildModule builds one module alone, and reports whether any import had to be changed for the browser.
func (s *site) buildModule(ctx context.Context, options api.BuildOptions, inputs *stamp.Set) (api.BuildResult, bool) {
	var rewritten atomic.Bool
	hasImportMap := strings.Contains(s.page.Before+s.page.After, "importmap")
	type resolving struct{}
	options.KeepNames, options.TreeShaking = false, api.TreeShakingFalse
	options.Plugins = []api.Plugin{{Name: "urls", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if args.Kind == api.ResolveEntryPoint || args.PluginData == (resolving{}) {
				return api.OnResolveResult{}, nil
			}
			asWritten := api.OnResolveResult{Path: args.Path, External: true}
			relative := strings.HasPrefix(args.Path, ".")
			isImport := args.Kind == api.ResolveJSImportStatement || args.Kind == api.ResolveJSDynamicImport
			if !isImport || strings.HasPrefix(args.Path, "/") || strings.ContainsAny(args.Path, ":?") || !relative && hasImportMap {
				return asWritten, nil
			}
			found := build.Resolve(args.Path, api.ResolveOptions{Kind: args.Kind, Importer: args.Importer, ResolveDir: args.ResolveDir, PluginData: resolving{}})
			if found.Namespace != "file" {
				inputs.Doubt() // it may be installed by the next run
				return asWritten, nil
			}
			target := s.respell(found.Path)
			s.grant(target)
			inputs.Add(target, filepath.Dir(target))
			if relative && found.Path == filepath.Join(args.ResolveDir, args.Path) {
				return asWritten, nil
			}
			rewritten.Store(true)
			return api.OnResolveResult{Path: s.urlOf(target), External: true}, nil
		})
	}}, s.resolvePlugin()}
	return build(ctx, options), rewritten.Load()
}

// worker returns a worker's script, bundled like the tests that start it.
func (s *site) worker(ctx context.Context, file string) (*asset, error) {
	return s.cached("worker:"+file, func(inputs *stamp.Set) (*asset, error) {
		inputs.Add(file)
		if !isModule(file) {
			return readAsset(file)
		}
		options, began := s.buildOptions(), time.Now()
		options.EntryPoints, options.Metafile = []string{file}, true
		rules := s.moduleRules(ctx)
		defer rules.close()
		options.Plugins = rules.plugins
		result := build(ctx, options)
		var graph importGraph
		_ = json.Unmarshal([]byte(result.Metafile), &graph) // a failed build has none
		read, known := s.inputsUnder(rules, graph, slices.Collect(maps.Keys(graph.Inputs))...)
		if inputs.AddRead(began, read...); !known {
			inputs.Doubt()
		}
		return s.soleScript(result)
	})
}

func (s *site) soleScript(result api.BuildResult) (*asset, error) {
	assets, _ := s.assetsOf(result, "")
	for name, script := range assets {
		if strings.HasSuffix(name, ".js") {
			return script, nil
		}
	}
	return nil, errors.New(describe(s.buildFailures(result.Errors)))
}

// resolveInlineModules makes the imports of a document's inline modules ones that a browser can follow.
func (s *site) resolveInlineModules(ctx context.Context, document, dir string) string {
	if !strings.Contains(document, "import") {
		return document
	}
	var out strings.Builder
	inModule := false
	for tokens := html.NewTokenizer(strings.NewReader(document)); ; {
		kind := tokens.Next()
		raw := string(tokens.Raw())
		if kind == html.ErrorToken {
			return out.String() + raw
		}
		if kind == html.TextToken && inModule {
			options := s.buildOptions()
			options.Stdin = &api.StdinOptions{Contents: raw, ResolveDir: dir}
			if result, rewritten := s.buildModule(ctx, options, stamp.New()); rewritten {
				if script, err := s.soleScript(result); err == nil {
					raw = string(script.content)
				}
			}
		}
		out.WriteString(raw)
		token := tokens.Token()
		inModule = kind == html.StartTagToken && token.Data == "script" && slices.Contains(token.Attr, html.Attribute{Key: "type", Val: "module"})
	}
}

func (s *site) documentDir() string {
	if files := s.filesAt(s.documentPath()); len(files) > 0 && !strings.HasSuffix(s.documentPath(), "/") {
		return filepath.Dir(files[0])
	} else if len(files) > 0 {
		return files[0]
	}
	return s.project.Dir
}

func (s *site) documentPath() string {
	return cmp.Or(s.page.Path, "/")
}

func describe(failures []results.Failure) string {
	var lines []string
	for _, failure := range failures {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", filepath.Base(failure.Path), failure.Line, failure.Message))
	}
	return strings.Join(lines, "\n")
}
