//go:build unix

package discovery_test

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"testing"

	"footlight/discovery"
	"footlight/discovery/project"
)

// buildFixture has a build that puts one line before its source, as its source map says.
func buildFixture(t *testing.T) *fixture {
	return newFixture(t, mochaPackage+file(".gitignore", "dist")+file("src/a.test.js", plainTest+domTest)+
		file("footlight.json", `{"build": "sh build.sh", "outputs": ["dist/*.js"]}`)+
		file("map.json", `{"version": 3, "sources": ["../src/a.test.js"], "mappings": ";AAAA;AACA"}`)+
		file("build.sh", `echo ran >> ../runs; mkdir -p dist; cp map.json dist/all.js.map; echo 'var chunk;' > dist/chunk.js
{ echo '// built'; cat src/a.test.js; echo '//# sourceMappingURL=all.js.map'; } > dist/all.js`))
}

func TestBundlesAreListedOnTheirSources(t *testing.T) {
	f := buildFixture(t).command(discovery.ForList)
	f.expect("web > dist/all.js > adds", "web > dist/all.js > draws")
	equal(t, project.Classic, f.page("dist/all.js").Tests)
	equal(t, []string{"web > dist/all.js > draws"}, f.named("src/a.test.js:2"))
	equal(t, []string{"web > dist/all.js > adds", "web > dist/all.js > draws"}, f.named("src"))
	equal(t, 1, f.runs())

	f.remove("footlight.json")
	equal(t, []string{"web > dist/all.js"}, f.named("dist/all.js"))
	equal(t, true, f.node("dist/all.js").Unit.Output)
}

func TestABuildRunsWhenTrustedAndDue(t *testing.T) {
	f := buildFixture(t).watch()
	unresolved := f.node("web")
	equal(t, []any{true, 0}, []any{unresolved.Unresolved, f.runs()})
	f.must(f.Trust(t.Context()))
	equal(t, unresolved.ID, f.node("dist/all.js").Parent)
	f.refresh("adds")
	f.refresh()
	equal(t, 1, f.runs())

	f.write("src/a.test.js", plainTest+"export {};")
	f.refresh("adds")
	f.expect("web > dist/all.js > adds")
	equal(t, []any{2, project.Module}, []any{f.runs(), f.page("dist/all.js").Tests})

	f.command(discovery.ForRun)
	equal(t, 3, f.runs())
}

func TestAFailedBuildIsItsProjectsError(t *testing.T) {
	f := buildFixture(t).command(discovery.ForRun)
	id := f.node("adds").ID
	f.write("build.sh", "echo 'no such plug-in' >&2; exit 3")
	f.refresh("adds")
	contains(t, f.node("web").Error, "exit status 3\nno such plug-in")
	equal(t, []any{true, id}, []any{f.node("web").BuildFailed, f.node("adds").ID})

	f.write("build.sh", "true")
	f.refresh("adds")
	equal(t, "", f.node("web").Error)

	f.remove("dist")
	contains(t, f.command(discovery.ForRun).node("my café").Error, `not all of "outputs" are there`)
	f.write("build.sh", "false")
	equal(t, []string{"web"}, f.named("src/a.test.js:1"))
	equal(t, true, f.node("web").BuildFailed)
}

func TestABuildComesBeforeGoTestsToo(t *testing.T) {
	f := newFixture(t, shopModule+file("cart/a_test.go", "JSTEST A")+file("footlight.json", `{"build": ["sh", "-c", "echo $WHY; false"], "env": {"WHY": "broken"}}`))
	equal(t, "", f.command(discovery.ForList).node("example.com/shop").Error)
	contains(t, f.command(discovery.ForRun, "./...").node("example.com/shop").Error, "\nbroken")
}

func TestAMissingFolderOfOutputsWaitsForTrust(t *testing.T) {
	config := file("footlight.json", `{"build": "make", "outputs": ["dist"]}`)
	for name, files := range map[string]string{"web": mochaPackage + file("a.test.js", domTest), "my café": shopModule} {
		f := newFixture(t, files+config).scan()
		f.expect(name)
		equal(t, true, f.node(name).Unresolved)
	}
}

func TestAnEditDuringABuildIsBuiltNextTime(t *testing.T) {
	f := buildFixture(t).command(discovery.ForRun)
	f.write("build.sh", "echo ran >> ../runs; echo >> src/a.test.js")
	f.refresh()
	f.refresh()
	equal(t, 3, f.runs())
}

func TestEditsGoOnDuringABuildAndCancellingEndsIt(t *testing.T) {
	f := buildFixture(t)
	f.write("b/package.json", "{}")
	f.write("b/footlight.json", "{}")
	f.write("b/b.test.js", plainTest)
	f.open(discovery.Options{Trusted: true}).start(f.Watch)
	// The pipe stays open for as long as the build's child lives.
	f.must(syscall.Mkfifo(f.path("../pipe"), 0o600))
	f.write("build.sh", "sleep 600 > ../pipe & wait")

	ctx, cancel := context.WithCancel(t.Context())
	var run sync.WaitGroup
	run.Go(func() {
		if err := f.Refresh(ctx, nil); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled build gave %v", err)
		}
	})
	pipe, err := os.Open(f.path("../pipe"))
	f.must(err)
	defer pipe.Close()
	f.edit("b/b.test.js", "it('typed', () => {})")
	f.node("typed")
	cancel()
	run.Wait()
	_, err = io.ReadAll(pipe)
	f.must(err)
}

func TestAHalfWrittenBundleIsWaitedFor(t *testing.T) {
	f := newFixture(t, mochaPackage+file("footlight.json", `{"outputs": ["all.js"]}`)+file("all.js", plainTest)).watch()
	f.write("all.js", "it('dr")
	f.write("marker/footlight.json", "{}")
	f.write("marker/m.test.js", plainTest)
	f.await("marker > m.test.js > adds", "web > all.js > adds")

	f.refresh("all.js")
	contains(t, f.node("all.js").Error, "has stopped growing")
	f.write("all.js", domTest)
	f.await("marker > m.test.js > adds", "web > all.js > draws")
	equal(t, "", f.node("all.js").Error)
}
