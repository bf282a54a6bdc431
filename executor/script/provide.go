package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// providedNamespace has a module for each provided global, by the global's name.
const providedNamespace = "footlight-provided"

// provide has the project's provided exports stand in for globals, in the modules that use them.
func (s *site) provide(build api.PluginBuild) {
	provided := s.page.Bundling.Provide
	for _, name := range slices.Sorted(maps.Keys(provided)) {
		build.InitialOptions.Inject = append(slices.Clip(build.InitialOptions.Inject), providedNamespace+":"+name)
	}
	build.OnResolve(api.OnResolveOptions{Filter: "^" + providedNamespace + ":"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		name := strings.TrimPrefix(args.Path, providedNamespace+":")
		return api.OnResolveResult{Path: name, Namespace: providedNamespace, SideEffects: api.SideEffectsFalse}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: providedNamespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		export := provided[args.Path]
		value := "require(" + quote(export.Module) + ")"
		if export.Name != "" {
			value += "[" + quote(export.Name) + "]"
		}
		code := fmt.Sprintf("const provided = %s; export { provided as %s }", value, quote(args.Path))
		return api.OnLoadResult{Contents: &code, ResolveDir: s.project.Dir}, nil
	})
}
