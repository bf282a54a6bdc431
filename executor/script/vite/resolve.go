package vite

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery/project"
	"footlight/discovery/stamp"
)

type alias struct {
	pattern  *regexp.Regexp
	template string
}

func compileAliases(settings []project.Alias) []alias {
	var aliases []alias
	for _, given := range settings {
		pattern, template := given.Pattern, given.Replacement
		if pattern == "" {
			pattern, template = "^"+regexp.QuoteMeta(given.Find)+"(/|$)", strings.ReplaceAll(template, "$", "$$")+"${1}"
		}
		if compiled, err := regexp.Compile(pattern); err == nil { // discovery has named one that Go cannot read
			aliases = append(aliases, alias{compiled, template})
		}
	}
	return aliases
}

func (b *Build) unalias(specifier string) string {
	for _, a := range b.aliases {
		if at := a.pattern.FindStringSubmatchIndex(specifier); at != nil {
			return specifier[:at[0]] + string(a.pattern.ExpandString(nil, a.template, specifier, at)) + specifier[at[1]:]
		}
	}
	return specifier
}

// resolveFilter leaves to esbuild the imports that mean the same to it, which it resolves much faster by itself.
func (b *Build) resolveFilter() string {
	if len(b.settings.Plugins) > 0 {
		return "."
	}
	filters := []string{`^/`, `\?`, "^" + madeNamespace + ":", builtin.String()}
	for _, a := range b.aliases {
		filters = append(filters, a.pattern.String())
	}
	for _, name := range b.settings.Dedupe {
		filters = append(filters, "^"+regexp.QuoteMeta(name)+"(/|$)")
	}
	return "(?:" + strings.Join(filters, ")|(?:") + ")"
}

// native marks a request that is for esbuild's own resolver.
type native struct{}

// redirected marks a file that a plug-in of esbuild has resolved, for which esbuild then reads no tsconfig.
type redirected struct{}

var remoteURL = regexp.MustCompile(`^((https?:)?//|data:)`)

func (b *Build) resolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	if args.PluginData == (native{}) || args.Kind == api.ResolveEntryPoint || remoteURL.MatchString(args.Path) {
		return api.OnResolveResult{}, nil
	}
	if name, ok := strings.CutPrefix(args.Path, madeNamespace+":"); ok {
		return made(name), nil
	}
	if args.Path == clientURL {
		return made(clientURL), nil
	}
	specifier := b.unalias(args.Path)
	if found, err := b.resolveByPlugins(args, specifier, true); err != nil || found.Path != "" {
		return found, err
	}
	isPlain := specifier == args.Path && !strings.Contains(specifier, "?")
	if isPlain && strings.HasPrefix(specifier, ".") && b.isBundledAhead(args.Importer) {
		return api.OnResolveResult{}, nil
	}
	if isPlain && args.Namespace != "file" && args.Namespace != virtualNamespace && filepath.IsAbs(specifier) && isFile(specifier) {
		return api.OnResolveResult{}, nil // a page's entry point names its files in full
	}
	found := b.locate(specifier, args)
	if len(found.Errors) == 0 {
		if isPlain && !b.isDeduped(specifier) && (!strings.HasPrefix(specifier, "/") || found.Path == filepath.Clean(specifier)) {
			return api.OnResolveResult{}, nil // esbuild finds the same, and then reads its tsconfig
		}
		if found.Suffix != "" {
			b.importers.LoadOrStore(found.Path+found.Suffix, args.Importer)
		}
		return api.OnResolveResult{Path: found.Path, Suffix: found.Suffix, Namespace: found.Namespace, External: found.External, PluginData: redirected{}}, nil
	}
	if found, err := b.resolveByPlugins(args, specifier, false); err != nil || found.Path != "" {
		return found, err
	}
	if path, query := splitQuery(specifier); b.publicFile(path) != "" {
		return api.OnResolveResult{Path: b.publicFile(path), Suffix: query}, nil
	}
	switch {
	case builtin.MatchString(specifier):
		return made(externalized(specifier, args.Importer)), nil
	case specifier != args.Path:
		return api.OnResolveResult{}, fmt.Errorf("could not resolve %q, which an alias makes %q", args.Path, specifier)
	}
	return api.OnResolveResult{}, nil // esbuild says why, unless the import is optional
}

// locate finds the file that an import names, once any alias has been applied.
func (b *Build) locate(specifier string, args api.OnResolveArgs) api.ResolveResult {
	path, query := splitQuery(specifier)
	try := func(path, dir string) api.ResolveResult {
		found := b.resolveOnce(path, api.ResolveOptions{Kind: args.Kind, Importer: args.Importer, Namespace: args.Namespace, ResolveDir: dir, PluginData: native{}})
		found.Suffix += query
		return found
	}
	if rest, ok := strings.CutPrefix(path, fileURL); ok {
		return try(absolute(rest), args.ResolveDir)
	}
	if strings.HasPrefix(path, "/") {
		if found := try("."+path, b.settings.Root); len(found.Errors) == 0 {
			return found
		}
	}
	if b.isDeduped(path) {
		if found := try(path, b.settings.Root); len(found.Errors) == 0 {
			return found
		}
	}
	return try(path, args.ResolveDir)
}

// resolveOnce spares esbuild a question that it has had: for each from a plug-in, it lists all folders on the way again.
func (b *Build) resolveOnce(path string, options api.ResolveOptions) api.ResolveResult {
	type request struct {
		path, dir string
		kind      api.ResolveKind
	}
	key := request{path, options.ResolveDir, options.Kind}
	if filepath.IsAbs(path) {
		key.dir = ""
	}
	once, _ := b.located.LoadOrStore(key, sync.OnceValue(func() api.ResolveResult { return b.esbuild.Resolve(path, options) }))
	return once.(func() api.ResolveResult)()
}

func (b *Build) isDeduped(specifier string) bool {
	return slices.ContainsFunc(b.settings.Dedupe, func(name string) bool { return specifier == name || strings.HasPrefix(specifier, name+"/") })
}

// isBundledAhead tells the installed scripts whose imports Vite resolves without the plug-ins.
func (b *Build) isBundledAhead(importer string) bool {
	_, isTransformed := b.transformed.Load(importer)
	return !isTransformed && installedPath.MatchString(importer)
}

// fileURL begins Vite's URL for a file outside the root.
const fileURL = "/@fs/"

func specifierOf(file string) string {
	return fileURL + strings.TrimPrefix(filepath.ToSlash(file), "/")
}

func absolute(afterFileURL string) string {
	if path := filepath.FromSlash(afterFileURL); filepath.IsAbs(path) {
		return path
	}
	return filepath.FromSlash("/" + afterFileURL)
}

// publicFile returns the file of the public folder that is served at a URL path, or "".
func (b *Build) publicFile(url string) string {
	if b.settings.PublicDir == "" || !strings.HasPrefix(url, "/") {
		return ""
	}
	if file := filepath.Join(b.settings.PublicDir, filepath.FromSlash(url)); isFile(file) {
		return file
	}
	return ""
}

func isFile(path string) bool {
	return stamp.Kind(path) == "file"
}

// resolveByPlugins asks the plug-ins that come before Vite's own resolver, or all of them. It may find nothing.
func (b *Build) resolveByPlugins(args api.OnResolveArgs, specifier string, early bool) (api.OnResolveResult, error) {
	if len(b.settings.Plugins) == 0 || early && b.isBundledAhead(args.Importer) {
		return api.OnResolveResult{}, nil
	}
	// What Vite has written may import helpers that only Vite can find.
	_, needed := b.transformed.Load(args.Importer)
	needed = needed && !early
	hooks, err := b.plugins.hooks()
	if err != nil || !needed && !hooks.EarlyResolve.take(specifier) && (early || !hooks.Resolve.take(specifier)) {
		return api.OnResolveResult{}, err
	}
	importer := args.Importer
	if args.Namespace != "file" && args.Namespace != virtualNamespace {
		importer = ""
	}
	answer, err := b.plugins.ask("resolve", question{ID: args.Path, Importer: importer, Needed: needed})
	if err != nil {
		return api.OnResolveResult{}, err
	}
	b.depend(args.Importer, answer.Inputs...)
	if answer.Failure != nil {
		return api.OnResolveResult{Errors: answer.Failure.messages()}, nil
	}
	path, query := splitQuery(answer.ID)
	b.importers.LoadOrStore(answer.ID, importer)
	switch {
	case answer.ID == "":
		return api.OnResolveResult{}, nil
	case answer.External:
		return api.OnResolveResult{Path: answer.ID, External: true}, nil
	case filepath.IsAbs(path) && isFile(path):
		return api.OnResolveResult{Path: filepath.Clean(path), Suffix: query, PluginData: redirected{}}, nil
	}
	return api.OnResolveResult{Path: strings.ReplaceAll(answer.ID, "\x00", nullByte), Namespace: virtualNamespace}, nil
}

// nullByte is how Vite itself spells the byte that marks a virtual module, where that cannot stand.
const nullByte = "__x00__"

func isFolder(path string) bool {
	return stamp.Kind(path) == "folder"
}
