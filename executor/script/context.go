package script

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/script/jstests"
)

const (
	// contextNamespace has what require.context gives. A module's path is its call as JSON, with an absolute folder.
	contextNamespace = "footlight-context"
	// contextFrame is the name that a context has in stacks.
	contextFrame = "footlightContext"
)

const contextModule = `const modules = {%s}
function resolve(key) {
	if (Object.hasOwn(modules, key)) return key
	throw Object.assign(new Error("Cannot find module '" + key + "'"), { code: "MODULE_NOT_FOUND" })
}
function ` + contextFrame + `(key) {
	const load = () => modules[resolve(key)]()
	return %t ? Promise.resolve().then(load) : load()
}
module.exports = Object.assign(` + contextFrame + `, { keys: () => Object.keys(modules), resolve })`

// replaceContexts has a file's calls of require.context call functions that are declared at its end. No line or column moves.
func (s *site) replaceContexts(path string, source []byte) []byte {
	aliases := s.page.Bundling.Alias
	for i, call := range jstests.Contexts(path, source) {
		name := fmt.Sprintf("__context%d", i)
		copy(source[call.Start:call.End], name+strings.Map(blank, string(source[call.Start+len(name):call.End])))
		aliased, _ := applyAlias(aliases, longestFirst(aliases), call.Folder)
		call.Folder = project.Abs(filepath.Dir(path), filepath.FromSlash(cmp.Or(aliased, call.Folder)))
		encoded, _ := json.Marshal(call) // it has only plain values
		source = fmt.Appendf(source, "\n;function %s() { return require(%s) }", name, quote(contextNamespace+":"+string(encoded)))
	}
	return source
}

func blank(r rune) rune {
	if r == '\n' {
		return r
	}
	return ' '
}

func (s *site) loadContexts(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "^" + contextNamespace + ":"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{Path: strings.TrimPrefix(args.Path, contextNamespace+":"), Namespace: contextNamespace}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: contextNamespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		call, _, files, err := readContext(args.Path)
		if err != nil {
			return api.OnLoadResult{}, fmt.Errorf("reading the folder of require.context: %w", err)
		}
		keys, err := call.Keys(files, s.page.Bundling.Extensions)
		var members strings.Builder
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			fmt.Fprintf(&members, "%s: () => require(%s),\n", quote(key), quote("./"+keys[key]))
		}
		return api.OnLoadResult{Contents: new(fmt.Sprintf(contextModule, &members, call.Mode != "sync" && call.Mode != "weak")), ResolveDir: call.Folder}, err
	})
}

// readContext returns the call that a context module stands for, the folders that it covers, and their files.
func readContext(module string) (call jstests.Context, folders, files []string, err error) {
	if err := json.Unmarshal([]byte(module), &call); err != nil {
		return call, nil, nil, err
	}
	top := call.Folder + string(filepath.Separator) // so that a link to a folder is followed
	err = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir() && strings.HasSuffix(path, project.BaselineSuffix):
		case !entry.IsDir():
			files = append(files, discovery.Rel(call.Folder, path))
		case path != top && (!call.Recursive || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		default:
			folders = append(folders, filepath.Clean(path))
		}
		return err
	})
	return call, folders, files, err
}
