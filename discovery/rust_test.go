package discovery_test

import (
	"slices"
	"strings"
	"testing"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/rust/rusttests"
	"footlight/discovery/tree"
)

// newCrates writes an archive in which "CRATE name" begins a manifest that has the test crate, and "@name" is a test.
func newCrates(t *testing.T, archive string) *fixture {
	lines := strings.Split(archive, "\n")
	for i, line := range lines {
		if name, ok := strings.CutPrefix(line, "CRATE "); ok {
			lines[i] = "dev-dependencies.wasm-bindgen-test = '0.3'\n[package]\nedition = '2021'\nname = '" + name + "'"
		} else if name, ok := strings.CutPrefix(line, "@"); ok {
			lines[i] = rustTest(name)
		}
	}
	return newFixture(t, strings.Join(lines, "\n"))
}

func rustTest(name string) string { return "#[wasm_bindgen_test] fn " + name + "() {}" }

func TestCargoTargets(t *testing.T) {
	f := newCrates(t, `-- Cargo.toml --
CRATE my-shop
[lib]
path = "code/root.rs"
[[bin]]
name = "tool"
test = false
[[test]]
name = "renamed"
path = "tests/moved.rs"
[[test]]
name = "own"
harness = false
[[test]]
name = "gated"
required-features = ["extra"]
[[example]]
name = "tested"
test = true
[features]
extra = []
-- code/root.rs --
@lib
-- src/lib.rs --
@no
-- src/main.rs --
@main
-- src/bin/tool.rs --
@no
-- tests/moved.rs --
@moved
-- tests/own.rs --
@no
-- tests/gated.rs --
#[cfg(feature = "extra")]
@gated
-- tests/folder/main.rs --
@folder
-- tests/common/mod.rs --
@no
-- tests/native.rs --
#[test] fn no() {}
-- tests/made.rs --
use wasm_bindgen_test::*;
suite!(a, b);
-- examples/tested.rs --
@example
-- examples/other.rs --
@no
`).scan()
	f.expect("my-shop > code/root.rs > lib", "my-shop > examples/tested.rs > example", "my-shop > src/main.rs > main",
		"my-shop > tests/folder/main.rs > folder", "my-shop > tests/made.rs", "my-shop > tests/moved.rs > moved")
	equal(t, project.CargoTarget{Manifest: f.path("Cargo.toml"), Package: "my-shop", WorkspaceDir: f.dir, Kind: "test", Name: "renamed"},
		f.node("tests/moved.rs").Unit.Cargo)

	equal(t, []string{"my-shop > tests/gated.rs"}, f.named("tests/gated.rs"))
	equal(t, []string{"--test=gated", "--features=extra"}, f.node("tests/gated.rs").Unit.Cargo.Flags())
	f.node("gated")

	f.write("Cargo.toml", "\uFEFF[package]\r\nname = 'p'\r\nautotests = false\r\nautobins = false\r\n[dependencies]\r\nwasm-bindgen-test = '0.3'\r\n")
	f.scan().expect("p > src/lib.rs > no")
}

const cargoWorkspace = `-- Cargo.toml --
[workspace]
members = ["crates/*"]
exclude = ["crates/out"]
dependencies.web = { package = "wasm-bindgen-test", version = "0.3" }
-- crates/a/Cargo.toml --
package.name = "a"
dependencies.helper.path = "../../helper"
target.'cfg(target_arch = "wasm32")'.dev-dependencies.web.workspace = true
features = { default = ["base"], base = [], more = ["most"], most = [] }
-- crates/a/src/lib.rs --
mod cart;
#[cfg(feature = "most")]
@most
#[cfg(feature = "base")]
@base
-- crates/a/src/cart/mod.rs --
mod plain;
@adds
-- crates/a/src/cart/plain.rs --
-- crates/native/Cargo.toml --
package.name = "native"
-- crates/native/src/lib.rs --
#[test] fn no() {}
-- crates/out/Cargo.toml --
CRATE out
-- crates/out/src/lib.rs --
@excluded
-- helper/Cargo.toml --
CRATE helper
-- helper/src/lib.rs --
@helps
-- target/package/copy/Cargo.toml --
CRATE copy
[workspace]
-- target/package/copy/src/lib.rs --
@no
`

func TestCargoWorkspace(t *testing.T) {
	f := newCrates(t, cargoWorkspace).scan()
	f.expect("a > src/lib.rs > base", "a > src/lib.rs > cart > adds", "helper > src/lib.rs > helps")
	equal(t, false, slices.Contains(discovery.Walk(f.dir), f.path("target")))
	for name, want := range map[string]string{
		"crates/out":                 "out > src/lib.rs",
		"crates/a/Cargo.toml":        "a > src/lib.rs",
		"crates/a/src/lib.rs:4":      "a > src/lib.rs > base",
		"crates/a/src/lib.rs:1":      "a > src/lib.rs > cart",
		"crates/a/src/cart":          "a > src/lib.rs > cart > adds",
		"crates/a/src/cart/mod.rs":   "a > src/lib.rs > cart > adds",
		"crates/a/src/cart/plain.rs": "a > src/lib.rs",
	} {
		equal(t, []string{want}, f.named(name))
	}

	f.write("footlight.json", `{"features": ["more"], "buildFlags": ["--no-default-features"]}`)
	f.write("crates/out/footlight.json", `{"tags": ["go"], "buildFlags": ["-trimpath"]}`)
	f.scan().expect("a > src/lib.rs > cart > adds", "a > src/lib.rs > most", "helper > src/lib.rs > helps", "out > src/lib.rs > excluded")
	for name, flags := range map[string][]string{"a": {"--features=more", "--no-default-features"}, "helper": {"--no-default-features"}, "out": nil} {
		equal(t, flags, f.Tree().Children(f.node(name).ID)[0].Unit.Project.BuildFlags)
	}
}

func TestRustEdits(t *testing.T) {
	f := newCrates(t, "-- Cargo.toml --\nCRATE p\n-- src/lib.rs --\nmod later;\n@a\n#[cfg(custom)]\n@guess\n").watch()
	unit := f.node("src/lib.rs").Unit
	f.Tree().Refute([]tree.ID{f.node("guess").ID})
	f.write("tests/web.rs", rustTest("w"))
	f.await("p > src/lib.rs > a", "p > tests/web.rs > w")
	equal(t, true, unit == f.node("src/lib.rs").Unit)

	f.edit("src/lib.rs", "mod later;")
	f.expect("p > tests/web.rs > w")
	f.edit("src/later.rs", rustTest("draft"))
	f.expect("p > src/lib.rs > later > draft", "p > tests/web.rs > w")
	f.edit("src/later.rs", `fn typing() { " `+rustTest("draft"))
	f.expect("p > src/lib.rs > later > draft", "p > tests/web.rs > w")

	f.write("Cargo.toml", "[dev-dependencies]\nwasm-bindgen-test = \n")
	f.await("Cargo.toml")
	contains(t, f.node("Cargo.toml").Error, "Cargo.toml:2: ")
	f.write("Cargo.toml", "dev-dependencies.wasm-bindgen-test = '0.3'\n")
	contains(t, f.scan().node("Cargo.toml").Error, "a [package] with a name")
}

// exporting returns a module of one function that has several names. They must be few and short.
func exporting(names ...string) []byte {
	exports := []byte{byte(len(names))}
	for _, name := range names {
		exports = append(append(exports, byte(len(name))), name+"\x00\x00"...)
	}
	return slices.Concat([]byte("\x00asm\x01\x00\x00\x00\x01\x04\x01\x60\x00\x00\x03\x02\x01\x00\x07"),
		[]byte{byte(len(exports))}, exports, []byte("\x0a\x04\x01\x02\x00\x0b"))
}

func TestRustBinaries(t *testing.T) {
	f := newCrates(t, cargoWorkspace)
	binary := exporting("main", "__wbgt__a::cart::adds", "__wbgt_$_a::made")
	f.writeBytes("target/a-1f.wasm", binary)
	equal(t, []string{"my café > target/a-1f.wasm"}, f.named("target/a-1f.wasm"))
	f.expect("my café > target/a-1f.wasm > cart > adds", "my café > target/a-1f.wasm > made")
	adds := f.node("adds")
	equal(t, rusttests.Lineage(f.node("target/a-1f.wasm").ID, "cart::adds")[1].ID, adds.ID)
	equal(t, tree.Location{Path: f.path("crates/a/src/cart/mod.rs"), Line: 2, EndLine: 2, EndColumn: 33}, adds.Location)

	f.writeBytes("app.wasm", append(exporting("main"), "\x00\x19\x17__wasm_bindgen_unstable."...))
	f.named("app.wasm")
	contains(t, f.node("app.wasm").Error, "has no #[wasm_bindgen_test] functions")

	f = newFixture(t, "-- footlight.json --\n{\"outputs\": [\"dist\"]}")
	f.writeBytes("dist/tests.wasm", binary)
	f.writeBytes("dist/app.wasm", exporting("main"))
	f.writeBytes("old.test.wasm", exporting("__wbgt_adds_0"))
	f.watch().expect("my café > dist/tests.wasm > cart > adds", "my café > dist/tests.wasm > made", "my café > old.test.wasm")
	equal(t, true, f.node("old.test.wasm").Open)
	f.writeBytes("dist/tests.wasm", exporting("__wbgt__a::new"))
	f.await("my café > dist/tests.wasm > new", "my café > old.test.wasm")
}
