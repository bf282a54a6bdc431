package discovery_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"footlight/discovery"
)

// karmaFixture has a config that logs each time that it runs.
func karmaFixture(t *testing.T, more string) *fixture {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("a config that is a program needs Node")
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	return newFixture(t, mochaPackage+file("karma.conf.js", `
		require("child_process").execSync("echo ran >> ../runs", {cwd: __dirname});
		module.exports = (config) => config.set({frameworks: ["mocha"], files: require("./settings/files.js")});`)+
		file("settings/files.js", `module.exports = ["src/*.js", "test/**/*.js"];`)+
		file("karma.conf-ci.js", `module.exports = (config) => config.set({frameworks: ["mocha"], files: ["ci.js"]});`)+
		file("ci.js", plainTest)+file("src/lib.js", "var lib;")+file("test/a.js", plainTest)+file("test/generated.js", "makeTests(lib);")+
		file("test/helpers/dom.js", "var dom;")+file("test/vendor/x.js", plainTest)+file("loose.test.js", domTest)+more)
}

// runs counts the lines of a log beside the fixture.
func (f *fixture) runs() int {
	text, _ := os.ReadFile(f.path("../runs"))
	return strings.Count(string(text), "\n")
}

func TestAProgramConfigRunsOnlyWhenTrusted(t *testing.T) {
	f := karmaFixture(t, "").watch()
	unresolved := f.node("web")
	equal(t, []any{true, 0}, []any{unresolved.Unresolved, f.runs()})
	f.expect("web")

	f.must(f.Trust(t.Context()))
	f.expect("web > test/a.js > adds", "web > test/generated.js")
	equal(t, unresolved.ID, f.node("web").ID)

	runs := f.runs()
	f.write("test/more/b.js", domTest)
	f.await("web > test/a.js > adds", "web > test/generated.js", "web > test/more/b.js > draws")
	equal(t, runs, f.runs())

	f.write("settings/files.js", `module.exports = ["ci.js"];`)
	f.await("web > ci.js > adds")
}

func TestAFailedConfigIsAnErrorAndIsTriedAgain(t *testing.T) {
	f := karmaFixture(t, file("settings/files.js", `throw new Error("no files today");`)).command(discovery.ForList)
	f.expect("web")
	contains(t, f.node("web").Error, "no files today")
	equal(t, []string{"web"}, f.named("test/a.js"))

	f.command(discovery.ForList)
	f.write("settings/files.js", `module.exports = ["ci.js"];`)
	f.refresh("web")
	f.expect("web > ci.js > adds")
}

func TestRefreshSeesWhatAConfigReads(t *testing.T) {
	f := karmaFixture(t, "").command(discovery.ForList)
	f.write("src/new.js", "var more;")
	f.refresh("adds")
	contains(t, strings.Join(f.loads("test/a.js"), " "), "src/new.js")
	f.write("settings/files.js", `module.exports = ["test/a.js"];`)
	f.refresh("adds")
	equal(t, []string{"classic test/a.js"}, f.loads("test/a.js"))
}

func TestChoosingAmongConfigs(t *testing.T) {
	f := karmaFixture(t, "")
	equal(t, []string{"web (karma.conf-ci.js)"}, f.named("karma.conf-ci.js"))
	equal(t, []string{"web > test/a.js"}, f.named("test/a.js"))
	equal(t, []string{"web > loose.test.js"}, f.named("loose.test.js"))

	f.write("footlight.json", `{"config": "karma.conf-ci.js"}`)
	f.command(discovery.ForList).expect("web > ci.js > adds")

	f.write("footlight.json", `{"isolate": true, "exclude": ["test/generated.js", "test/vendor", "test/helpers"]}`)
	f.command(discovery.ForList).expect("web > test/a.js > adds")
	equal(t, []string{"classic src/lib.js"}, f.loads("test/a.js"))
}

func TestAMonoreposConfigTakesItsPackagesTests(t *testing.T) {
	f := karmaFixture(t, file("settings/files.js", `module.exports = ["a/*.js"];`)+
		file("a/package.json", "{}")+file("a/a.test.js", domTest)+file("b/package.json", "{}")+file("b/b.test.js", domTest))
	f.command(discovery.ForList).expect("b > b.test.js > draws", "web > a/a.test.js > draws")
	equal(t, []string{"web > a/a.test.js"}, f.named("a/a.test.js"))
}
