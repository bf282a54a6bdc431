package script

import (
	"context"
	"fmt"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery/stamp"
)

// webRunnersMocha makes a classic script of the module in which web-test-runner ships Mocha. That module sets the same
// globals as mocha.js, once it believes that its runner opened the page. With no session id, it sends nothing.
func webRunnersMocha(ctx context.Context, module string, inputs *stamp.Set) ([]byte, error) {
	inputs.Add(module)
	noServer := api.Plugin{Name: "no server", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^/__web-dev-server__"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: args.Path, Namespace: "socket"}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "socket"}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
			return api.OnLoadResult{Contents: new("export function sendMessage() {}")}, nil
		})
	}}
	result := build(ctx, api.BuildOptions{
		EntryPoints: []string{module}, Bundle: true, Format: api.FormatIIFE, Plugins: []api.Plugin{noServer},
		Define: map[string]string{"window.location.href": `"about:blank?wtr-test-file="`, "window.__WTR_CONFIG__": "true"},
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("web-test-runner's own Mocha cannot be used (%s): add one with `npm install --save-dev mocha`", result.Errors[0].Text)
	}
	return result.OutputFiles[0].Contents, nil
}
