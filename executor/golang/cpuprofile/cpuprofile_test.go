package cpuprofile_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/profiler"
	"github.com/chromedp/cdproto/runtime"
	"github.com/google/go-cmp/cmp"
	"github.com/google/pprof/profile"

	"footlight/discovery/wasm"
	"footlight/executor/browser"
	"footlight/executor/golang/cpuprofile"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runGo(t *testing.T, env []string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), t.Output()
	out, err := cmd.Output()
	check(t, err)
	return strings.TrimSpace(string(out))
}

func build(t *testing.T, linkerFlags string) *wasm.Module {
	t.Helper()
	path := filepath.Join(t.TempDir(), "spin.wasm")
	runGo(t, []string{"GOOS=js", "GOARCH=wasm"}, "test", "-c", "-vet=off", "-ldflags="+linkerFlags, "-o", path, "./testdata/spin")
	m, err := wasm.Await(t.Context(), path)
	check(t, err)
	return m
}

func profileInBrowser(t *testing.T, m *wasm.Module) *profiler.Profile {
	t.Helper()
	if _, err := browser.Find("", false); err != nil && os.Getenv("CI") != "true" {
		t.Skipf("SKIPPED: %s (%v)", t.Name(), err)
	}
	glue, err := os.ReadFile(filepath.Join(runGo(t, nil, "env", "GOROOT"), "lib", "wasm", "wasm_exec.js"))
	check(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/spin.wasm" {
			_, _ = w.Write(m.Bytes)
		}
	}))
	defer server.Close()

	ctx := t.Context()
	b, err := browser.Launch(ctx, t.TempDir(), browser.Options{Offline: true, LaunchLimit: time.Minute})
	check(t, err)
	defer b.Close()
	tab, err := b.NewTab(ctx, browser.TabOptions{Binding: "done", Prelude: string(glue)})
	check(t, err)
	check(t, tab.Navigate(ctx, server.URL))
	check(t, tab.StartProfile(ctx))
	check(t, tab.Evaluate(ctx, `const go = new Go();
		WebAssembly.instantiateStreaming(fetch("/spin.wasm"), go.importObject).then((m) => go.run(m.instance)).finally(() => done(""))`))
	_, err = tab.Next(ctx)
	check(t, err)
	p, err := tab.StopProfile(ctx)
	check(t, err)
	return p
}

func TestPprofShowsGoNamesAndLines(t *testing.T) {
	for name, linkerFlags := range map[string]string{"named": "", "stripped": "-s"} {
		t.Run(name, func(t *testing.T) {
			m := build(t, linkerFlags)
			var out bytes.Buffer
			check(t, cpuprofile.Write(&out, profileInBrowser(t, m), m))
			path := filepath.Join(t.TempDir(), "cpu.out")
			check(t, os.WriteFile(path, out.Bytes(), 0o600))

			top := runGo(t, nil, "tool", "pprof", "-top", "-lines", "-nodefraction=0", path)
			for _, want := range []string{
				`/spin\.\(\*wheel\[.+\]\)\.spin .*/spin_test\.go:11\b`,
				`/spin\.TestSpin .*/spin_test\.go:17\b`,
			} {
				if !regexp.MustCompile(want).MatchString(top) {
					t.Errorf("no line matches %s in:\n%s", want, top)
				}
			}
		})
	}
}

func TestTimeGoesToStacksOnce(t *testing.T) {
	m := build(t, "")
	program, err := m.GoProgram()
	check(t, err)
	node := func(id int64, name string, children ...int64) *profiler.ProfileNode {
		// These scripts have the column of a Go function, and must not be taken for it.
		frame := &runtime.CallFrame{FunctionName: name, ColumnNumber: int64(program.Functions[100].Start)}
		return &profiler.ProfileNode{ID: id, CallFrame: frame, Children: children}
	}
	var out bytes.Buffer
	check(t, cpuprofile.Write(&out, &profiler.Profile{
		Nodes:     []*profiler.ProfileNode{node(1, "(root)", 2, 3), node(2, "(idle)"), node(3, "outer", 4), node(4, "")},
		StartTime: 1000, EndTime: 1100,
		Samples:    []int64{3, 4, 4, 2, 3},
		TimeDeltas: []int64{10, 20, -5, 15, 50},
	}, m))
	p, err := profile.Parse(&out)
	check(t, err)
	var got []string
	for _, sample := range p.Sample {
		words := []string{fmt.Sprint(sample.Value)}
		for _, location := range sample.Location {
			words = append(words, location.Line[0].Function.Name)
		}
		got = append(got, strings.Join(words, " "))
	}
	if diff := cmp.Diff([]string{"[2 30000] outer", "[2 10000] (anonymous) outer"}, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
