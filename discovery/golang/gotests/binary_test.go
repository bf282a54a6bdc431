package gotests_test

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"footlight/discovery/golang/gotests"
	"footlight/discovery/wasm"
)

func build(t *testing.T, dir string, args ...string) *wasm.Module {
	t.Helper()
	output := filepath.Join(t.TempDir(), "out.wasm")
	cmd := exec.CommandContext(t.Context(), "go", append(args, "-o", output)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, out)
	}
	return must(wasm.Await(t.Context(), output))
}

func TestFromBinary(t *testing.T) {
	dir := filepath.Join(extract(t, "functions"), "functions")
	want := gotests.Binary{ImportPath: "cases/functions", Tests: []gotests.BinaryTest{
		{Name: "Test", File: "b_test.go", Line: 30},
		{Name: "Test_lower", File: "b_test.go", Line: 31},
		{Name: "TestÉ", File: "b_test.go", Line: 32},
		{Name: "TestExternal", File: "a_test.go", Line: 5},
		{Name: "FuzzSeeds", File: "b_test.go", Line: 15},
		{Name: "Example", File: "b_test.go", Line: 8},
		{Name: "Example_second", File: "a_test.go", Line: 7},
	}}
	for _, flag := range []string{"-tags=", "-ldflags=-s -w", "-gcflags=-N -l", "-cover"} {
		t.Run(flag, func(t *testing.T) {
			got := must(gotests.FromBinary(build(t, dir, "test", "-c", "-vet=off", flag)))
			for i, test := range got.Tests {
				got.Tests[i].File = path.Base(test.File)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestFromBinaryRefusesOtherPrograms(t *testing.T) {
	dir := extract(t, "functions")
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte("package main; func main() {}"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := gotests.FromBinary(build(t, dir, "build")); err == nil || !strings.Contains(err.Error(), "go test -c") {
		t.Errorf("got %v", err)
	}
}

func TestBinaryNodes(t *testing.T) {
	b := gotests.Binary{Tests: []gotests.BinaryTest{
		{Name: "TestMoved", File: "m/a_test.go", Line: 90},
		{Name: "TestDeleted", File: "m/a_test.go", Line: 95},
		{Name: "Example", File: "m/absent_test.go", Line: 3},
	}}
	got := gotests.BinaryNodes(unit, b, func(file string) (string, []byte) {
		if file != "m/a_test.go" {
			return "", nil
		}
		return "here_test.go", []byte("package p\nfunc TestNotBuilt(*T) {}\nfunc TestMoved(t *T) {\nt.Run(`a`, func(*T) {})\n}")
	})
	const want = "TestMoved here_test.go:3 open\n  TestMoved/a here_test.go:4\nTestDeleted open\nExample\n"
	if diff := cmp.Diff(want, picture(got)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
