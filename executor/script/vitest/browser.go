package vitest

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery/script/framework"
)

const browserModule = "vitest/browser"

// browserSource stands for the module that Vitest's server writes. testpage/src/vitest/browser.ts makes its server.
const browserSource = `import { createUserEvent } from %[1]s
export { page, cdp, locators, utils } from %[1]s
export const { server } = __vitest_browser_runner__, { commands } = server, userEvent = createUserEvent()`

// browserPackage returns the real folder of @vitest/browser, which a project has through its provider, or "".
func (f *Framework) browserPackage() string {
	for _, dir := range []string{f.project.Page.Framework.Package, f.project.Dir} {
		for _, provider := range []string{"playwright", "webdriverio", "preview"} {
			if folder, ok := framework.Package("@vitest/browser-"+provider, dir); ok {
				dir = folder
				break
			}
		}
		if folder, ok := framework.Package("@vitest/browser", dir); ok {
			return folder
		}
	}
	return ""
}

// browserModules are the runtime's modules for the browser API, if the project has that.
func (f *Framework) browserModules() map[string]string {
	folder := f.browserPackage()
	if folder == "" {
		return nil
	}
	dist := func(name string) string { return "require(" + quote(filepath.Join(folder, "dist", name)) + ")" }
	major, context := f.project.Page.Framework.Major, "require("+quote(browserModule)+")"
	platform := strings.Replace(runtime.GOOS, "windows", "win32", 1)
	modules := map[string]string{
		browserModule:              context,
		"@vitest/browser/locators": dist("locators.js"),
		"footlight:matchers":       dist("expect-element.js"),
		"footlight:browser":        fmt.Sprintf("({ major: %d, platform: %q })", major, platform),
	}
	if major == 4 {
		modules["@vitest/browser/context"], modules["@vitest/browser/utils"] = context, context+".utils"
	}
	return modules
}

// browserPlugin puts @vitest/browser into the runtime.
func (f *Framework) browserPlugin() api.Plugin {
	const namespace = "footlight-vitest-browser"
	dist := filepath.Join(f.browserPackage(), "dist")
	context := filepath.Join(dist, "context.js")
	// Vitest's tests are in a frame, whose place and scale it asks for. One that is in no document has neither.
	topFrame := strings.NewReplacer("window.frameElement", `document.createElement("iframe")`, "import.meta.env", "__vitest_worker__.metaEnv")
	return api.Plugin{Name: namespace, Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^vitest(/|$)"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			switch home := f.project.Page.Framework.Package; {
			case args.Path == browserModule:
				return api.OnResolveResult{Path: args.Path, Namespace: namespace}, nil
			case args.ResolveDir == dist:
				// A package manager may have given it another copy.
				return api.OnResolveResult{Path: build.Resolve(args.Path, api.ResolveOptions{Kind: args.Kind, ResolveDir: home}).Path}, nil
			}
			return api.OnResolveResult{}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: namespace}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
			return api.OnLoadResult{Contents: new(fmt.Sprintf(browserSource, quote(context))), ResolveDir: dist}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: `context\.js$`}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			if args.Path != context {
				return api.OnLoadResult{}, nil
			}
			source, err := os.ReadFile(context)
			return api.OnLoadResult{Contents: new(topFrame.Replace(string(source)))}, err
		})
	}}
}
