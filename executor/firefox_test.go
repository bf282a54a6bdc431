//go:build unix

package executor_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"

	"footlight/executor"
	"footlight/executor/browser"
)

func newFirefoxRig(t *testing.T, files string) rig {
	path, err := browser.Find("firefox", false)
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	return newRigOn(t, path, executor.Options{Offline: true, Limits: executor.Limits{Grace: short}}, files)
}

// serveBeyondLoopback returns the URL of a server at one of this machine's other addresses.
func serveBeyondLoopback(t *testing.T, handler http.Handler) (string, bool) {
	addresses, _ := net.InterfaceAddrs()
	for _, address := range addresses {
		if own, ok := address.(*net.IPNet); ok && own.IP.IsGlobalUnicast() {
			if listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", net.JoinHostPort(own.IP.String(), "0")); err == nil {
				server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}}
				server.Start()
				t.Cleanup(server.Close)
				return server.URL, true
			}
		}
	}
	return "", false
}

// killPages ends the processes in which the rig's own Firefox runs pages.
func (r rig) killPages() {
	group, err := r.browserGroup()
	if err != nil {
		r.Error(err)
		return
	}
	processes, _ := os.ReadDir("/proc")
	for _, process := range processes {
		pid, _ := strconv.Atoi(process.Name())
		name, _ := os.ReadFile("/proc/" + process.Name() + "/comm")
		if its, _ := syscall.Getpgid(pid); its == group && string(name) == "Web Content\n" {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may be an earlier page's, and have ended
		}
	}
}

func TestFaultsInFirefox(t *testing.T) {
	empty := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	near := httptest.NewServer(empty)
	t.Cleanup(near.Close)
	r := newFirefoxRig(t, `
-- footlight.json --
{"frameworkOptions": {"timeout": 60000}}
-- a.test.js --
it("logs much", () => { for (let i = 0; i < 200; i++) console.log("x".repeat(1000)); });
it("hangs", () => { for (;;); }).timeout(100);
it("has the focus", () => { if (!document.hasFocus() || document.hidden) throw new Error("it is in the background"); });
it("has its dialogs answered", () => { alert("a"); if (!confirm("b")) throw new Error("it was dismissed"); });
it("opens a popup", () => open().alert("c"));
it("downloads", () => Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob(["text"])), download: "a.txt" }).click());
it("keeps a navigation to itself", async () => {
  navigation.addEventListener("navigate", (event) => event.intercept(), { once: true });
  await navigation.navigate("?routed").finished;
  await new Promise((done) => setTimeout(done));
});
it("reloads", () => location.reload());
it("leaves", () => { location = "/elsewhere"; });
it("comes last", () => {});`)
	r.expect(report{
		"has the focus": "passed", "has its dialogs answered": "passed", "opens a popup": "passed",
		"keeps a navigation to itself": "passed", "downloads": "passed", "logs much": "passed", "comes last": "passed",
		"reloads": "errored: the page was reloaded", "leaves": "errored: the page was left for /elsewhere",
		"hangs": "aborted: the test timed out after 2.1s",
	})

	r.write("a.test.js", `it("finds nothing stored", async () => {
		const found = [localStorage.length, sessionStorage.length, document.cookie, window.name, history.length, (await indexedDB.databases()).length];
		if (found.join() !== "0,0,,,1,0") throw new Error(found.join());
		localStorage.a = sessionStorage.a = document.cookie = window.name = "a=1";
		history.pushState(1, "");
		await new Promise((done) => { indexedDB.open("a").onsuccess = done; });
	});`)
	r.expect(report{"finds nothing stored": "passed"})
	r.expect(report{"finds nothing stored": "passed"})

	r.write("a.test.js", `it("asks for a page that has no content", () => { location = "`+near.URL+`"; });`)
	r.expect(report{"asks for a page that has no content": "passed"})

	if far, ok := serveBeyondLoopback(t, empty); ok {
		r.write("a.test.js", `it("near", () => fetch("`+near.URL+`", { mode: "no-cors" })); it("far", () => fetch("`+far+`", { mode: "no-cors" }));`)
		r.expect(report{"near": "passed", "far": "failed: …NetworkError…"})
	}

	r.write("a.test.js", `it("before", () => {}); it("waits", (done) => console.log("waiting"));`)
	if runtime.GOOS == "linux" {
		r.check(r.run(t.Context(), r.killPages), report{"before": "passed", "waits": "errored: the page crashed, or ran out of memory"})
	}
	r.check(r.run(t.Context(), func() { r.signalBrowser(syscall.SIGKILL) }), report{"before": "passed", "waits": "errored: the browser exited or was killed"})
}
