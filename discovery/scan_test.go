package discovery_test

import (
	"os"
	"strings"
	"testing"

	"footlight/discovery"
	"footlight/discovery/tree"
)

const usesJS = "package p\n\nimport _ \"syscall/js\"\n"

func TestClaimsPackagesThatTargetTheBrowser(t *testing.T) {
	f := newFixture(t, shopModule+`
-- constraint/a_test.go --
//go:build js && wasm
TEST Constraint
-- constraint/b_test.go --
//go:build !js
TEST Native
-- constraint/c_linux_test.go --
TEST Linux
-- constraint/cgo_test.go --
//go:build cgo
TEST Cgo
-- name/a_wasm.go --
package p
-- name/a_test.go --
TEST Name
-- direct/a.go --
`+usesJS+`
-- direct/a_test.go --
TEST Direct
-- indirect/a.go --
package p
import _ "example.com/shop/middle"
-- indirect/a_test.go --
TEST Indirect
-- middle/a.go --
package p
import _ "example.com/shop/direct"
-- portable/a.go --
//go:build !windows

package p
import (
	_ "example.com/shop/testonly"
	_ "net/http"
)
-- portable/a_test.go --
TEST Portable
-- testonly/helper_test.go --
`+usesJS+`
-- cycle/a.go --
package p
import _ "example.com/shop/cycle"
-- cycle/a_test.go --
TEST Cycle
`)
	t.Setenv("PATH", "") // no go command is needed
	f.scan().expect("constraint > TestConstraint", "direct > TestDirect", "indirect > TestIndirect", "name > TestName")
	equal(t, "example.com/shop/direct", f.node("direct").Key)
	equal(t, f.path("direct"), f.node("direct").Unit.Path)
	equal(t, f.dir, f.node("direct").Unit.Project.Dir)
}

func TestConstraintInAFileSavedOnWindows(t *testing.T) {
	f := newFixture(t, "-- go.mod --\nmodule example.com/shop\r\n")
	f.writeBytes("cart/a_test.go", []byte("\uFEFF"+strings.ReplaceAll(source("JSTEST A"), "\n", "\r\n")))
	f.scan().expect("cart > TestA")
	equal(t, 7, f.node("TestA").Line)
}

func TestFollowsDependencies(t *testing.T) {
	const app = `
-- app/a.go --
package p
import _ "example.com/Lib/ui"
-- app/a_test.go --
TEST App
`
	const head = "-- app/go.mod --\nmodule app\ngo 1.25\nrequire example.com/Lib v1.2.0\n"
	for name, files := range map[string]string{
		"module cache":         head + "-- cache/example.com/!lib@v1.2.0/ui/a.go --\n" + usesJS,
		"vendor":               head + "-- app/vendor/modules.txt --\n-- app/vendor/example.com/Lib/ui/a.go --\n" + usesJS,
		"replaced by a folder": head + "replace example.com/Lib => ../lib\n-- lib/ui/a.go --\n" + usesJS,
		"replaced by a fork": head + "replace example.com/Lib v1.2.0 => example.com/fork v1.0.0\n" +
			"-- cache/example.com/fork@v1.0.0/ui/a.go --\n" + usesJS,
		"go.work": head + "-- go.work --\ngo 1.25\nuse ./app\nuse ./lib\n-- lib/go.mod --\nmodule example.com/Lib\n-- lib/ui/a.go --\n" + usesJS,
		"only in an old go.sum": `-- app/go.mod --
module app
go 1.16
require example.com/Lib v1.2.0
-- app/go.sum --
example.com/dom v1.0.0 h1:x
example.com/dom v1.1.0/go.mod h1:x
-- cache/example.com/!lib@v1.2.0/ui/a.go --
package p
import _ "example.com/dom"
-- cache/example.com/dom@v1.0.0/a.go --
` + usesJS,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, files+app)
			t.Setenv("GOMODCACHE", f.path("cache"))
			f.scan("app").expect("app > app > TestApp")
		})
	}
	t.Run("downloaded later", func(t *testing.T) {
		f := newFixture(t, head+app)
		t.Setenv("GOMODCACHE", f.path("cache"))
		f.scan("app").expect()
		f.write("cache/example.com/!lib@v1.2.0/ui/a.go", usesJS)
		f.must(f.Refresh(t.Context(), nil))
		f.expect("app > app > TestApp")
	})
}

func TestSkipsWhatGoAndGitSkip(t *testing.T) {
	f := newFixture(t, shopModule+"ignore ./scratch\n-- .gitignore --\n\uFEFFbuild/\r\n/gen*\r\n!/genuine\r\n"+`
-- .git/info/exclude --
mine
-- web/.gitignore --
/local
`)
	for _, dir := range []string{
		"node_modules/x", ".git/x", "testdata", "_old/x", ".cache", "vendor/x", "scratch/x",
		"build", "web/build/x", "generated", "mine", "web/mine", "web/local", "web/genuine", "genuine", "local",
	} {
		f.write(dir+"/a_test.go", "JSTEST A")
	}
	f.must(os.Symlink(f.dir, f.path("web/loop")))
	f.scan().expect("genuine > TestA", "local > TestA", "web/genuine > TestA")
	f.scan("web").expect("web/genuine > TestA")
	f.scan("web/build").expect("web/build/x > TestA")
}

func TestModulesAndWorkFiles(t *testing.T) {
	f := newFixture(t, `
-- go.work --
go 1.25
use ./a
-- a/go.mod --
module example.com/a
-- a/a_test.go --
JSTEST A
-- a/b/go.mod --
module example.com/b
-- a/b/b_test.go --
JSTEST B
-- loose/c_test.go --
JSTEST C
`).scan()
	f.expect("example.com/a > a > TestA", "example.com/b > b > TestB", "my café > loose > TestC")
	equal(t, nil, f.node("a").Unit.Project.Env)
	equal(t, map[string]string{"GOWORK": "off"}, f.node("b").Unit.Project.Env)
}

func TestIDsAreTheSameFromAnywhere(t *testing.T) {
	const files = shopModule + "-- cart/a_test.go --\nJSTEST A\n"
	want := newFixture(t, files).scan().node("TestA").ID

	f := newFixture(t, files)
	equal(t, want, f.scan().node("TestA").ID)
	equal(t, want, f.scan("cart").node("TestA").ID)
	f.write("footlight.json", `{"timeout": "5s"}`)
	equal(t, want, f.scan().node("TestA").ID)

	f.must(os.Symlink(f.dir, f.path("../link")))
	equal(t, want, f.scan("../link").node("TestA").ID)
	equal(t, f.path("../link/cart/a_test.go"), f.node("TestA").Path)
}

func TestSeveralFolders(t *testing.T) {
	f := newFixture(t, `
-- one/go.mod --
module app
-- one/sub/a_test.go --
JSTEST One
-- two/go.mod --
module app
-- two/sub/a_test.go --
JSTEST Two
`).scan("one")
	alone := f.node("TestOne").ID

	f.SetFolders([]string{f.path("one"), f.path("two"), f.path("one/sub")})
	f.must(f.Ready(t.Context()))
	f.expect("app > sub > TestOne", "app > sub > TestTwo")
	equal(t, alone, f.node("TestOne").ID)
	equal(t, 2, len(f.Tree().Children(tree.Root)))

	f.SetFolders([]string{f.path("two")})
	f.must(f.Ready(t.Context()))
	f.expect("app > sub > TestTwo")
	f.SetFolders(nil)
	f.must(f.Ready(t.Context()))
	f.expect()
}

func TestBuffers(t *testing.T) {
	f := newFixture(t, shopModule+"-- cart/a_test.go --\nJSTEST Saved\n").scan()
	unit := f.node("cart").Unit

	f.edit("cart/a_test.go", "JSTEST Typed")
	f.expect("cart > TestTyped")
	for _, broken := range []string{source("JSTEST Other") + "func (", "//go:build js\n\npackage p\nimport (", ""} {
		f.edit("cart/a_test.go", broken)
		f.expect("cart > TestTyped")
	}
	f.edit("cart/new_test.go", "TEST NeverSaved")
	f.expect("cart > TestNeverSaved", "cart > TestTyped")

	f.CloseBuffer(f.path("cart/a_test.go"))
	f.CloseBuffer(f.path("cart/new_test.go"))
	f.must(f.Ready(t.Context()))
	f.expect("cart > TestSaved")
	if f.node("cart").Unit != unit {
		t.Error("edits made a new unit")
	}

	f.edit("cart/a_test.go", "TEST NoLongerForTheBrowser")
	f.expect()
}

func TestOpeningAFileLeavesARunsCorrections(t *testing.T) {
	f := newFixture(t, shopModule+"-- cart/a_test.go --\nJSTEST A\n-- cart/b_test.go --\nJSTEST B\n").scan()
	f.Tree().Refute([]tree.ID{f.node("TestB").ID})
	f.edit("cart/b_test.go", "JSTEST B")
	f.must(f.Scan(t.Context()))
	f.expect("cart > TestA")
}

func TestFileThatNeverParsedKeepsItsPackage(t *testing.T) {
	f := newFixture(t, shopModule+"-- cart/a_test.go --\n"+usesJS+"func TestA(t *testing.T) {\n").scan()
	f.expect("cart")
	equal(t, true, f.node("cart").Open)
}

func TestFixtureMethodsFollowTheirOwnPackage(t *testing.T) {
	const base = "package base\nimport \"github.com/stretchr/testify/suite\"\ntype Base struct{ suite.Suite }\n"
	f := newFixture(t, shopModule+"-- base/base.go --\n"+base+`func (*Base) TestOld() {}
-- cart/fixture.go --
package cart
import "example.com/shop/base"
type Cart struct{ base.Base }
-- cart/a_js_test.go --
package cart
import (
	"testing"
	"github.com/stretchr/testify/suite"
)
func TestCart(t *testing.T) { suite.Run(t, new(Cart)) }
`).scan()
	f.expect("cart > TestCart > TestOld")
	f.edit("base/base.go", base+"func (*Base) TestNew() {}\n")
	f.expect("cart > TestCart > TestNew")
}

func TestRefreshSeesTheDiskWithoutAWatcher(t *testing.T) {
	f := newFixture(t, shopModule+"-- cart/a_test.go --\nJSTEST A\n-- till/a_test.go --\nJSTEST A\n").scan()
	cart := []tree.ID{f.node("cart").ID}
	f.write("cart/a_test.go", "JSTEST B") // of the same size, and perhaps the same time
	f.write("cart/c_test.go", "JSTEST C")
	f.write("till/a_test.go", "JSTEST B")
	f.write("footlight.json", `{"args": ["-test.short"]}`)
	f.must(f.Refresh(t.Context(), cart))
	f.expect("cart > TestB", "cart > TestC", "till > TestA")
	equal(t, []string{"-test.short"}, f.node("cart").Unit.Project.Args)

	f.remove("cart")
	f.must(f.Refresh(t.Context(), nil))
	f.expect("till > TestB")
}

func TestStandardPackagesWaitForTrust(t *testing.T) {
	f := newFixture(t, shopModule+"-- footlight.json --\n{\"packages\": [\"unicode/utf16\"]}\n")
	f.must(f.open(discovery.Options{}).Scan(t.Context()))
	f.expect("unicode/utf16")
	equal(t, true, f.node("unicode/utf16").Unresolved)

	f.must(f.Trust(t.Context()))
	equal(t, "std > unicode/utf16 > TestEncode", f.title(f.node("TestEncode").ID))
	equal(t, 1, len(f.Tree().Children(tree.Root)))
}
