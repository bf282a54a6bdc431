// Package testpage is the code that runs in the page beside the tests: the channel to the host, and one bridge
// for each kind of test program. It is embedded as TypeScript and bundled on first use.
package testpage

import (
	"embed"
	"fmt"
	"path"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
)

// Binding is the name of the function through which the prelude posts to the host.
const Binding = "footlightPost"

// Receiver is the function of the prelude to which the host passes its messages.
const Receiver = `globalThis[Symbol.for("footlight")].receive`

// Module is the object that tests import as "footlight", and Exports are its members.
const (
	Module  = `globalThis[Symbol.for("footlight")].module()`
	Exports = "contract, near, scrub, snapshot, tester, ui"
)

// Declarations are the module's types.
//
//go:embed footlight.d.ts
var Declarations string

//go:embed src
var sources embed.FS

// Scripts bundles the page's scripts, each once. The zero value is ready for use.
type Scripts struct {
	bundled sync.Map
}

// Get returns the classic script whose entry point is src/NAME.ts. It panics if that does not
// compile, which is a fault of Footlight's own build.
func (s *Scripts) Get(name string) string {
	once, _ := s.bundled.LoadOrStore(name, sync.OnceValue(func() string { return bundle(name) }))
	return once.(func() string)()
}

func bundle(name string) string {
	const namespace = "footlight"
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{name}, Bundle: true, Format: api.FormatIIFE, LogLevel: api.LogLevelSilent,
		Plugins: []api.Plugin{{Name: namespace, Setup: func(build api.PluginBuild) {
			build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
				return api.OnResolveResult{Path: path.Join(path.Dir(args.Importer), args.Path), Namespace: namespace}, nil
			})
			build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
				source, err := sources.ReadFile("src/" + args.Path + ".ts")
				return api.OnLoadResult{Contents: new(string(source)), Loader: api.LoaderTS}, err
			})
		}}},
	})
	if len(result.Errors) > 0 {
		panic(fmt.Sprintf("bundling the page script %s: %s", name, result.Errors[0].Text))
	}
	return string(result.OutputFiles[0].Contents)
}
