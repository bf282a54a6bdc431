package rust

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"

	"footlight/discovery/project"
	"footlight/discovery/rust/rusttests"
	"footlight/discovery/wasm"
	"footlight/executor"
	"footlight/executor/host"
)

const (
	// workerPath is at the top, where a service worker has the whole origin as its scope.
	workerPath = "/__footlight-worker.js"
	inPage     = "page"
)

// program is a test binary, bound.
type program struct {
	settings *project.Project
	places   places
	// tests are in the order in which wasm-bindgen-test-runner runs them. Those of an old binary have only their exports.
	tests []rusttests.BinaryTest
	// scope is where they run: in the page, or in a kind of worker.
	scope  string
	files  bindings
	inputs []string
	// url is unique to this build, so a page can tell whether it has compiled it already.
	url string
}

func newProgram(module *wasm.Module, settings *project.Project, where places) (*program, error) {
	p := &program{settings: settings, places: where, url: host.Reserved + rand.Text() + ".wasm"}
	// The runtime takes its tests from the end. The order tells where a test leaves something behind for the next.
	for _, export := range slices.Backward(module.Exports()) {
		if test, ok := rusttests.FromExport(export); ok {
			p.tests = append(p.tests, test)
		}
	}
	var err error
	if len(p.tests) > 0 {
		p.scope, err = scopeOf(module, settings)
	}
	return p, err
}

// scopeOf reads what wasm_bindgen_test_configure! has asked for, or else the variable that does.
func scopeOf(module *wasm.Module, settings *project.Project) (string, error) {
	const node, emscripten = 5, 6
	scopes := []struct {
		mark            byte
		scope, variable string
	}{{1, inPage, "BROWSER"}, {2, "dedicated", "DEDICATED_WORKER"}, {3, "shared", "SHARED_WORKER"}, {4, "service", "SERVICE_WORKER"}}
	marks := module.Custom("__wasm_bindgen_test_unstable")
	for _, s := range scopes {
		if _, set := lookupEnv(settings, "WASM_BINDGEN_USE_"+s.variable); slices.Contains(marks, s.mark) || set && len(marks) == 0 {
			return s.scope, nil
		}
	}
	switch {
	case len(marks) == 0:
		return inPage, nil
	case slices.Contains(marks, node):
		return "", errors.New("the tests are configured with run_in_node_experimental, and Footlight runs tests only in a browser")
	case slices.Contains(marks, emscripten):
		return "", errors.New("the tests are configured with run_in_emscripten, which Footlight does not support")
	}
	return "", fmt.Errorf("wasm_bindgen_test_configure! asks for mode %d, which Footlight does not know", marks[0])
}

func (p *program) Inputs() []string { return p.inputs }

func (p *program) Size() (size int) {
	for _, file := range p.files {
		size += len(file)
	}
	return size
}

// site has the bound files, and behind them the package's own. It is isolated, as wasm-bindgen-test-runner's is.
func (p *program) site(page *executor.Page) executor.Site {
	files := bindings{
		p.url: p.files[wasmPath],
		// A service worker cannot import later.
		workerPath: fmt.Appendf(nil, "import * as glue from %q;\n%s", gluePath, page.Script("rust/worker")),
	}
	maps.Copy(files, p.files)
	_, open := lookupEnv(p.settings, "WASM_BINDGEN_TEST_NO_ORIGIN_ISOLATION")
	return executor.Site{
		Bridge: "rust", Body: `<pre id="output" hidden></pre>`, Isolated: !open, Files: files, Dir: p.places.dir, ImpliedExtension: ".js",
	}
}

// Load has the page compile the module. The document is the same for all programs.
func (p *program) Load(ctx context.Context, page *executor.Page) error {
	if err := p.site(page).Open(ctx, page); err != nil || p.scope != inPage {
		return err
	}
	return page.Send(ctx, "prepare", p.url)
}
