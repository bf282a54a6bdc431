package input_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"footlight/executor/browser"
	"footlight/executor/input"
	"footlight/testpage"
)

// logger notes each event of the types that a page lists in data-log, as "type:id", with "!" before one that is not trusted.
const logger = `<!doctype html><script>
var log = [];
for (const type of document.currentScript.dataset.log?.split(" ") ?? []) document.addEventListener(type, (e) =>
	log.push((e.isTrusted ? "" : "!") + e.type + ":" + (e.key ?? e.composedPath().find((at) => at.id)?.id ?? "")), true);
</script>`

// probe joins the input script's registry of elements.
const probe = `;globalThis[Symbol.for("footlight.handles")].scripts.set("probe", {
	find: (code) => globalThis[Symbol.for("footlight.handles")].handleOf((0, eval)(code)),
	read: async (code) => String(await (0, eval)(code)),
})`

// rig is a tab that shows the pages of one test, from two sites.
type rig struct {
	*testing.T
	*input.User
	ctx     context.Context
	tab     *browser.Tab
	url     string
	firefox bool
	scripts *testpage.Scripts
}

type suite struct {
	firefox bool
	browser *browser.Browser
	scripts testpage.Scripts
}

func groups() map[string]func(*suite, *testing.T) {
	return map[string]func(*suite, *testing.T){
		"clicks": (*suite).testClicks, "drags and the wheel": (*suite).testDragsAndTheWheel, "keys": (*suite).testKeys,
		"controls": (*suite).testControls, "frames": (*suite).testFrames, "navigations": (*suite).testNavigations,
	}
}

func TestInChromium(t *testing.T) {
	for name, group := range groups() {
		t.Run(name, func(t *testing.T) { group(newSuite(t, ""), t) })
	}
}

// Firefox is slow to start, so one serves all.
func TestInFirefox(t *testing.T) {
	if _, err := browser.Find("firefox", false); err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	s := newSuite(t, "firefox")
	for name, group := range groups() {
		t.Run(name, func(t *testing.T) { group(s, t) })
	}
}

func newSuite(t *testing.T, name string) *suite {
	t.Parallel()
	running, err := browser.Launch(t.Context(), t.TempDir(), browser.Options{
		Executable: name, Offline: true, LoopbackDomain: "input.localhost", LaunchLimit: 2 * time.Minute, Flags: []string{"--site-per-process"},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(running.Close)
	return &suite{browser: running, firefox: browser.KindOf(name) == browser.Firefox}
}

// serve returns the URL of a server whose pages are /0, /1 and so on. In them, HERE and AWAY are its two origins.
func serve(t *testing.T, events string, pages []string) string {
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	origins := strings.NewReplacer("HERE", server.URL, "AWAY", strings.Replace(server.URL, "127.0.0.1", "localhost", 1))
	for i, page := range pages {
		mux.HandleFunc(fmt.Sprintf("/%d", i), func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = io.WriteString(w, strings.Replace(logger, "<script", `<script data-log="`+events+`"`, 1)+origins.Replace(page))
		})
	}
	mux.HandleFunc("/nothing", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	mux.HandleFunc("/download", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Disposition", "attachment") })
	return server.URL
}

// run shows the first page, and logs the events in all.
func (s *suite) run(t *testing.T, name, events string, pages []string, test func(rig)) {
	t.Run(name, func(t *testing.T) {
		r := s.open(t, browser.AppOptions{}, events, pages)
		test(r)
	})
}

func (s *suite) open(t *testing.T, options browser.AppOptions, events string, pages []string) rig {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	r := rig{T: t, ctx: ctx, url: serve(t, events, pages), scripts: &s.scripts, firefox: s.firefox}
	var err error
	r.tab, err = s.browser.NewAppTab(ctx, options)
	r.must(err)
	t.Cleanup(r.tab.Close)
	r.User = input.NewUser(r.tab, s.scripts.Get)
	r.must(r.tab.SetViewport(ctx, 800, 600))
	r.must(r.tab.Visit(ctx, r.url+"/0"))
	return r
}

func (r rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r rig) fails(err error, want string) {
	r.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		r.Errorf("got the error %v, want one with %q", err, want)
	}
}

// gaveUp checks an action that can only wait. A busy machine may need more time to see the reason.
func (r rig) gaveUp(want string, action func(context.Context) error) {
	r.Helper()
	for patience := 150 * time.Millisecond; ; patience *= 2 {
		ctx, cancel := context.WithTimeout(r.ctx, patience)
		err := action(ctx)
		cancel()
		if err == nil || strings.Contains(err.Error(), want) || r.ctx.Err() != nil {
			r.fails(err, want)
			return
		}
	}
}

func (r rig) frame(index int) *browser.Frame {
	r.Helper()
	frames, err := r.tab.Frames(r.ctx)
	r.must(err)
	if index >= len(frames) {
		r.Fatalf("there are only %d frames", len(frames))
	}
	return frames[index]
}

func (r rig) probe() browser.Script {
	return browser.Script{Name: "probe", Source: r.scripts.Get("input") + probe}
}

// in returns the element that code gives in a frame. An element's id is such code.
func (r rig) in(frame int, code string) browser.Element {
	r.Helper()
	element := browser.Element{Frame: r.frame(frame)}
	r.must(element.Frame.Call(r.ctx, r.probe(), "find", code, &element.Handle))
	return element
}

func (r rig) el(code string) browser.Element { return r.in(0, code) }

func (r rig) read(frame int, code string) (text string) {
	r.Helper()
	r.must(r.frame(frame).Call(r.ctx, r.probe(), "read", code, &text))
	return text
}

func (r rig) expect(frame int, code, want string) {
	r.Helper()
	if got := r.read(frame, code); got != want {
		r.Errorf("%s is %q, want %q", code, got, want)
	}
}

// logged checks a frame's events since the last check.
func (r rig) logged(frame int, want string) {
	r.Helper()
	r.expect(frame, `log.splice(0).join(" ")`, want)
}

func (r rig) click(element browser.Element) {
	r.Helper()
	r.must(r.Click(r.ctx, element, input.ClickOptions{}))
}

func (r rig) press(chords ...string) {
	r.Helper()
	for _, chord := range chords {
		r.must(r.Press(r.ctx, nil, chord))
	}
}
