package vitest

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// runtimeModules is the object in which the runtime has a function for each of its modules, which evaluates it once.
const runtimeModules = `globalThis[Symbol.for("footlight.vitest")]`

// runtimeNamespace has a bundle's stand-ins for the runtime's modules.
const runtimeNamespace = "footlight-vitest"

// modules has, for each import that the runtime answers, the code that gives it from Vitest's folder.
// They are those that keep state, of which a page must have one copy.
func (f *Framework) modules() map[string]string {
	modules := map[string]string{"chai": `require("vitest").chai`}
	names := []string{"vitest", "vitest/internal/browser", "@vitest/mocker"}
	if f.project.Page.Framework.Major == 4 {
		names = append(names, "@vitest/expect", "@vitest/runner", "@vitest/snapshot", "@vitest/spy", "@vitest/utils/timers")
	}
	for _, name := range names {
		modules[name] = "require(" + quote(name) + ")"
	}
	maps.Copy(modules, f.browserModules())
	return modules
}

// runtimePlugin leads imports to the runtime, but for those of a package of which the importer has another copy.
func (f *Framework) runtimePlugin() api.Plugin {
	var filters []string
	for _, name := range slices.Sorted(maps.Keys(f.modules())) {
		filters = append(filters, regexp.QuoteMeta(name))
	}
	type probing struct{}
	return api.Plugin{Name: runtimeNamespace, Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^(" + strings.Join(filters, "|") + ")$"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if args.PluginData == (probing{}) {
				return api.OnResolveResult{}, nil
			}
			from := func(dir string) string {
				return build.Resolve(args.Path, api.ResolveOptions{Kind: api.ResolveJSImportStatement, ResolveDir: dir, PluginData: probing{}}).Path
			}
			if packageName(args.Path) != "vitest" {
				if own := from(args.ResolveDir); own != "" && own != from(f.project.Page.Framework.Package) {
					return api.OnResolveResult{}, nil
				}
			}
			return api.OnResolveResult{Path: args.Path, Namespace: runtimeNamespace}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: runtimeNamespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			return api.OnLoadResult{Contents: new("module.exports = " + runtimeModules + "[" + quote(args.Path) + "]()")}, nil
		})
	}}
}

// packageName returns the package that a bare import names.
func packageName(specifier string) string {
	parts := strings.SplitN(specifier, "/", 3)
	if strings.HasPrefix(specifier, "@") && len(parts) > 1 {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}

// slashed spells a path as Vitest does.
func slashed(path string) string {
	return filepath.ToSlash(path)
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always marshals
	return string(quoted)
}
