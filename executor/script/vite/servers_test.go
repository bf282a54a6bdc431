//go:build unix

package vite_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery/project"
	"footlight/executor/script/vite"
)

// The plug-in remembers its word, as Vue's remembers types.
const config = `import fs from "node:fs";
let word;
export default { plugins: [{ name: "stamp", transform(code) {
	this.addWatchFile("word.txt");
	word ??= fs.readFileSync("word.txt", "utf8");
	return code + ";console.log('" + word + " from " + process.pid + "')";
} }], test: { browser: { commands: { exit: () => process.exit(3) } } } }`

type site struct{}

func (site) Serve(file string) string { return file }

func (site) Amend(_, code string) string { return code }

func TestOneProcessServesUntilWhatItReadChangesOrItDies(t *testing.T) {
	packages, err := filepath.Abs("../../../cmd/footlight/testdata/vitest4/node_modules")
	must(t, err)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	write := func(name, text string) { must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)) }
	write("vite.config.mjs", config)
	write("word.txt", "hello")
	must(t, os.Mkdir(filepath.Join(dir, "node_modules"), 0o700))
	must(t, os.Symlink(filepath.Join(packages, "vitest"), filepath.Join(dir, "node_modules", "vitest")))
	settings := &project.Vite{Config: filepath.Join(dir, "vite.config.mjs"), Root: dir, Plugins: []string{"stamp"}}

	var servers vite.Servers
	defer servers.Close()
	build := func(code string) (word string, pid int) {
		t.Helper()
		write("a.js", code)
		b := servers.NewBuild(t.Context(), settings, site{})
		defer b.Close()
		result := api.Build(api.BuildOptions{
			EntryPoints: []string{filepath.Join(dir, "a.js")}, Bundle: true, Define: map[string]string{}, Plugins: []api.Plugin{b.Plugin()},
		})
		if len(result.Errors) > 0 {
			t.Fatal(result.Errors[0].Text)
		}
		found := regexp.MustCompile(`(\w+) from (\d+)`).FindStringSubmatch(string(result.OutputFiles[0].Contents))
		pid, _ = strconv.Atoi(found[2])
		return found[1], pid
	}

	// A process that starts in the instant of a write is not trusted, so the first may be replaced.
	build("0")
	_, first := build("1")
	if _, pid := build("2"); pid != first {
		t.Error("an edit of a module started another process")
	}
	write("word.txt", "goodbye")
	if word, _ := build("2"); word != "goodbye" {
		t.Errorf("after its file changed, the plug-in gave %q", word)
	}
	if _, err := servers.Command(t.Context(), settings, vite.Command{Name: "exit"}, func(string) {}); err == nil || !strings.Contains(err.Error(), "exit status 3") {
		t.Errorf("a command that ends Node gave %v", err)
	}
	_, last := build("3")
	servers.Close()
	if syscall.Kill(last, 0) == nil {
		t.Error("the process has outlived Close")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
