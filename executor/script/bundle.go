package script

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/executor/host"
	"footlight/results"
	"footlight/testpage"
)

// bundle is the bundled files of one page.
type bundle struct {
	// script and stylesheet are URL paths; the second may be empty.
	script, stylesheet string
	style              style
	// assets are all outputs of its build, by URL path. Pages that were built together share them.
	assets map[string]*asset
	size   int
	inputs []string
	// unrepeatable is set if more than its inputs went into it.
	unrepeatable bool
}

// style is a way to join a page's files.
type style int

const (
	// shared requires each file from an ES module. Code that pages have in common becomes chunks, and since
	// esbuild makes all that is required lazy, the chunks cannot change the order in which modules run.
	shared style = iota
	// awaited imports each file, for modules that await at their top level.
	awaited
	// sloppy is a classic script, for CommonJS tests, which may rely on not being in strict mode.
	sloppy
)

const entryNamespace = "footlight-entry"

// bundle builds a bundle for each list of files. One failure fails them all.
func (s *site) bundle(ctx context.Context, entries [][]string, withInputs bool) ([]*bundle, []results.Failure) {
	how := sloppy
	if slices.ContainsFunc(entries[0], isModule) {
		how = shared
	}
	bundles, messages := s.bundleAs(ctx, how, entries, withInputs)
	mentions := func(text string) bool {
		return slices.ContainsFunc(messages, func(m api.Message) bool { return strings.Contains(strings.ToLower(m.Text), text) })
	}
	if mentions("top-level await") {
		bundles, messages = s.bundleAs(ctx, awaited, entries, withInputs)
	} else if how == shared && mentions("strict mode") {
		bundles, messages = s.bundleAs(ctx, sloppy, entries, withInputs)
	}
	return bundles, s.buildFailures(messages)
}

type outcome struct {
	bundle   *bundle
	failures []results.Failure
}

// bundleEach is bundle with an outcome for each entry: it splits the entries until each failure stands alone.
func (s *site) bundleEach(ctx context.Context, entries [][]string, withInputs bool) []outcome {
	outcomes := make([]outcome, len(entries))
	var attempt func(indices []int)
	attempt = func(indices []int) {
		if len(indices) == 0 {
			return
		}
		var some [][]string
		for _, i := range indices {
			some = append(some, entries[i])
		}
		bundles, failures := s.bundle(ctx, some, withInputs)
		if failures != nil && len(indices) > 1 && ctx.Err() == nil {
			for _, part := range split(indices, entries, failures) {
				attempt(part)
			}
			return
		}
		for position, i := range indices {
			if outcomes[i].failures = failures; failures == nil {
				outcomes[i].bundle = bundles[position]
			}
		}
	}
	type kind struct{ modules, apart bool }
	byKind := map[kind][]int{}
	for i, files := range entries {
		key := kind{slices.ContainsFunc(files, isModule), s.framework != nil && s.framework.Apart(files)}
		byKind[key] = append(byKind[key], i)
	}
	for _, indices := range byKind {
		attempt(indices)
	}
	return outcomes
}

// split sets each entry apart whose last file has a failure. If there is none, it gives two halves.
func split(indices []int, entries [][]string, failures []results.Failure) (parts [][]int) {
	var rest []int
	for _, i := range indices {
		if own := entries[i][len(entries[i])-1]; slices.ContainsFunc(failures, func(f results.Failure) bool { return f.Path == own }) {
			parts = append(parts, []int{i})
		} else {
			rest = append(rest, i)
		}
	}
	if parts == nil {
		return [][]int{rest[:len(rest)/2], rest[len(rest)/2:]}
	}
	return append(parts, rest)
}

var moduleSyntax = regexp.MustCompile(`(?m)^[\s\x{FEFF}]*(import|export)(\s+[\w$]|\s*[{*"'])`)

func isModule(path string) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".cjs", ".cts":
		return false
	case ".js", ".jsx":
		source, _ := os.ReadFile(path) // the build reports a file that cannot be read
		return moduleSyntax.Match(source)
	}
	return true
}

func (s *site) bundleAs(ctx context.Context, how style, entries [][]string, withInputs bool) ([]*bundle, []api.Message) {
	base := host.Reserved + strings.ToLower(rand.Text()[:10]) + "/"
	options := s.buildOptions()
	options.PublicPath, options.Metafile = base, withInputs
	options.Splitting = how == shared && len(entries) > 1
	// esbuild lets a module that awaits be required, and its tests would then register too late.
	options.Supported["top-level-await"] = how == awaited
	if how == sloppy {
		options.Format = api.FormatIIFE
	}
	for i := range entries {
		entry := api.EntryPoint{InputPath: entryNamespace + ":" + strconv.Itoa(i), OutputPath: outputName(i, entries[i])}
		options.EntryPointsAdvanced = append(options.EntryPointsAdvanced, entry)
	}
	rules := s.moduleRules(ctx)
	defer rules.close()
	options.Plugins = append([]api.Plugin{s.entryPlugin(how, entries)}, rules.plugins...)
	if s.framework != nil {
		options.Plugins = slices.Insert(options.Plugins, 1, s.framework.Plugins()...)
	}
	if s.page.Bundling.MissingAreGlobals {
		options.Plugins = append(options.Plugins, missingPlugin())
	}
	result, absent := s.buildPages(ctx, options, entries)
	if len(result.Errors) > 0 {
		return nil, result.Errors
	}

	assets, size := s.assetsOf(result, base)
	var graph importGraph
	_ = json.Unmarshal([]byte(result.Metafile), &graph) // without a metafile, no inputs are wanted
	bundles := make([]*bundle, len(entries))
	for i := range entries {
		name := base + outputName(i, entries[i])
		bundles[i] = &bundle{script: name + ".js", style: how, assets: assets, size: size / len(entries)}
		if assets[name+".css"] != nil {
			bundles[i].stylesheet = name + ".css"
		}
		if withInputs {
			inputs, known := s.inputsUnder(rules, graph, entryNamespace+":"+strconv.Itoa(i))
			bundles[i].inputs, bundles[i].unrepeatable = slices.Concat(inputs, absent), !known
		}
	}
	return bundles, nil
}

var notPlainInURL = regexp.MustCompile(`[^\w.-]`)

// outputName names a bundle after its last file, the test: some tests look for their own name in a stack.
func outputName(i int, files []string) string {
	if len(files) == 0 {
		return strconv.Itoa(i)
	}
	name := filepath.Base(files[len(files)-1])
	return strconv.Itoa(i) + "-" + notPlainInURL.ReplaceAllString(strings.TrimSuffix(name, filepath.Ext(name)), "_")
}

// build is api.Build that stops with the context.
func build(ctx context.Context, options api.BuildOptions) api.BuildResult {
	builder, err := api.Context(options)
	if err != nil {
		return api.BuildResult{Errors: err.Errors}
	}
	defer builder.Dispose()
	defer context.AfterFunc(ctx, builder.Cancel)()
	return builder.Rebuild()
}

// entryPlugin writes each page's entry point.
func (s *site) entryPlugin(how style, entries [][]string) api.Plugin {
	return api.Plugin{Name: entryNamespace, Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^" + entryNamespace + ":"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: strings.TrimPrefix(args.Path, entryNamespace+":"), Namespace: entryNamespace}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: entryNamespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			i, err := strconv.Atoi(args.Path)
			return api.OnLoadResult{Contents: new(s.entry(how, entries[i])), ResolveDir: s.project.Dir}, err
		})
	}}
}

// entry returns a page's entry point, in which one file's throw does not keep the next from loading.
func (s *site) entry(how style, paths []string) string {
	// The call stands outside the try, where esbuild would take a missing file for an optional one.
	call, load := "require(%s)", `{ const load = () => %s; try { load() } catch (error) { %s("loadError", { url: %s, error }) } }`
	if how == awaited {
		call, load = "import(%s)", `{ const load = %s; await load.catch((error) => %s("loadError", { url: %s, error })) }`
	}
	callFor := func(path string) string { return fmt.Sprintf(call, quote(path)) }
	if s.framework != nil {
		return s.framework.Entry(paths, s.urlOf, callFor)
	}
	var code strings.Builder
	for _, path := range paths {
		fmt.Fprintf(&code, load+"%s\n", callFor(path), testpage.Receiver, quote(s.urlOf(path)), s.ranCall())
	}
	return code.String()
}

// quote makes a JavaScript string that is also safe inside a script element.
func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always marshals
	return string(quoted)
}
