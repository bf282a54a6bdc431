package vite

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery"
)

const sheetNamespace = "sheet"

// stylesheet makes the script that puts a stylesheet into the page when it is imported. Only what
// a page imports then applies, and in the order of its imports, however the bundles share their code.
func (b *Build) stylesheet(m *module) []api.Message {
	entry := "import " + toJSON(m.Path)
	if strings.HasSuffix(m.Path, ".module.css") {
		// Unlike an ES module, this gives each class as a name without listing them.
		entry = fmt.Sprintf("module.exports = require(%s)", toJSON(m.Path))
	}
	result := api.Build(api.BuildOptions{
		Stdin: &api.StdinOptions{Contents: entry}, AbsWorkingDir: b.esbuild.InitialOptions.AbsWorkingDir, Outfile: "sheet.js",
		Bundle: true, Format: api.FormatCommonJS, Charset: api.CharsetUTF8, LogLevel: api.LogLevelSilent,
		Plugins: []api.Plugin{b.sheetPlugin(m)},
	})
	for _, message := range result.Errors {
		if at := message.Location; at != nil {
			at.File, at.Namespace = sheetFile(strings.TrimPrefix(at.File, sheetNamespace+":")), "file"
		}
	}
	if len(result.Errors) > 0 {
		return result.Errors
	}
	outputs := map[string]string{}
	for _, file := range result.OutputFiles {
		outputs[filepath.Ext(file.Path)] = string(file.Contents)
	}
	css := sheetComment.ReplaceAllString(outputs[".css"], "")
	if m.Code = exporting(css); !asks(m.Query, "inline") {
		m.Code = fmt.Sprintf("require(%q).updateStyle(%s, %s);\n%s", clientURL, toJSON(m.Path), toJSON(css), outputs[".js"])
	}
	return nil
}

var sheetComment = regexp.MustCompile(`(?m)^/\* ` + sheetNamespace + `:.* \*/\n`)

// sheetName ends in a name of the file's own. esbuild begins local class names with it, and would
// otherwise give the same ones to files of the same name.
func (b *Build) sheetName(file string) string {
	sum := sha256.Sum256([]byte(discovery.Rel(b.settings.Root, file)))
	return filepath.Join(file, fmt.Sprintf("m%x.css", sum[:3]))
}

func sheetFile(name string) string { return filepath.Dir(name) }

// sheetPlugin follows a stylesheet's imports and URLs by the rules of the outer build.
func (b *Build) sheetPlugin(m *module) api.Plugin {
	return api.Plugin{Name: sheetNamespace, Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if args.Namespace != sheetNamespace {
				return api.OnResolveResult{Path: b.sheetName(m.Path), Namespace: sheetNamespace}, nil
			}
			asWritten := api.OnResolveResult{Path: args.Path, External: true}
			if remoteURL.MatchString(args.Path) || strings.HasPrefix(args.Path, "#") || b.publicFile(args.Path) != "" {
				return asWritten, nil
			}
			args.Importer, args.Namespace = sheetFile(args.Importer), "file"
			found := b.locate(b.unalias(args.Path), args)
			switch {
			case args.Kind == api.ResolveCSSURLToken && len(found.Errors) > 0:
				return asWritten, nil
			case args.Kind == api.ResolveCSSURLToken:
				return api.OnResolveResult{Path: b.site.Serve(found.Path) + found.Suffix, External: true}, nil
			case len(found.Errors) > 0:
				return api.OnResolveResult{}, fmt.Errorf("could not resolve %q", args.Path)
			}
			return api.OnResolveResult{Path: b.sheetName(found.Path), Namespace: sheetNamespace}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			file, loader := sheetFile(args.Path), api.LoaderCSS
			if strings.HasSuffix(file, ".module.css") || strings.HasSuffix(m.Path, ".module.css") {
				loader = api.LoaderLocalCSS
			}
			b.depend(m.Path+m.Query, file)
			source, err := os.ReadFile(file)
			return api.OnLoadResult{Contents: new(string(source)), Loader: loader, ResolveDir: filepath.Dir(file)}, err
		})
	}}
}

var postCSSKey = regexp.MustCompile(`"postcss"\s*:\s*\{`)

// findPostCSS reports whether there may be a config of PostCSS for a root, and which files decide that.
func findPostCSS(root string) (found bool, inputs []string) {
	const names = "postcss.config.js postcss.config.cjs postcss.config.mjs postcss.config.ts postcss.config.cts postcss.config.mts .postcssrc " +
		".postcssrc.json .postcssrc.yaml .postcssrc.yml .postcssrc.js .postcssrc.cjs .postcssrc.mjs .postcssrc.ts .postcssrc.cts .postcssrc.mts"
	for dir := root; !found; dir = filepath.Dir(dir) {
		manifest, _ := os.ReadFile(filepath.Join(dir, "package.json")) // most folders have none
		found = postCSSKey.Match(manifest)
		for name := range strings.FieldsSeq(names) {
			inputs = append(inputs, filepath.Join(dir, name))
			found = found || isFile(filepath.Join(dir, name))
		}
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil || dir == filepath.Dir(dir) {
			break
		}
	}
	return found, inputs
}
