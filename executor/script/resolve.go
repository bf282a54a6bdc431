package script

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery/project"
	"footlight/testpage"
)

// The namespaces of modules that are no files. In the first, a module's path is the expression that it exports.
const (
	expressionNamespace = "footlight-value"
	urlNamespace        = "footlight-url"
)

// frameworkGlobals has what an import of the framework itself gives: the copy that runs in the page.
func frameworkGlobals(name project.FrameworkName) map[string]string {
	return map[project.FrameworkName]map[string]string{
		project.Mocha: {"mocha": "Object.assign(function () { return new Mocha(...arguments) }, Mocha, ...`describe context it specify " +
			"xdescribe xit before after beforeEach afterEach suite test setup teardown suiteSetup suiteTeardown`.split(' ')" +
			".map((name) => name in globalThis && { [name]: globalThis[name] }))"},
		project.QUnit: {"qunit": "QUnit", "qunitjs": "QUnit"},
	}[name]
}

// resolvePlugin follows the project's aliases and externals.
func (s *site) resolvePlugin() api.Plugin {
	externals := map[string]string{moduleName: testpage.Module}
	maps.Copy(externals, frameworkGlobals(s.page.Framework.Name))
	maps.Copy(externals, s.page.Bundling.Externals)
	aliases := s.page.Bundling.Alias
	keys := longestFirst(aliases)
	filters := []string{urlNamespace + ":", expressionNamespace + ":"}
	for _, name := range slices.Concat(keys, slices.Collect(maps.Keys(externals))) {
		filters = append(filters, regexp.QuoteMeta(strings.TrimSuffix(name, "$")))
	}

	type aliased struct{}
	return api.Plugin{Name: "resolve", Setup: func(build api.PluginBuild) {
		s.provide(build)
		build.OnResolve(api.OnResolveOptions{Filter: "^(" + strings.Join(filters, "|") + ")"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if url, ok := strings.CutPrefix(args.Path, urlNamespace+":"); ok {
				return api.OnResolveResult{Path: "location.origin + " + quote(url), Namespace: expressionNamespace}, nil
			}
			if expression, ok := strings.CutPrefix(args.Path, expressionNamespace+":"); ok {
				return api.OnResolveResult{Path: expression, Namespace: expressionNamespace}, nil
			}
			if expression, ok := externals[args.Path]; ok {
				return api.OnResolveResult{Path: expression, Namespace: expressionNamespace}, nil
			}
			target, ok := applyAlias(aliases, keys, args.Path)
			switch {
			case !ok || args.PluginData == aliased{} || args.Namespace == entryNamespace:
				return api.OnResolveResult{}, nil
			case target == "":
				return api.OnResolveResult{Path: "{}", Namespace: expressionNamespace}, nil
			}
			found := build.Resolve(target, api.ResolveOptions{Kind: args.Kind, Importer: args.Importer, ResolveDir: args.ResolveDir, PluginData: aliased{}})
			return api.OnResolveResult{Path: found.Path, Namespace: found.Namespace, External: found.External, Errors: found.Errors}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: expressionNamespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			return api.OnLoadResult{Contents: new("module.exports = " + args.Path)}, nil
		})
	}}
}

// longestFirst returns the aliases in the order in which they are tried.
func longestFirst(aliases map[string]string) []string {
	return slices.SortedFunc(maps.Keys(aliases), func(a, b string) int { return len(b) - len(a) })
}

func applyAlias(aliases map[string]string, keys []string, specifier string) (string, bool) {
	if target, ok := aliases[specifier+"$"]; ok {
		return target, true
	}
	for _, key := range keys {
		if rest, ok := strings.CutPrefix(specifier, key); ok && (rest == "" || rest[0] == '/' || strings.HasSuffix(key, "/")) {
			if aliases[key] == "" {
				return "", true
			}
			return filepath.ToSlash(aliases[key]) + rest, true
		}
	}
	return "", false
}
