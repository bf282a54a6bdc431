package script

import "github.com/evanw/esbuild/pkg/api"

// missingPlugin has a global stand for the package of its name, if that is not installed. There need be no such
// global, as long as the import is not used.
func missingPlugin() api.Plugin {
	type probing struct{}
	return api.Plugin{Name: "missing", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `^[A-Za-z_$][\w$]*$`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if args.Kind != api.ResolveJSImportStatement && args.Kind != api.ResolveJSRequireCall || args.PluginData == (probing{}) {
				return api.OnResolveResult{}, nil
			}
			found := build.Resolve(args.Path, api.ResolveOptions{Kind: args.Kind, Importer: args.Importer, ResolveDir: args.ResolveDir, PluginData: probing{}})
			if len(found.Errors) == 0 {
				return api.OnResolveResult{}, nil
			}
			return api.OnResolveResult{Path: "globalThis." + args.Path, Namespace: expressionNamespace}, nil
		})
	}}
}
