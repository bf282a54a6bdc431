package rust

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"footlight/discovery/project"
	"footlight/discovery/rust/rusttests"
	"footlight/discovery/wasm"
	"footlight/executor"
	"footlight/results"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700)); err != nil {
		t.Fatal(err)
	}
}

func TestFindsTheCLIOfTheCratesVersion(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the programs are shell scripts")
	}
	dir := t.TempDir()
	settings := &project.Project{Env: map[string]string{"PATH": dir + "/path", "CARGO_HOME": dir + "/cargo", "WASM_PACK_CACHE": dir + "/pack"}}
	const install = "run: cargo install wasm-bindgen-cli --locked --version 0.2.99"
	if _, err := findCLI(t.Context(), settings, "0.2.99"); err == nil || !strings.HasSuffix(err.Error(), "not installed; "+install) {
		t.Errorf("with none: %v", err)
	}
	installed := map[string]string{"0.2.100": "path", "0.2.101": "cargo/bin", "0.2.102": "pack/wasm-bindgen-1f2e"}
	for version, folder := range installed {
		write(t, filepath.Join(dir, folder, "wasm-bindgen"), "#!/bin/sh\necho wasm-bindgen "+version+"\n")
	}
	for version, folder := range installed {
		if got, err := findCLI(t.Context(), settings, version); got != filepath.Join(dir, folder, "wasm-bindgen") {
			t.Errorf("for %s: %q, %v", version, got, err)
		}
	}
	if _, err := findCLI(t.Context(), settings, "0.2.99"); err == nil || !strings.Contains(err.Error(), "but found") || !strings.HasSuffix(err.Error(), install) {
		t.Errorf("with others: %v", err)
	}
}

func TestAnOldCrateIsRefusedWithTheWayOut(t *testing.T) {
	name := rusttests.BindgenSection
	section := fmt.Sprintf(`%c%s{"schema_version":"0.2.88","version":"0.2.89"}`, len(name), name)
	const noFunctions = "\x00asm\x01\x00\x00\x00\x03\x01\x00\x0a\x01\x00"
	module, err := wasm.Parse(fmt.Appendf(nil, "%s\x00%c%s", noFunctions, len(section), section))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := bindgenVersion(module); err == nil || !strings.HasSuffix(err.Error(), "0.2.90 or later; run: cargo update") {
		t.Errorf("got %v", err)
	}
}

func TestBuildErrors(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "src", "lib.rs"), "\ufeff(\"🍎\", wrong!())\r\n")
	const head = `{"reason":"compiler-message","target":{"kind":["lib"]},"message":{"level":"error",`
	noCore := head + `"message":"can't find crate for core","children":[{"level":"note","message":"the ` + "`wasm32-unknown-unknown`" + ` target may not be installed"}]}}`
	if err := buildError(parseMessages(noCore), "", places{dir, dir}); !errors.Is(err, errNoTarget) {
		t.Errorf("without the target: %v", err)
	}

	inMacro := head + `"message":"mismatched types","spans":[{"file_name":"/elsewhere/macros.rs","line_start":9,"is_primary":true,` +
		`"expansion":{"span":{"file_name":"src/lib.rs","line_start":1,"column_start":7}}}]}}` + "\n"
	failed, ok := errors.AsType[*executor.BuildError](buildError(parseMessages(inMacro+inMacro), "", places{dir, dir}))
	if !ok || len(failed.Failures) != 1 {
		t.Fatalf("got %+v, want one failure", failed)
	}
	if got := failed.Failures[0]; !got.Compile || got.Path != filepath.Join(dir, "src", "lib.rs") || got.Line != 1 || got.Column != 7 {
		t.Errorf("got %+v, want the macro's use, after 7 UTF-16 units", got)
	}
}

func TestReadsFirefoxsStacks(t *testing.T) {
	got := places{}.failure("RuntimeError: unreachable executed\n" +
		"shop-1a2b.wasm.core[c5930c85a12de822]::panicking::panic_fmt@/a.wasm:wasm-function[7]:0x1f\n" +
		"shop-1a2b.wasm.shop::total::h0123456789abcdef@/a.wasm:wasm-function[9]:0x2c\n" +
		"real@/wasm-bindgen-test.js:740:20\n")
	if want := (results.Failure{Message: "RuntimeError: unreachable executed", Stack: []results.Frame{{Name: "shop::total"}}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAnUnknownReportIsNeverGreen(t *testing.T) {
	for _, r := range []report{{OK: true}, {OK: true, Text: "test a ... FAIL\n"}, {Text: "test a ... ok\n"}} {
		if got := (places{}).judge(r, nil).Outcome; got != results.Errored {
			t.Errorf("%+v is %s", r, got)
		}
	}
}

func TestASilentBuildScriptReadsItsWholePackage(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"data/rates.csv", "member/Cargo.toml", ".git/HEAD", "target/build/shop-1/output"} {
		write(t, filepath.Join(dir, name), "")
	}
	want := []string{dir, filepath.Join(dir, "data"), filepath.Join(dir, "data", "rates.csv")}
	if got := buildScriptInputs(dir, filepath.Join(dir, "target/build/shop-1/out")); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
