package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

const providedNamespace = "footlight-provided"

// provide has the project's provided exports stand in for globals. Each global becomes a getter,
// so its module loads when it is first used, and may itself use another.
func (s *site) provide(build api.PluginBuild) {
	provided := s.page.Bundling.Provide
	if len(provided) == 0 {
		return
	}
	var members strings.Builder
	for i, name := range slices.Sorted(maps.Keys(provided)) {
		value := "require(" + quote(provided[name].Module) + ")"
		if export := provided[name].Name; export != "" {
			value += "[" + quote(export) + "]"
		}
		fmt.Fprintf(&members, "get _%d() { return %s }, set _%[1]d(ignored) {},\n", i, value)
		build.InitialOptions.Define[name] = fmt.Sprintf("__provided._%d", i)
	}
	build.InitialOptions.Inject = append(slices.Clip(build.InitialOptions.Inject), providedNamespace+":")
	build.OnResolve(api.OnResolveOptions{Filter: "^" + providedNamespace + ":"}, func(api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{Path: "globals", Namespace: providedNamespace}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: providedNamespace}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
		return api.OnLoadResult{Contents: new("export const __provided = {" + members.String() + "}"), ResolveDir: s.project.Dir}, nil
	})
}
