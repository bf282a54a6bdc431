package rusttests

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"footlight/discovery/tree"
)

// readArchive reads a crate whose root is the archive's comment. In it, @ stands for the attribute.
func readArchive(archive string) (*Crate, error) {
	parsed := txtar.Parse([]byte(strings.ReplaceAll(archive, "@", "#[wasm_bindgen_test]")))
	files := map[string]*File{}
	for _, file := range append(parsed.Files, txtar.File{Name: "src/lib.rs", Data: parsed.Comment}) {
		path := filepath.FromSlash(file.Name)
		files[path], _ = ParseFile(path, file.Data)
	}
	on := func(feature string) bool { return feature == "on" }
	return ReadCrate(filepath.FromSlash("src/lib.rs"), on, func(path string) *File { return files[path] })
}

func TestPaths(t *testing.T) {
	for name, c := range map[string]struct{ source, want string }{
		"forms": {`
			@ fn a() {} @ #[ignore] pub(crate) async fn b() -> Result<(), E> {}
			#[should_panic = "]"] #[::wasm_bindgen_test::wasm_bindgen_test(unsupported = test)] fn c() {}
			#[cfg_attr(target_arch = "wasm32", wasm_bindgen_test)] #[cfg_attr(not(target_arch = "wasm32"), test)] fn d() {}
			#[cfg_attr(unix, wasm_bindgen_test)] fn native() {} #[test] fn plain() {} #[wasm_bindgen_bench] fn bench() {}
			fn outer() { @ fn nested() {} } @ fn r#type() {} @ fn größe() {} @ const NOT: fn() = a; fn after() {}`,
			"a b c d nested r#type größe"},
		"renamed": {`
			use wasm_bindgen_test::{console_log, wasm_bindgen_test as test, wasm_bindgen_test as web};
			#[test] fn a() {} #[tokio::test] fn other() {}
			mod native { #[test] fn plain() {} }
			mod child { use super::*; use crate::test; #[web] fn b() {} #[test] fn c() {} }
			mod foreign { use tokio::test; #[test] fn other() {} }
			mod off { #[cfg(unix)] use wasm_bindgen_test::wasm_bindgen_test as test; #[test] fn plain() {} }`,
			"a child::b child::c"},
		"not code": {`
			// @ fn no() {}
			/* /* */ @ fn no() {} */ /** " */
			const A: &str = "\" @ fn no() {} \\"; const B: &[u8] = br##" "# @ fn no() {} \"##;
			fn chars<'a, 'b>(x: &'a str) { '"'; '\''; b'{'; '\u{7d}'; '\\'; '😀'; 'outer: loop { break 'outer } }
			macro_rules! make { ($n:ident) => { @ fn no() {} mod gone; } }
			fn expand() { quote! { @ fn no() {} } }
			@ fn a() {}`,
			"a"},
		"conditions": {`
			#[cfg(all(test, target_family = "wasm", any(windows, feature = "on")))] @ fn a() {}
			#[cfg(feature = "off")] @ fn no() {} #[cfg(not(feature = "on"))] mod no { @ fn no() {} }
			#[cfg(custom)] @ fn b() {} #[cfg(not(custom))] @ fn b() {} #[cfg(all(custom, target_os = "wasi"))] @ fn no() {}
			mod inner { #![cfg(any())] @ fn no() {} }
			cfg_if! { if #[cfg(unix)] { @ fn no() {} } else if #[cfg(test)] { @ fn c() {} } }`,
			"a b c"},
		"files": {`
			mod flat; mod deep; mod missing; #[path = "../x/odd.rs"] mod moved; #[path = "y"] mod inline { mod r#in; }
			#[cfg_attr(unix, path = "none.rs")] mod off; include!("part.rs");
-- src/flat.rs --
mod sub; #[path = "beside.rs"] mod one; mod inline { #[path = "below.rs"] mod two; }
-- src/flat/sub.rs --
@ fn t() {}
-- src/beside.rs --
@ fn t() {} #[path = "lib.rs"] mod circle;
-- src/flat/inline/below.rs --
@ fn t() {}
-- src/deep/mod.rs --
mod sub;
-- src/deep/sub.rs --
@ fn t() {}
-- x/odd.rs --
mod sub;
-- x/sub.rs --
@ fn t() {}
-- src/y/in.rs --
@ fn t() {}
-- src/off.rs --
#![cfg(feature = "off")]
@ fn no() {}
-- src/part.rs --
@ fn included() {}
-- src/stray.rs --
@ fn no() {}`,
			"flat::sub::t flat::one::t flat::inline::two::t deep::sub::t moved::sub::t inline::r#in::t included"},
		"half-typed": {`mod m { @ fn a() { call(1, [ } @ fn b() {} } @ fn @ fn c() { @ fn d() {} "`, "m::a m::b c d"},
	} {
		crate, err := readArchive(c.source)
		if diff := cmp.Diff(strings.Fields(c.want), crate.Paths); diff != "" || err != nil {
			t.Errorf("%s: %v (-want +got)\n%s", name, err, diff)
		}
	}
}

func TestMentions(t *testing.T) {
	for source, want := range map[string]bool{
		"macro_rules! m { () => { @ fn a() {} } } m!();":                  true,
		"use wasm_bindgen_test::*; suite!(a, b);":                         true,
		"wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_worker);": true,
		"#[cfg(unix)] use wasm_bindgen_test::*;":                          false,
		"// wasm_bindgen_test\n#[test] fn a() {}":                         false,
	} {
		if crate, _ := readArchive(source); crate.Mentioned != want {
			t.Errorf("%s: mentioned is %v", source, crate.Mentioned)
		}
	}
}

func TestPositionsAsPeopleSaveFiles(t *testing.T) {
	const clean = "/* 😀 */ mod a {\n  /// Doc.\n  @\n  fn b() {\n  }\n}\n@ fn a() {}\n"
	path := filepath.FromSlash("src/lib.rs")
	want := []tree.Location{
		{Path: path, Line: 1, Column: 9, EndLine: 6, EndColumn: 1},
		{Path: path, Line: 3, Column: 2, EndLine: 5, EndColumn: 3},
		{Path: path, Line: 7, EndLine: 7, EndColumn: 30},
	}
	for _, source := range []string{clean, "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n")} {
		crate, _ := readArchive(source)
		var got []tree.Location
		for _, node := range crate.Nodes("unit", crate.Paths) {
			got = append(got, node.Location)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got)\n%s", source, diff)
		}
	}
}

func TestModulesThatMultiplyAreRefused(t *testing.T) {
	var archive strings.Builder
	for i := range 40 {
		fmt.Fprintf(&archive, "\n-- src/%d.rs --\n#[path = \"%d.rs\"] mod a; #[path = \"%[2]d.rs\"] mod b;", i, i+1)
	}
	if _, err := readArchive(`#[path = "0.rs"] mod a;` + archive.String()); !errors.Is(err, ErrCrateTooLarge) {
		t.Errorf("got %v", err)
	}
}

func FuzzSource(f *testing.F) {
	f.Add(`use a::{b as c, *}; #[cfg(not(x))] mod m { #![cfg_attr(a, b)] @ fn t<'a>() { r#"x"#; '\u{1}' } } include!("lib.rs"); m! { mod n; }`)
	f.Add(strings.Repeat("#[a(", 2000))
	f.Add(`@ fn a() { "\`)
	f.Fuzz(func(t *testing.T, source string) {
		crate, _ := readArchive(source)
		for _, node := range crate.Nodes("unit", crate.Paths) {
			if node.Kind == tree.Test && (node.Line < 1 || node.EndLine < node.Line) {
				t.Errorf("a test must have a span: %+v", node)
			}
		}
	})
}

func BenchmarkCrate(b *testing.B) {
	for _, tests := range []int{1000, 10_000, 100_000} {
		var source strings.Builder
		for i := range tests {
			fmt.Fprintf(&source, "@\nfn t%d() {\n    assert_eq!(1 + 1, 2);\n}\n", i)
		}
		b.Run(fmt.Sprint(tests), func(b *testing.B) {
			for b.Loop() {
				crate, _ := readArchive(source.String())
				crate.Nodes("unit", crate.Paths)
			}
		})
	}
}
