package discovery_test

import (
	"testing"
	"time"

	"footlight/discovery/project"
)

const threePackages = shopModule + `
-- cart/a_test.go --
JSTEST Cart
-- cart/slow_test.go --
//go:build slow
TEST Slow
-- codec/a_test.go --
TEST Codec
-- web/admin/a_test.go --
JSTEST Admin
`

func TestConfigMakesTheProject(t *testing.T) {
	f := newFixture(t, threePackages+`-- footlight.json --
{"name": "Shop", "packages": ["./codec"], "tags": ["slow"], "buildFlags": ["-trimpath", "-tags", "b"],
 "args": ["-test.short"], "env": {"A": "1"}, "timeout": "5s"}
`)
	t.Setenv("GOFLAGS", "-mod=mod -tags=a")
	f.scan().expect("Shop > cart > TestCart", "Shop > cart > TestSlow", "Shop > codec > TestCodec", "Shop > web/admin > TestAdmin")
	equal(t, &project.Project{
		Name: "Shop", Language: project.Go, Dir: f.dir, Timeout: 5 * time.Second, Args: []string{"-test.short"},
		Env: map[string]string{"A": "1"}, BuildFlags: []string{"-trimpath", "-tags=a,b,slow"},
	}, f.node("cart").Unit.Project)

	f.scan("codec").expect("Shop > codec > TestCodec")
}

func TestTagsFromGoFlags(t *testing.T) {
	f := newFixture(t, threePackages+"-- goenv --\nGOFLAGS=-tags=slow\n")
	t.Setenv("GOFLAGS", "")
	t.Setenv("GOENV", f.path("goenv"))
	f.scan("cart").expect("cart > TestCart", "cart > TestSlow")
}

func TestSeveralProjects(t *testing.T) {
	newFixture(t, threePackages+`-- footlight.json --
{"projects": [
	{"name": "unit"},
	{"name": "slow", "packages": ["example.com/shop/c..."], "tags": ["slow"]},
	{"name": "web", "root": "web"},
]}
`).scan().expect(
		"slow > cart > TestCart", "slow > cart > TestSlow", "slow > codec > TestCodec",
		"unit > cart > TestCart", "web > admin > TestAdmin",
	)
}

func TestBadConfigStandsInForItsTests(t *testing.T) {
	f := newFixture(t, threePackages+"-- web/footlight.json --\n{\n\"tag\": []}\n").watch()
	f.expect("cart > TestCart", "web/footlight.json")
	bad := f.node("web/footlight.json")
	equal(t, `web/footlight.json:2: unknown key "tag": did you mean "tags"?`, bad.Error)
	equal(t, 2, bad.Line)

	f.write("web/footlight.json", "{}")
	f.await("cart > TestCart", "example.com/shop/web > admin > TestAdmin")
	f.remove("web/footlight.json")
	f.await("cart > TestCart", "web/admin > TestAdmin")
}

func TestPatternThatMatchesNothingIsAnError(t *testing.T) {
	f := newFixture(t, shopModule+"-- footlight.json --\n{\"packages\": [\"./codex\"]}\n").scan()
	contains(t, f.node("./codex").Error, `footlight.json: "./codex" in "packages": no package matches it`)
}

func TestProjectIsKeptWhileItsSettingsAre(t *testing.T) {
	f := newFixture(t, threePackages+"-- footlight.json --\n{\"timeout\": \"5s\"}\n").scan()
	first := f.node("cart").Unit.Project

	f.write("footlight.json", `{"timeout": "5s"} // a comment`)
	f.write("cart/b_test.go", "TEST New")
	f.write("till/a_test.go", "JSTEST New")
	f.must(f.Refresh(t.Context(), nil))
	if f.node("cart").Unit.Project != first || f.node("till").Unit.Project != first {
		t.Error("the same settings made a new project")
	}

	f.write("footlight.json", `{"timeout": "6s"}`)
	f.must(f.Refresh(t.Context(), nil))
	equal(t, 6*time.Second, f.node("cart").Unit.Project.Timeout)
	equal(t, 5*time.Second, first.Timeout)
}
