package vitest

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery/project"
	"footlight/discovery/stamp"
)

// Runtime returns Vitest as a classic script, and stamps the files that it is made from.
func (f *Framework) Runtime(ctx context.Context, inputs *stamp.Set) ([]byte, error) {
	options := f.runtimeOptions()
	kept := keptAt(options.AbsWorkingDir, options.Stdin.Contents)
	if script, ok := kept.read(inputs); ok {
		return script, nil
	}
	began := time.Now()
	result := api.Build(options)
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("bundling the Vitest in %s: %s. Install the project's packages again", options.AbsWorkingDir, result.Errors[0].Text)
	}
	script := result.OutputFiles[0].Contents
	inputs.AddRead(began, runtimeInputs(options.AbsWorkingDir, result.Metafile)...)
	kept.write(inputs, script)
	return script, ctx.Err()
}

// runtimeOptions keep identifiers: tests see the names of classes and functions, and to set those again
// would cost each page more than the longer text does.
func (f *Framework) runtimeOptions() api.BuildOptions {
	dir, modules := f.project.Page.Framework.Package, f.modules()
	var entry strings.Builder
	entry.WriteString(runtimeModules + " = {\n")
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		fmt.Fprintf(&entry, "%s: () => %s,\n", quote(name), modules[name])
	}
	entry.WriteString("}")
	return api.BuildOptions{
		Stdin: &api.StdinOptions{Contents: entry.String(), ResolveDir: dir}, AbsWorkingDir: dir,
		Bundle: true, Format: api.FormatIIFE, Platform: api.PlatformBrowser, Metafile: true, LogLevel: api.LogLevelSilent,
		MinifyWhitespace: true, LegalComments: api.LegalCommentsNone,
		Plugins: []api.Plugin{f.browserPlugin(), requiresAsImports()},
		// Its modules were written for strict mode.
		Banner: map[string]string{"js": `"use strict";`},
	}
}

// requiresAsImports has the entry's calls of require, which are there to make modules lazy, resolve as imports do.
func requiresAsImports() api.Plugin {
	return api.Plugin{Name: "imports", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^@?vitest"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if args.Kind != api.ResolveJSRequireCall {
				return api.OnResolveResult{}, nil
			}
			found := build.Resolve(args.Path, api.ResolveOptions{Kind: api.ResolveJSImportStatement, ResolveDir: args.ResolveDir})
			return api.OnResolveResult{Path: found.Path, Errors: found.Errors}, nil
		})
	}}
}

// runtimeInputs returns the files in a build, and the manifests that decide where its bare imports lead.
func runtimeInputs(dir, metafile string) []string {
	var graph struct {
		Inputs map[string]struct{ Imports []struct{ Original string } }
	}
	_ = json.Unmarshal([]byte(metafile), &graph) // it is esbuild's own
	inputs := map[string]bool{}
	for name, input := range graph.Inputs {
		path := project.Abs(dir, filepath.FromSlash(name))
		inputs[path] = true
		for _, imported := range input.Imports {
			if imported.Original == "" || strings.HasPrefix(imported.Original, ".") || filepath.IsAbs(imported.Original) {
				continue
			}
			for above := filepath.Dir(path); above != filepath.Dir(above); above = filepath.Dir(above) {
				manifest := filepath.Join(above, "node_modules", filepath.FromSlash(packageName(imported.Original)), "package.json")
				inputs[manifest] = true
				if _, err := os.Stat(manifest); err == nil {
					break
				}
			}
		}
	}
	return slices.Collect(maps.Keys(inputs))
}
