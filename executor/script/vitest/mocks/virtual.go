package mocks

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery/script/jstests"
)

const (
	namespace = "footlight-mock"
	// pageLinker is the Linker of testpage/src/vitest/mocklinker.ts.
	pageLinker = "globalThis.__vitest_mocker__.linker"
	// graphPlaceholder is replaced in the output, since the graph is known only then. It has a line to itself.
	graphPlaceholder = "footlight-mock-graph"
)

// virtual is a generated module: its code, or the module that it hands over whole.
type virtual struct {
	code  string
	whole *module
}

// define returns the specifier of a module with the code.
func (l *linker) define(format string, arguments ...any) string {
	code := fmt.Sprintf(format, arguments...)
	return l.add(code, virtual{code: code})
}

func (l *linker) add(identity string, v virtual) string {
	const distinctBytes = 8
	sum := sha256.Sum256([]byte(identity))
	name := hex.EncodeToString(sum[:distinctBytes])
	l.mu.Lock()
	defer l.mu.Unlock()
	l.virtual[name] = v
	return namespace + ":" + name
}

func (l *linker) onLoad(args api.OnLoadArgs) (api.OnLoadResult, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	v := l.virtual[args.Path]
	m := v.whole
	if m == nil {
		return api.OnLoadResult{Contents: &v.code, ResolveDir: l.Root}, nil
	}
	loaded, specifier := api.OnLoadResult{ResolveDir: m.from.dir}, m.specifier
	switch {
	case !m.exists():
		return failing("Cannot find the module %q", specifier), nil
	case l.node(m.id).omitted:
		return failing("The original of %q does not build for a browser, and was imported while it was not mocked", specifier), nil
	case !m.isFile() || m.found.Suffix != "" || m.found.PluginData != nil:
		loaded.PluginData = m
	case !strings.HasPrefix(specifier, "."):
		specifier = m.found.Path
	}
	loaded.Contents = new(fmt.Sprintf("import * as namespace from %s; export { namespace }", literal(specifier)))
	return loaded, nil
}

func failing(format, specifier string) api.OnLoadResult {
	return api.OnLoadResult{Contents: new("export let namespace; throw new Error(" + literal(fmt.Sprintf(format, specifier)) + ")")}
}

func (l *linker) graph() string {
	return l.define("%s.gates = %s", pageLinker, literal(graphPlaceholder))
}

// computing returns the module that an import of a computed path needs.
func (l *linker) computing() string {
	l.mu.Lock()
	l.computes = true
	l.mu.Unlock()
	return l.graph()
}

// target returns an expression for the page's Target of a module. Since the module is required, esbuild makes
// it and its imports lazy, so that chunks cannot change their order.
func (l *linker) target(m *module) string {
	l.mu.Lock()
	l.node(m.id).loaded = true
	l.mu.Unlock()
	whole := literal(l.add(m.id, virtual{whole: m}))
	name := l.define("require(%s); module.exports = { id: %s, name: %s, load: () => import(%s), loadNow: () => require(%[4]s) }",
		literal(l.graph()), literal(m.id), literal(m.specifier), whole)
	return "require(" + literal(name) + ")"
}

// promise returns the module that stands for a dynamic import. With a "then", it decides anew what each import gives.
func (l *linker) promise(m *module) string {
	return l.define("export function then(resolve, reject) { %s.import(%s).then(resolve, reject) }", pageLinker, l.target(m))
}

// deferred returns the module that stands for an import statement of a file that mocks, or "" if it leads nowhere.
func (l *linker) deferred(from origin, specifier string, names []string) string {
	m := l.resolve(from, specifier)
	if !m.exists() {
		return ""
	}
	l.connect(from, m, true)
	return l.define("module.exports = %s.defer(%s, %s, %s)", pageLinker, literal(from.id), l.target(m), literal(names))
}

// gate returns the module that stands for a static import of one that may be mocked.
func (l *linker) gate(from origin, specifier string, m *module) string {
	target, wait := l.target(m), ""
	l.mu.Lock()
	early := l.node(m.id).early
	l.mu.Unlock()
	if early {
		wait = "import " + literal(l.define("await %s.awaitOriginal(%s)", pageLinker, target)) + ";"
	}
	// CommonJS, so that the names need not be known. Its default would be the whole of it.
	exports := literal(l.define("module.exports = %s.gate(%s, %s, %s)",
		pageLinker, target, literal(filepath.Base(from.path)), literal(namesTaken(from, specifier))))
	return l.define("%s export * from %s; export { __default as default } from %[2]s // for %s", wait, exports, literal(from.id))
}

// namesTaken returns the values that a file imports by name.
func namesTaken(from origin, specifier string) []string {
	names := []string{}
	s := readScript(from.path)
	if s.loader == api.LoaderTS || s.loader == api.LoaderTSX {
		s.source = string(api.Transform(s.source, api.TransformOptions{Loader: s.loader}).Code)
	}
	for _, statement := range s.linkage().Imports {
		for _, binding := range statement.Bindings {
			if statement.Specifier == specifier && binding.Imported != "*" {
				names = append(names, binding.Imported)
			}
		}
	}
	return names
}

// declare notes a call that names a module, and returns the module whose default export stands for its path.
func (l *linker) declare(from origin, call jstests.MockCall) string {
	m, standIn := l.resolve(from, call.Specifier), "undefined"
	mocks := call.Method == "mock" || call.Method == "doMock"
	spares := mocks && !call.Original && call.Factory
	if (mocks || call.Method == "importMock") && !call.Factory {
		if path := l.standIn(call.Specifier, m); path != "" {
			file := l.resolve(from, path)
			l.connect(from, file, true)
			standIn, spares = l.target(file), !call.Original
		}
	}
	inPackage := mocks && m.isInstalled() && !m.isCommonJS()
	l.mu.Lock()
	if inPackage && !l.inPackages {
		l.inPackages, l.stale = true, l.stale || l.passedPackages
	}
	n := l.node(m.id)
	if mocks && !n.gated {
		n.gated, l.stale = true, l.stale || n.direct
	}
	if spares {
		include(&l.node(from.id).replaces, m)
	} else {
		include(&l.node(from.id).wants, m)
	}
	l.mu.Unlock()
	format := "module"
	if m.isCommonJS() {
		format = "commonjs"
	} else if !m.isFile() {
		format = "generated"
	}
	return l.define("export default %s.name({ target: %s, standIn: %s, format: %q })", pageLinker, l.target(m), standIn, format)
}
