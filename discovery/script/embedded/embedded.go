// Package embedded makes programs for Node from TypeScript that Footlight carries as source.
package embedded

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"path"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"
)

// Program is a folder of TypeScript files, which starts at its main.ts.
type Program struct {
	Source embed.FS
	Dir    string
}

// Version changes with any of its files.
func (p Program) Version() []byte {
	h := sha256.New()
	entries, _ := p.Source.ReadDir(p.Dir) // what is embedded can be read
	for _, entry := range entries {
		source, _ := p.Source.ReadFile(path.Join(p.Dir, entry.Name()))
		h.Write(source)
	}
	return h.Sum(nil)
}

// Write bundles it into one file.
func (p Program) Write(script string, format api.Format) error {
	files := api.Plugin{Name: "embedded", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `\.ts$`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: path.Join(p.Dir, args.Path), Namespace: "embedded"}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "embedded"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			source, err := p.Source.ReadFile(args.Path)
			return api.OnLoadResult{Contents: new(string(source)), Loader: api.LoaderTS}, err
		})
	}}
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{"main.ts"}, Outfile: script, Write: true, AbsWorkingDir: filepath.Dir(script), LogLevel: api.LogLevelSilent,
		Bundle: true, Format: format, Platform: api.PlatformNode, Target: api.ES2022, Plugins: []api.Plugin{files},
	})
	if len(result.Errors) > 0 {
		return fmt.Errorf("writing %s: %s", filepath.Base(script), result.Errors[0].Text)
	}
	return nil
}
