package script

import (
	"context"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery/project"
	"footlight/discovery/script/framework"
	"footlight/discovery/stamp"
	"footlight/executor/host"
	"footlight/executor/script/vitest"
)

// packaged is a framework that has no browser build. It brings its runtime, and its bridge loads the tests.
type packaged interface {
	// Runtime returns a classic script that holds the framework, and stamps the files that it is made from.
	Runtime(ctx context.Context, inputs *stamp.Set) ([]byte, error)
	// Plugins are for one bundle of tests, and come before the toolchain's own.
	Plugins() []api.Plugin
	// Amend returns a module's code with what the framework adds to it. No line or column moves.
	Amend(path, code string) string
	// Apart reports whether a page's files are better built apart from most.
	Apart(files []string) bool
	// Build runs a build of pages, as often and with what changes it needs. It also returns absent files that are inputs.
	Build(options api.BuildOptions, pages [][]string, run func(api.BuildOptions) api.BuildResult) (api.BuildResult, []string)
	// Entry returns the code that offers a page's files to the bridge. load gives an expression that loads one.
	Entry(paths []string, urlOf, load func(path string) string) string
}

// packagedOf returns nil for a framework that is a script.
func packagedOf(settings project.Project) packaged {
	if settings.Page.Framework.Name == project.Vitest {
		return vitest.New(settings)
	}
	return nil
}

// buildPages runs a build, in the framework's way if it has one.
func (s *site) buildPages(ctx context.Context, options api.BuildOptions, pages [][]string) (result api.BuildResult, absent []string) {
	if s.framework == nil {
		return build(ctx, options), nil
	}
	return s.framework.Build(options, pages, func(options api.BuildOptions) api.BuildResult { return build(ctx, options) })
}

// fixFramework takes the framework's script as it is now, and returns its URL. It is "" where the page loads its own.
func (p *program) fixFramework(ctx context.Context) (string, error) {
	s := p.site
	var create func(context.Context, *stamp.Set) ([]byte, error)
	switch script := s.page.Framework.Script; {
	case s.framework != nil:
		create = s.framework.Runtime
	case script == "":
		return "", nil
	case framework.IsWebRunnersMocha(script):
		create = func(ctx context.Context, inputs *stamp.Set) ([]byte, error) {
			return webRunnersMocha(ctx, script, inputs)
		}
	default:
		return p.fix(project.File{Path: script}, ".js")
	}
	s.runtimeMu.Lock()
	defer s.runtimeMu.Unlock()
	runtime, err := s.cached("runtime:", func(inputs *stamp.Set) (*asset, error) {
		script, err := create(ctx, inputs)
		return newAsset(".js", script), err
	})
	if err != nil {
		return "", err
	}
	// Frameworks leave their own frames out of stacks by the path.
	url := host.Reserved + "node_modules/" + string(s.page.Framework.Name) + "/dist/" + runtime.version + ".js"
	p.fixed[url], p.inputs = runtime, append(p.inputs, runtime.inputs...)
	return url, nil
}
