package discovery_test

import (
	"os"
	"os/exec"
	"testing"

	"footlight/discovery"
	"footlight/discovery/tree"
)

// build compiles some files for js/wasm, in a folder that is gone afterwards.
func build(t *testing.T, files string, command ...string) []byte {
	t.Helper()
	f := newFixture(t, shopModule+files)
	defer f.remove(".")
	cmd := exec.CommandContext(t.Context(), "go", append(command, "-trimpath", "-o", "out", "./cart")...)
	cmd.Dir, cmd.Env = f.dir, append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	data, err := os.ReadFile(f.path("out"))
	f.must(err)
	return data
}

func TestOutputs(t *testing.T) {
	const sourceA = "-- cart/a_test.go --\nTEST A\n"
	first := build(t, sourceA, "test", "-c")
	second := build(t, "-- cart/a_test.go --\nTEST B\n", "test", "-c")
	application := build(t, "-- cart/main.go --\npackage main\nfunc main() {}\n", "build")

	t.Run("dropped in with no sources", func(t *testing.T) {
		f := newFixture(t, "-- .gitignore --\n*.wasm\nbuild\n").watch()
		for _, name := range []string{"build/x.test.wasm", "testdata/x.test.wasm", "x.wasm", "cart.test.wasm"} {
			f.writeBytes(name, first)
		}
		f.await("my café > cart.test.wasm > TestA")
		equal(t, true, f.node("cart.test.wasm").Unit.Output)
		equal(t, "", f.node("TestA").Path)

		f.writeBytes("cart.test.wasm", second)
		f.await("my café > cart.test.wasm > TestB")
		f.remove("cart.test.wasm")
		f.await()
	})

	t.Run("mapped to sources", func(t *testing.T) {
		f := newFixture(t, shopModule+sourceA)
		f.writeBytes("bin/cart.test.wasm", first)
		f.scan().expect("bin/cart.test.wasm > TestA")
		equal(t, f.path("cart"), f.node("bin/cart.test.wasm").Unit.SourceDir)
		equal(t, f.path("cart/a_test.go"), f.node("TestA").Path)
		equal(t, 6, f.node("TestA").Line)
		f.edit("cart/a_test.go", "\n\nTEST A")
		equal(t, 8, f.node("TestA").Line)
	})

	t.Run("declared in a folder that comes and goes", func(t *testing.T) {
		f := newFixture(t, shopModule+`-- .gitignore --
out
-- footlight.json --
{"outputs": ["out/js", "out/*/one.wasm"]}
`).watch()
		for range 2 {
			f.writeBytes("out/js/app.wasm", application)
			f.write("out/js/wasm_exec.js", "//")
			f.writeBytes("out/js/deep/cart.wasm", first)
			f.writeBytes("out/other/two.wasm", first)
			f.writeBytes("out/other/one.wasm", second)
			f.await("out/js/deep/cart.wasm > TestA", "out/other/one.wasm > TestB")
			f.remove("out")
			f.await()
		}
	})

	t.Run("half-written", func(t *testing.T) {
		f := newFixture(t, shopModule)
		f.writeBytes("cart.test.wasm", first)
		f.watch()
		f.writeBytes("cart.test.wasm", second[:len(second)/2])
		f.write("till/a_test.go", "JSTEST Meanwhile")
		f.await("cart.test.wasm > TestA", "till > TestMeanwhile")

		output := []tree.ID{f.node("cart.test.wasm").ID}
		f.must(f.Refresh(t.Context(), output))
		contains(t, f.node("cart.test.wasm").Error, "incomplete")

		f.writeBytes("cart.test.wasm", second)
		f.await("cart.test.wasm > TestB", "till > TestMeanwhile")
		equal(t, "", f.node("cart.test.wasm").Error)
	})

	t.Run("named", func(t *testing.T) {
		f := newFixture(t, shopModule)
		f.writeBytes("../elsewhere/cart.test", first)
		f.writeBytes("app.wasm", application)
		equal(t, "elsewhere > cart.test", f.resolve(".", "../elsewhere/cart.test"))
		f.expect("elsewhere > cart.test > TestA")

		f.must(f.open(discovery.Options{Named: []string{"app.wasm"}}).Scan(t.Context()))
		contains(t, f.node("app.wasm").Error, "app.wasm: this Go program is not a test binary")
	})
}
