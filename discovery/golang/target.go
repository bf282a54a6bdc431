package golang

import (
	"bytes"
	"go/build"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

const jsPackage = "syscall/js"

// fit is how a file stands to js/wasm.
type fit int

const (
	excluded fit = iota
	// portable files build for js/wasm without asking for it, as with no constraint or with !windows.
	portable
	// specific files build because their name or their constraint says js or wasm.
	specific
)

// target is js/wasm with a project's build tags.
type target struct {
	tags    string
	context build.Context
}

func newTarget(tags []string) *target {
	// The host's tool tags also describe its processor and its calling convention.
	experiments := slices.DeleteFunc(slices.Clone(build.Default.ToolTags), func(tag string) bool {
		return !strings.HasPrefix(tag, "goexperiment.") || strings.HasPrefix(tag, "goexperiment.regabi")
	})
	return &target{tags: strings.Join(tags, ","), context: build.Context{
		GOOS: "js", GOARCH: "wasm", Compiler: "gc",
		BuildTags: tags, ToolTags: experiments, ReleaseTags: build.Default.ReleaseTags,
	}}
}

func (t *target) fit(src *source) fit {
	result, known := src.fits[t.tags]
	if known {
		return result
	}
	nowhere := t.context
	nowhere.GOOS, nowhere.GOARCH = "no-system", "no-processor"
	switch {
	case slices.Contains(src.imports, "C") || !builds(t.context, src):
		result = excluded
	case builds(nowhere, src):
		result = portable
	default:
		result = specific
	}
	src.fits[t.tags] = result
	return result
}

// builds counts in a file whose constraint is malformed, so that the build reports it.
func builds(context build.Context, src *source) bool {
	context.OpenFile = func(string) (io.ReadCloser, error) {
		return io.NopCloser(io.MultiReader(bytes.NewReader(src.preamble), strings.NewReader("package p\n"))), nil
	}
	match, err := context.MatchFile(filepath.Split(src.path))
	return match || err != nil
}

// targetsBrowser reports whether a package has a file that is specific to js/wasm, or reaches syscall/js.
// It reads no more files than it must, and those of other packages last.
func (g *group) targetsBrowser(dir string) bool {
	var imports []string
	for _, wanted := range []func(string) bool{isTestFile, isOtherFile} {
		for _, src := range g.sources.in(dir, g.target, wanted) {
			if g.target.fit(src) == specific || slices.Contains(src.imports, jsPackage) {
				return true
			}
			imports = append(imports, src.imports...)
		}
	}
	return slices.ContainsFunc(imports, g.reachesJS)
}

// reachesJS follows imports through everything but the standard library, most of which uses syscall/js somewhere.
func (g *group) reachesJS(importPath string) bool {
	reaches, known := g.reaches[importPath]
	if known {
		return reaches
	}
	g.reaches[importPath] = false // ends an import cycle
	imports := g.importsOf(importPath)
	reaches = slices.Contains(imports, jsPackage) || slices.ContainsFunc(imports, g.reachesJS)
	g.reaches[importPath] = reaches
	return reaches
}

func (g *group) importsOf(importPath string) []string {
	dir, cached := g.module.locate(importPath)
	if dir == "" {
		return nil
	}
	if cached {
		return g.sources.cachedImports(dir, g.target)
	}
	var imports []string
	for _, src := range g.sources.in(dir, g.target, isOtherFile) {
		imports = append(imports, src.imports...)
	}
	return imports
}

// cachedImports reads a package in the module cache. That never changes, so it is read once and not watched.
func (s *sources) cachedImports(dir string, t *target) []string {
	key := [2]string{dir, t.tags}
	imports, known := s.cached[key]
	if known {
		return imports
	}
	pkg, err := t.context.ImportDir(dir, 0)
	// A package that is not downloaded yet is noted, so that a later check finds it.
	if err == nil || s.files.Has(dir) {
		s.cached[key] = pkg.Imports
	}
	return pkg.Imports
}
