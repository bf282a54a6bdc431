package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

func rustRows() []row {
	return []row{{"rust-rerun", inCrate(rustRerun)}, {"rust-cold", inCrate(rustCold)}}
}

const wasmTarget = "--target=wasm32-unknown-unknown"

// The crate has one test binary, so that the peer starts its browser only once.
const badgeManifest = `[package]
name = "badge"
version = "0.1.0"
edition = "2021"

[lib]
test = false
doctest = false

[dependencies]
wasm-bindgen = "=%s"
web-sys = { version = "0.3", features = ["Document", "Element", "HtmlElement", "Window"] }

[dev-dependencies]
wasm-bindgen-test = "0.3"
`

const badgeLibrary = `use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

pub fn show(text: &str) -> HtmlElement {
    let document = web_sys::window().unwrap().document().unwrap();
    let element = document.create_element("span").unwrap();
    element.set_text_content(Some(text));
    document.body().unwrap().append_child(&element).unwrap();
    element.unchecked_into()
}
`

const badgeCrateTests = `use wasm_bindgen_test::*;

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen_test]
fn text() {
    assert_eq!(badge::show("3 new").text_content().unwrap(), "3 new");
}

#[wasm_bindgen_test]
fn layout() {
    assert!(badge::show("wide").offset_width() > 0);
}
`

// rustSetting is the small crate, already built, and the peer to run in it.
type rustSetting struct {
	*lab
	dir  string
	peer contender
}

// inCrate gives a row a crate of its own. Both tools go through Cargo, and share what it has built.
func inCrate(measure func(context.Context, rustSetting) (figures, error)) func(context.Context, *lab) (figures, error) {
	return func(ctx context.Context, l *lab) (figures, error) {
		about, err := exec.CommandContext(ctx, "wasm-bindgen-test-runner", "--version").Output()
		if err != nil {
			return figures{}, fmt.Errorf("asking wasm-bindgen-test-runner for its version; make bench installs it: %w", err)
		}
		name := strings.TrimSpace(string(about))
		_, version, _ := strings.Cut(name, " ")
		built, err := peerDir("cargo-target")
		if err != nil {
			return figures{}, err
		}
		dir, err := l.workload(map[string]string{
			"Cargo.toml":         fmt.Sprintf(badgeManifest, version),
			"src/lib.rs":         badgeLibrary,
			"tests/page.rs":      badgeCrateTests,
			".cargo/config.toml": fmt.Sprintf("build.target-dir = %q\ntarget.wasm32-unknown-unknown.runner = \"wasm-bindgen-test-runner\"\n", built),
			"webdriver.json":     fmt.Sprintf(`{"goog:chromeOptions": {"binary": %q}}`, l.browser),
		})
		if err != nil {
			return figures{}, err
		}
		manifest := "--manifest-path=" + filepath.Join(dir, "Cargo.toml")
		if err := setUp(ctx, []string{"CARGO_TARGET_DIR=" + built}, "cargo", "test", "--no-run", wasmTarget, manifest); err != nil {
			return figures{}, err
		}
		driver, err := exec.LookPath("chromedriver")
		if err != nil {
			return figures{}, err
		}
		return measure(ctx, rustSetting{l, dir, l.program(name, dir, libtestCounts, "env", "CHROMEDRIVER="+driver, "cargo", "test", wasmTarget)})
	}
}

func rustRerun(ctx context.Context, r rustSetting) (figures, error) {
	return r.inEditor(ctx, r.dir, func(e *editor) (figures, error) {
		return race{
			work: "Rerun a Rust crate from the editor", target: 10, check: badgeVerdicts, warm: true,
			footlight: e.runAll(), peers: []contender{r.peer},
		}.measure(ctx, r.rounds)
	})
}

func rustCold(ctx context.Context, r rustSetting) (figures, error) {
	return race{
		work: "One Rust crate, cold, from the command line", target: 2, check: badgeVerdicts,
		footlight: r.cli(r.dir), peers: []contender{r.peer},
	}.measure(ctx, r.rounds)
}

var libtestVerdict = regexp.MustCompile(`(?m)^test \S+ \.\.\. (ok|FAIL|ignored)`)

func libtestCounts(stdout []byte) counts {
	return countMatches(libtestVerdict, stdout, map[string]string{"ok": "passed", "FAIL": "failed", "ignored": "skipped"})
}
