package rust

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/mod/semver"

	"footlight/discovery/project"
	"footlight/discovery/rust/rusttests"
	"footlight/discovery/wasm"
	"footlight/results/userfile"
)

const (
	// The bound files have the names that wasm-bindgen-test-runner gives them: tests load them into their own workers.
	boundName = "wasm-bindgen-test"
	gluePath  = "/" + boundName + ".js"
	wasmPath  = "/" + boundName + "_bg.wasm"

	oldestBindgen = "0.2.90"
)

// bindings are the files that wasm-bindgen makes of a module, by their URL paths.
type bindings map[string][]byte

var versionMark = regexp.MustCompile(`\{"schema_version":"[^"]*","version":"([\d.]+)`)

// bindgenVersion returns the version of the wasm-bindgen crate in a module.
func bindgenVersion(module *wasm.Module) (string, error) {
	mark := versionMark.FindSubmatch(module.Custom(rusttests.BindgenSection))
	if mark == nil {
		return "", fmt.Errorf("the binary has no %s section; if wasm-bindgen has bound it, name the one that Cargo made", rusttests.BindgenSection)
	}
	version := string(mark[1])
	switch {
	case semver.Compare("v"+version, "v"+oldestBindgen) < 0:
		return "", fmt.Errorf("the tests use wasm-bindgen %s, and Footlight needs %s or later; run: cargo update", version, oldestBindgen)
	case semver.MajorMinor("v"+version) != "v0.2":
		return "", fmt.Errorf("the tests use wasm-bindgen %s, and this Footlight knows only 0.2", version)
	}
	return version, nil
}

// bindFlags are those that give what wasm-bindgen-test-runner would, under the same variables.
func bindFlags(settings *project.Project) []string {
	flags := []string{"--target=web", "--no-typescript", "--out-name=" + boundName}
	if _, off := lookupEnv(settings, "WASM_BINDGEN_NO_DEBUG"); !off {
		flags = append(flags, "--debug")
	}
	for _, option := range [][2]string{
		{"WASM_BINDGEN_SPLIT_LINKED_MODULES", "--split-linked-modules"},
		{"WASM_BINDGEN_KEEP_LLD_EXPORTS", "--keep-lld-exports"},
		{"WASM_BINDGEN_JS_STRING_BUILTINS", "--js-string-builtins"},
	} {
		if _, on := lookupEnv(settings, option[0]); on {
			flags = append(flags, option[1])
		}
	}
	return flags
}

// bind gives the program its files, unless it has no tests. The module holds all that they are made from, snippets too.
func (p *program) bind(ctx context.Context, module *wasm.Module, tempDir func() (string, error)) error {
	if len(p.tests) == 0 {
		return nil
	}
	version, err := bindgenVersion(module)
	if err != nil {
		return err
	}
	flags := bindFlags(p.settings)
	key := sha256.Sum256(fmt.Append(nil, sha256.Sum256(module.Bytes), flags))
	cache, noCache := userfile.CacheDir("wasm-bindgen")
	entry := filepath.Join(cache, fmt.Sprintf("%x", key))
	if noCache == nil {
		p.files = recall(entry)
	}
	if p.files == nil {
		if p.files, err = runBindgen(ctx, p.settings, module, version, flags, tempDir); err != nil {
			return err
		}
		if noCache == nil {
			remember(entry, p.files)
		}
	}
	p.files[gluePath] = withoutStart(p.files[gluePath])
	return nil
}

func runBindgen(ctx context.Context, settings *project.Project, module *wasm.Module, version string, flags []string, tempDir func() (string, error)) (bindings, error) {
	program, err := findCLI(ctx, settings, version)
	if err != nil {
		return nil, err
	}
	work, err := tempDir()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)
	// Cargo's own file may have been built again by now.
	input, output := filepath.Join(work, "tests.wasm"), filepath.Join(work, "bound")
	if err := os.WriteFile(input, module.Bytes, 0o600); err != nil {
		return nil, err
	}
	if _, stderr, err := runTool(ctx, settings, program, append(flags, "--out-dir="+output, input)...); err != nil {
		return nil, fmt.Errorf("wasm-bindgen %s failed: %s", version, cmp.Or(stderr, err.Error()))
	}
	files, bound := bindings{}, os.DirFS(output)
	return files, fs.WalkDir(bound, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files["/"+name], err = fs.ReadFile(bound, name)
		}
		return err
	})
}

var needsWholeStart = regexp.MustCompile(`shared: ?true|WebAssembly\.promising`)

// withoutStart keeps `main` and any #[wasm_bindgen(start)] function from running, as wasm-bindgen-test-runner does
// with an option that the CLI lacks. The rest of the module's start is one call of an import, unless it has to set up
// threads or promise integration.
func withoutStart(glue []byte) []byte {
	if needsWholeStart.Match(glue) {
		return glue
	}
	const setUp = "for (const imports of Object.values(__wbg_get_imports())) imports.__wbindgen_init_externref_table?.();"
	return bytes.Replace(glue, []byte("wasm.__wbindgen_start();"), []byte(setUp), 1)
}
