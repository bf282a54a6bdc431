package vite

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// clientURL is the module through which stylesheets enter the page. Those that the user's Vite makes import it too.
const clientURL = "/@vite/client"

const clientModule = `const sheets = new Map()
export function updateStyle(id, css) {
	if (typeof document === "undefined") return
	if (!sheets.has(id)) {
		const sheet = Object.assign(document.createElement("style"), { type: "text/css" })
		sheet.dataset.viteDevId = id
		sheets.set(id, document.head.appendChild(sheet))
	}
	sheets.get(id).textContent = css
}
export function removeStyle(id) {
	sheets.get(id)?.remove()
	sheets.delete(id)
}`

// builtin matches Node's own modules.
var builtin = regexp.MustCompile(`^(node:.+|(assert|async_hooks|buffer|child_process|cluster|console|constants|crypto|dgram|` +
	`diagnostics_channel|dns|domain|events|fs|http|http2|https|inspector|module|net|os|path|perf_hooks|process|punycode|querystring|` +
	`readline|repl|stream|string_decoder|sys|timers|tls|trace_events|tty|url|util|v8|vm|wasi|worker_threads|zlib)` +
	`(/(promises|strict|posix|win32|web|consumers|types))?)$`)

// builtinModule has nothing, and says so on use. The prototype does, since esbuild copies a module's own properties.
const builtinModule = `const name = %s
function complain(key) {
	const message = 'Module "' + name + '" has been externalized for browser compatibility. Cannot access "' + name + "." + key + '" in client code.'
	if (%t) console.warn(message)
	else throw new Error(message)
}
module.exports = Object.create(new Proxy({}, { get(_, key) { if (typeof key === "string" && key !== "__esModule" && key !== "then") complain(key) } }))
const imported = %s
if (imported) complain(imported)`

// The kinds of made modules, which begin their names.
const (
	builtinKind = "builtin "
	globKind    = "glob "
)

// externalized names the module that stands for one of Node's. As in Vite, an installed package is only warned,
// and a file of the project fails as it loads if it imports a name.
func externalized(specifier, importer string) string {
	if installedPath.MatchString(importer) {
		return builtinKind + specifier + " warn"
	}
	source, _ := os.ReadFile(importer) // one that is no file imports no name
	named := regexp.MustCompile(`(?m)^\s*import\s*(?:[\w$]+\s*,\s*)?\{\s*([\w$]+)[^}]*\}\s*from\s*["']` + regexp.QuoteMeta(specifier) + `["']`)
	if found := named.FindSubmatch(source); found != nil {
		return builtinKind + specifier + " throw " + string(found[1])
	}
	return builtinKind + specifier + " throw"
}

// IsBuiltin reports whether an import has led to what stands for one of Node's modules.
func IsBuiltin(found api.ResolveResult) bool {
	return found.Namespace == madeNamespace && strings.HasPrefix(found.Path, builtinKind)
}

func made(name string) api.OnResolveResult {
	return api.OnResolveResult{Path: name, Namespace: madeNamespace}
}

func (b *Build) loadMade(args api.OnLoadArgs) (api.OnLoadResult, error) {
	code := clientModule
	var err error
	if call, ok := strings.CutPrefix(args.Path, globKind); ok {
		code, err = b.globModule(args.Path, call)
	} else if rest, ok := strings.CutPrefix(args.Path, builtinKind); ok {
		name, rest, _ := strings.Cut(rest, " ")
		manner, imported, _ := strings.Cut(rest, " ")
		code = fmt.Sprintf(builtinModule, toJSON(name), manner == "warn", toJSON(imported))
	}
	return api.OnLoadResult{Contents: &code, ResolveDir: b.settings.Root}, err
}
