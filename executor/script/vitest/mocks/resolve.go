package mocks

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/executor/script/vite"
)

// origin is a module that imports.
type origin struct{ id, namespace, path, dir string }

func originOf(namespace, path, dir string) origin {
	return origin{idOf(namespace, path), namespace, path, dir}
}

// idOf names a module, for the page too.
func idOf(namespace, path string) string {
	if namespace == "file" {
		return filepath.ToSlash(path)
	}
	return namespace + ":" + path
}

type request struct{ namespace, dir, specifier string }

// module is where an import leads.
type module struct {
	// id has the query, and node is the same without it.
	id, node string
	// specifier and from are one way to import it.
	specifier string
	from      origin
	found     api.ResolveResult
	// isCommonJS is true of an installed file that is no ES module.
	isCommonJS func() bool
}

func (m *module) exists() bool { return len(m.found.Errors) == 0 }
func (m *module) isFile() bool { return m.exists() && m.found.Namespace == "file" }

func (m *module) isInstalled() bool { return m.isFile() && isInstalled(m.found.Path) }

func (l *linker) resolve(from origin, specifier string) *module {
	key := request{from.namespace, from.dir, specifier}
	l.mu.Lock()
	m := l.resolved[key]
	l.mu.Unlock()
	if m != nil {
		return m
	}
	m = &module{specifier: specifier, from: from, found: l.build.Resolve(specifier, api.ResolveOptions{
		Importer: from.path, Namespace: from.namespace, ResolveDir: from.dir, Kind: api.ResolveJSImportStatement, PluginData: inner{},
	})}
	m.isCommonJS = sync.OnceValue(func() bool {
		if extension := filepath.Ext(m.found.Path); !m.isInstalled() || extension != ".js" && extension != ".cjs" {
			return false
		}
		source, _ := os.ReadFile(m.found.Path) // the build reports a file that cannot be read
		return !script{source: string(source)}.linkage().Module
	})
	if m.node = idOf(m.found.Namespace, m.found.Path); !m.exists() {
		m.node = idOf("missing", filepath.Join(from.dir, specifier))
	}
	m.id = m.node + m.found.Suffix
	// What stands for one of Node's modules differs with the importer, and all of them are mocked as one.
	if vite.IsBuiltin(m.found) {
		m.id = idOf("builtin", specifier)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.modules[m.id] = cmp.Or(l.modules[m.id], m)
	l.resolved[key] = l.modules[m.id]
	return l.modules[m.id]
}

func (l *linker) onResolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	if name, ok := strings.CutPrefix(args.Path, namespace+":"); ok {
		return api.OnResolveResult{Path: name, Namespace: namespace}, nil
	}
	if m, ok := args.PluginData.(*module); ok {
		return m.resolution(), nil
	}
	_, isInner := args.PluginData.(inner)
	isEntry := args.Kind == api.ResolveJSRequireCall && args.Namespace == l.entries
	isDynamic := isEntry || args.Kind == api.ResolveJSDynamicImport
	if isInner || args.Namespace == namespace || !isDynamic && args.Kind != api.ResolveJSImportStatement || !l.follows(args.Importer) {
		return api.OnResolveResult{}, nil
	}
	path, _, _ := strings.Cut(args.Importer, "?")
	from := originOf(args.Namespace, path, args.ResolveDir)
	m := l.resolve(from, args.Path)
	if !m.exists() || m.found.External || isInstalled(path) && m.isCommonJS() {
		return api.OnResolveResult{}, nil
	}
	var name string
	switch isGated := l.connect(from, m, isDynamic); {
	case !isGated && !isDynamic:
		// Only what esbuild has resolved by itself gets its tsconfig and its package's settings.
		return api.OnResolveResult{}, nil
	case isEntry:
		name = l.define("module.exports = %s.import(%s)", pageLinker, l.target(m))
	case isDynamic:
		name = l.promise(m)
	default:
		name = l.gate(from, args.Path, m)
	}
	return api.OnResolveResult{Path: strings.TrimPrefix(name, namespace+":"), Namespace: namespace}, nil
}

func (m *module) resolution() api.OnResolveResult {
	return api.OnResolveResult{
		Path: m.found.Path, Namespace: m.found.Namespace, Suffix: m.found.Suffix, External: m.found.External, PluginData: m.found.PluginData,
	}
}

// standIn returns the file in a __mocks__ folder that stands for a module, or "".
func (l *linker) standIn(specifier string, m *module) string {
	const byNameFrom = 5 // since then, a package that is linked also goes by its name
	isOwn := m.isFile() && !m.isInstalled()
	if !isOwn || l.Major >= byNameFrom && !strings.HasPrefix(specifier, ".") {
		if found := l.fileNamed(filepath.Join(l.Root, "__mocks__", specifier)); found != "" || !isOwn {
			return found
		}
	}
	beside := filepath.Join(filepath.Dir(m.found.Path), "__mocks__", filepath.Base(m.found.Path))
	if _, err := os.Stat(beside); err == nil {
		return beside
	}
	l.lookedFor(beside)
	return ""
}

// fileNamed returns the file that has a path but for its extension, or the index of such a folder.
func (l *linker) fileNamed(stem string) string {
	dir := filepath.Dir(stem)
	entries, _ := os.ReadDir(dir) // most projects have no such folder
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if strings.TrimSuffix(path, filepath.Ext(path)) != stem {
			continue
		}
		if !entry.IsDir() {
			return path
		}
		if index := l.fileNamed(filepath.Join(path, "index")); index != "" {
			return index
		}
	}
	for extension := range strings.FieldsSeq(".js .jsx .mjs .cjs .ts .tsx .mts") {
		l.lookedFor(stem + extension)
		l.lookedFor(filepath.Join(stem, "index"+extension))
	}
	return ""
}

func (l *linker) lookedFor(path string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.absent[path] = true
}
