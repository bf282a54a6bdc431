//go:build unix

package executor_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"footlight/discovery"
	"footlight/discovery/project"
	scriptfinder "footlight/discovery/script"
	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/executor/browser"
	"footlight/executor/script"
	"footlight/executor/script/vitest/snapshot"
	"footlight/results"
)

// short is a limit that a test waits out, and that a page which works stays well within.
const short = 2 * time.Second

// rig is a resident executor on a Mocha project, with a browser that the test can signal or replace.
type rig struct {
	*bench
	// browser is a script that starts the actual one.
	browser, actual string
}

func newRig(t *testing.T, limits executor.Limits, files string) rig {
	return newRigOn(t, findBrowser(t), executor.Options{Limits: limits}, files)
}

func newRigOn(t *testing.T, actual string, options executor.Options, files string) rig {
	t.Parallel()
	name := "chromium-headless-shell"
	if browser.KindOf(actual) == browser.Firefox {
		name = "firefox"
	}
	r := rig{&bench{T: t, dir: t.TempDir()}, filepath.Join(t.TempDir(), name), actual}
	r.mendBrowser()
	r.write("package.json", `{"devDependencies": {"mocha": "*"}}`)
	for _, file := range txtar.Parse([]byte(files)).Files {
		r.write(file.Name, string(file.Data))
	}
	mocha, err := filepath.Abs("../node_modules/mocha")
	r.must(err)
	r.must(os.Mkdir(filepath.Join(r.dir, "node_modules"), 0o700))
	r.must(os.Symlink(mocha, filepath.Join(r.dir, "node_modules/mocha")))
	r.workspace = discovery.New(discovery.Options{
		Folders: []string{r.dir}, Purpose: discovery.ForRun, Trusted: true, Finders: []func() discovery.Finder{scriptfinder.NewFinder},
	})
	r.must(r.workspace.Scan(t.Context()))
	toolchains := map[project.Language]executor.Toolchain{project.Script: script.NewToolchain()}
	services := map[string]executor.Service{snapshot.Kind: snapshot.Service{}}
	options.Toolchains, options.Services, options.Browser, options.Resident = toolchains, services, r.browser, true
	r.executor = executor.New(options)
	t.Cleanup(func() { r.must(r.executor.Close()) })
	return r
}

func (r rig) replaceBrowser(code string) {
	// A process that is forked meanwhile would hold the file open, and it could not be executed.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	r.must(os.WriteFile(r.browser, []byte("#!/bin/sh\necho $$ >\"$0.pid\"\n"+code+"\n"), 0o700))
}

func (r rig) mendBrowser() {
	r.replaceBrowser(fmt.Sprintf(`exec '%s' "$@"`, r.actual))
}

func (r rig) browserGroup() (int, error) {
	text, _ := os.ReadFile(r.browser + ".pid")
	pid, err := strconv.Atoi(string(bytes.TrimSpace(text)))
	if err != nil {
		return 0, err
	}
	return syscall.Getpgid(pid)
}

func (r rig) signalBrowser(signal syscall.Signal) {
	group, err := r.browserGroup()
	if err == nil {
		err = syscall.Kill(-group, signal)
	}
	if err != nil {
		r.Error(err)
	}
}

// report is each result by its node's name, with its messages. The run's error is under "error".
type report map[string]string

// run calls onOutput, if it is given, for all that the page logs.
func (r rig) run(ctx context.Context, onOutput func()) report {
	names, got := map[tree.ID]string{}, report{}
	_, err := r.executor.Run(ctx, r.workspace.Tree(), executor.Request{}, func(event results.Event) {
		switch {
		case event.Kind == results.NodeEvent:
			names[event.ID] = event.Node.Name
		case event.Kind == results.OutputEvent && onOutput != nil:
			onOutput()
		case event.Kind == results.ResultEvent:
			got[names[event.ID]] += string(event.Result.Outcome)
			for _, failure := range event.Result.Failures {
				got[names[event.ID]] += ": " + failure.Message
			}
		}
	})
	if err != nil {
		got["error"] = err.Error()
	}
	return got
}

// check takes "…" in a wanted text for any text.
func (r rig) check(got, want report) {
	r.Helper()
	same := len(got) == len(want)
	for name, text := range want {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(text), "…", ".*")
		same = same && regexp.MustCompile("(?s)^"+pattern+"$").MatchString(got[name])
	}
	if !same {
		r.Errorf("got  %q\nwant %q", got, want)
	}
}

func (r rig) expect(want report) {
	r.Helper()
	r.check(r.run(r.Context(), nil), want)
}

const (
	passing = `
-- a.test.js --
it("passes", () => {});`
	waiting = `
-- a.test.js --
it("before", () => {});
it("waits", function (done) { this.timeout(0); console.log("waiting"); });
it("after", () => {});`
)

func TestABrowserThatFailsInATest(t *testing.T) {
	for signal, message := range map[syscall.Signal]string{
		syscall.SIGKILL: "the browser exited or was killed",
		syscall.SIGSTOP: "the browser stopped answering, and was ended",
	} {
		t.Run(signal.String(), func(t *testing.T) {
			r := newRig(t, executor.Limits{Test: short, Answer: short}, waiting)
			r.check(r.run(t.Context(), func() { r.signalBrowser(signal) }), report{"before": "passed", "waits": "errored: " + message, "after": "passed"})
			r.write("a.test.js", `it("passes", () => {});`)
			r.expect(report{"passes": "passed"})
		})
	}
}

func TestABrowserThatFailsWhileIdleIsReplaced(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGSTOP} {
		t.Run(signal.String(), func(t *testing.T) {
			r := newRig(t, executor.Limits{Test: short, LeastLoad: short, Open: 2 * short, Answer: short / 2}, passing)
			r.expect(report{"passes": "passed"})
			r.signalBrowser(signal)
			r.expect(report{"passes": "passed"})
		})
	}
}

func TestABrowserThatWillNotStart(t *testing.T) {
	for name, c := range map[string]struct{ code, message string }{
		"no sandbox": {`echo 'FATAL: No usable sandbox!' >&2; exit 1`, "…exited during its launch\n…chromium-sandbox…It wrote:\nFATAL: No usable sandbox!"},
		"no answer":  {`sleep 600`, "…did not answer within the launch limit of 4s"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, executor.Limits{Launch: 2 * short}, passing)
			r.replaceBrowser(c.code)
			r.expect(report{"passes": "errored", "error": c.message})
			r.mendBrowser()
			r.expect(report{"passes": "passed"})
		})
	}
}

func TestABuildHasADeadline(t *testing.T) {
	r := newRig(t, executor.Limits{Build: time.Nanosecond}, passing)
	r.expect(report{"a.test.js": "errored: could not build: the build did not end within its limit of 1ns", "passes": "errored"})
}

func TestTheWatchdogRespectsTheFrameworksLimits(t *testing.T) {
	r := newRig(t, executor.Limits{Test: 100 * time.Millisecond, Grace: time.Second}, `
-- footlight.json --
{"frameworkOptions": {"timeout": 60000}}
-- a.test.js --
it("has the config's", (done) => { setTimeout(done, 1500); });
describe("hasty", function () {
  this.timeout(100);
  it("asks for more", function (done) { this.timeout(60000); setTimeout(done, 1500); });
  it("is ended by Mocha", (done) => {});
  it("is ended by the host", () => { for (;;); });
});`)
	r.expect(report{
		"has the config's": "passed", "asks for more": "passed",
		"is ended by Mocha": "failed: …Timeout of 100ms exceeded…", "is ended by the host": "aborted: the test timed out after 1.1s",
	})
}

func TestAFileThatEndsASharedPageAsItLoadsIsBlamedAlone(t *testing.T) {
	for name, setting := range map[string]string{"bundled": `"bundle": true`, "unbundled": `"bundle": false`} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, executor.Limits{Test: short, LeastLoad: short}, `
-- footlight.json --
{"isolate": false, `+setting+`}
-- a.test.js --
it("first", () => {});
-- b.test.js --
it("in b", () => {});
for (;;);
-- c.test.js --
it("in c", () => {});
location.reload();
-- d.test.js --
it("last", () => {});`)
			r.expect(report{
				"first": "passed", "last": "passed", "in b": "errored", "in c": "errored",
				"b.test.js": "aborted: loading timed out after 2s, before any test began", "c.test.js": "errored: the page was reloaded",
			})
		})
	}
}

func TestPagesThatHangAsTheyAreLeftHarmNoOtherFile(t *testing.T) {
	const leaves = `it("%s", () => addEventListener("beforeunload", () => { for (;;); }));`
	files, want := "", report{}
	for _, name := range []string{"a", "b", "c", "d"} {
		files += fmt.Sprintf("-- %s.test.js --\n"+leaves+"\n", name, name)
		want[name] = "passed"
	}
	r := newRig(t, executor.Limits{Leave: short / 4}, files)
	r.expect(want)
	r.expect(want)
}

func TestATimerThatTheLastTestLeavesLooping(t *testing.T) {
	r := newRig(t, executor.Limits{Test: short, LeastLoad: short, Leave: short / 4}, `
-- a.test.js --
it("leaves it", () => { setTimeout(() => { for (;;); }, 100); });
-- b.test.js --
it("outlasts it", (done) => { setTimeout(done, 300); });
-- c.test.js --
it("comes next", () => {});`)
	got := r.run(t.Context(), nil)
	delete(got, "a.test.js") // It is blamed only if the timer fires before it has ended.
	r.check(got, report{"leaves it": "passed", "outlasts it": "passed", "comes next": "passed"})
}

func TestCancellingKeepsTheResultsSoFar(t *testing.T) {
	for name, c := range map[string]struct {
		code string
		want report
	}{
		"load": {`it("a", () => {}); console.log("now"); for (;;);`, report{"a": "aborted"}},
		"test": {`it("a", () => {}); it("b", function () { this.timeout(0); console.log("now"); for (;;); }); it("c", () => {});`,
			report{"a": "passed", "b": "aborted", "c": "aborted"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, executor.Limits{Test: time.Hour}, "-- a.test.js --\n"+c.code)
			r.check(r.run(context.WithCancel(t.Context())), c.want)
			r.write("a.test.js", `it("passes", () => {});`)
			r.expect(report{"passes": "passed"})
		})
	}
}

func TestEditsAndOtherRunsLeaveARunAsItBegan(t *testing.T) {
	reached, proceed := make(chan struct{}), make(chan struct{})
	gate := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { close(reached); <-proceed }))
	t.Cleanup(gate.Close)
	r := newRig(t, executor.Limits{}, `
-- a.test.js --
it("waits", () => fetch("`+gate.URL+`", { mode: "no-cors" })).timeout(0);
it("reloads", () => location.reload());
it("was there at the start", () => {});`)
	first := make(chan report)
	go func() { first <- r.run(t.Context(), nil) }()
	select {
	case <-reached:
	case got := <-first:
		t.Fatalf("the run ended early: %q", got)
	}

	r.write("a.test.js", `it("is new", () => {});`)
	r.expect(report{"is new": "passed"})
	r.must(os.Remove(filepath.Join(r.dir, "a.test.js")))
	r.must(r.workspace.Scan(t.Context()))
	r.expect(report{"error": executor.ErrNoTests.Error()})

	close(proceed)
	r.check(<-first, report{"waits": "passed", "reloads": "errored: the page was reloaded", "was there at the start": "passed"})
}
