package executor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"footlight/discovery/project"
	"footlight/discovery/scratch"
	"footlight/executor/browser"
	"footlight/executor/host"
	"footlight/executor/input"
	"footlight/testpage"
)

const preludeScript = "prelude"

var errUnresponsive = errors.New("the browser stopped answering while it opened the test page")

// Page is a tab with an origin of its own, that shows one program's document after another.
type Page struct {
	stage     *stage
	browser   *browser.Browser
	tab       *browser.Tab
	user      *input.User
	site      *host.Site
	leaveSeat func()
	// used is set once a program's own code has run in the document.
	used     bool
	cleanups []func()
	// attached is set once a debugger has the page.
	attached bool
	// express answers the page's socket, while it uses services.
	express atomic.Pointer[services]

	mu       sync.Mutex
	document *openDocument
	routes   http.Handler
}

// Document is the start of a page's HTML: all that can be loaded before it is known what is to run.
// The browser parses it and waits for the rest, which Begin sends. Firefox waits for a first element, so it needs one.
type Document struct {
	Path, Head string
	// Headers are added to its response.
	Headers  map[string]string
	Viewport project.Viewport
	Device   project.Device
}

func (d Document) equal(other Document) bool {
	return d.Path == other.Path && d.Head == other.Head && maps.Equal(d.Headers, other.Headers) &&
		d.Viewport == other.Viewport && d.Device == other.Device
}

type openDocument struct {
	Document
	served bool
	rest   chan string
}

// Message is what a page posted.
type Message struct {
	Kind string
	At   time.Time
	call int
	body string
}

// Decode reads the message's body.
func (m Message) Decode(into any) error {
	if err := json.Unmarshal([]byte(m.body), into); err != nil {
		return fmt.Errorf("reading the page's %s message: %w", m.Kind, err)
	}
	return nil
}

// ConsoleLine is the body of the "console" message, which every page posts for its console's calls.
type ConsoleLine struct {
	Text    string
	IsError bool
}

func (s *stage) newPage(ctx context.Context, flags []string) (_ *Page, err error) {
	at, leaveSeat := s.takeSeat(flags)
	defer func() {
		if err != nil {
			leaveSeat()
		}
	}()
	running, err := s.browser(ctx, at, flags)
	if err != nil {
		return nil, err
	}
	p := &Page{stage: s, browser: running, leaveSeat: leaveSeat, routes: http.NotFoundHandler()}
	limited, cancel := context.WithTimeoutCause(ctx, s.limits.Open, errUnresponsive)
	defer cancel()
	if p.tab, err = running.NewTab(limited, browser.TabOptions{Binding: testpage.Binding, Prelude: s.scripts.Get(preludeScript)}); err != nil {
		if errors.Is(err, errUnresponsive) {
			running.Close()
		}
		return nil, err
	}
	p.user = input.NewUser(p.tab, s.scripts.Get)
	if p.site, err = s.newSite(ctx, p); err != nil {
		p.tab.Close()
		return nil, err
	}
	return p, nil
}

// Origin is where the page's URLs begin.
func (p *Page) Origin() string { return p.site.Origin() }

// Script returns one of the test page's own scripts.
func (p *Page) Script(name string) string { return p.stage.scripts.Get(name) }

// Tab gives access to what is the browser's and not the document's, such as its profiler.
func (p *Page) Tab() *browser.Tab { return p.tab }

// User is the tab's mouse and keyboard. Each document starts with no key held, and the pointer away.
func (p *Page) User() *input.User { return p.user }

// NewAppTab opens a tab for an application in the page's browser, with storage of its own. The caller closes it.
func (p *Page) NewAppTab(ctx context.Context, options browser.AppOptions) (*browser.Tab, error) {
	return p.browser.NewAppTab(ctx, options)
}

// Serve sets what answers the page's requests, other than the one for its document.
func (p *Page) Serve(routes http.Handler) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.routes = routes
}

// Open shows the document, with nothing left of earlier ones. If it is shown already, unused, it stays.
func (p *Page) Open(ctx context.Context, document Document) error {
	if p.document != nil && p.document.equal(document) && !p.used {
		return nil
	}
	p.mu.Lock()
	p.document = &openDocument{Document: document, rest: make(chan string, 1)}
	p.mu.Unlock()
	limit := p.stage.limits.Open
	if p.used && p.tab.WaitsForLastDocument() {
		limit = p.stage.limits.Leave
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errUnresponsive)
	defer cancel()
	if err := errors.Join(p.user.Reset(ctx), p.tab.Emulate(ctx, document.Viewport, document.Device)); err != nil {
		return err
	}
	if len(document.Headers) > 0 {
		if err := p.tab.CatchUp(ctx); err != nil {
			return err
		}
	}
	if err := p.tab.Navigate(ctx, p.Origin()+(&url.URL{Path: document.Path}).EscapedPath()); err != nil || !p.used {
		return err
	}
	// Only now can the last document store nothing more.
	p.used = false
	p.runCleanups() // a page that was left open for the user has put them off
	return p.tab.Forget(ctx, p.Origin())
}

// Begin sends the rest of the document, and hands the page to the user's code.
func (p *Page) Begin(rest string) {
	p.used = true
	p.document.rest <- rest
}

// TempDir makes a folder that lasts until the program has run.
func (p *Page) TempDir() (string, error) {
	dir, err := p.stage.tempDir()
	if err == nil {
		p.Defer(func() { _ = scratch.Remove(dir) }) // what is left goes with the whole temporary folder
	}
	return dir, err
}

// Defer has a function called when the program has run. The last to be deferred is called first.
func (p *Page) Defer(cleanup func()) {
	p.cleanups = append(p.cleanups, cleanup)
}

// Send passes a message to the page's handler for its kind.
func (p *Page) Send(ctx context.Context, kind string, body any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	return p.tab.Evaluate(ctx, fmt.Sprintf("%s(%q, %s)", testpage.Receiver, kind, encoded))
}

// Reply answers a message that the page sent as a call.
func (p *Page) Reply(ctx context.Context, to Message, value any) error {
	return p.Send(ctx, "reply", map[string]any{"call": to.call, "value": value})
}

// Next waits for the page's next message. In a run, use the attempt's, which has a deadline.
func (p *Page) Next(ctx context.Context) (Message, error) {
	post, err := p.tab.Next(ctx)
	if fault, ok := errors.AsType[browser.Fault](err); ok {
		return Message{}, browser.Fault(strings.ReplaceAll(string(fault), p.Origin(), ""))
	} else if err != nil {
		return Message{}, err
	}
	kind, rest, _ := strings.Cut(post.Payload, " ")
	number, body, _ := strings.Cut(rest, " ")
	call, _ := strconv.Atoi(number)
	return Message{Kind: kind, At: post.At, call: call, body: body}, nil
}

func (p *Page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if express := p.express.Load(); express != nil && r.URL.Path == expressURL {
		express.ServeHTTP(w, r)
		return
	}
	p.mu.Lock()
	routes, document := p.routes, p.document
	first := document != nil && !document.served && r.URL.Path == document.Path && r.Header.Get("Sec-Fetch-Dest") == "document"
	if first {
		document.served = true
	}
	p.mu.Unlock()
	if !first {
		routes.ServeHTTP(w, r)
		return
	}
	for name, value := range document.Headers {
		w.Header().Set(name, value)
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	// If these fail the tab has gone, and whoever drives it is told so.
	_, _ = io.WriteString(w, document.Head)
	_ = http.NewResponseController(w).Flush()
	select {
	case rest := <-document.rest:
		_, _ = io.WriteString(w, rest)
	case <-r.Context().Done():
	}
}

// reusable reports whether the next document would find the page as good as new.
func (p *Page) reusable() bool {
	return !p.browser.Lost() && !p.tab.Spoiled() && !p.site.HasServiceWorker()
}

// finish ends the program's use of the page.
func (p *Page) finish() {
	p.Serve(http.NotFoundHandler())
	p.runCleanups()
}

func (p *Page) runCleanups() {
	for _, cleanup := range slices.Backward(p.cleanups) {
		cleanup()
	}
	p.cleanups = nil
}

func (p *Page) close() {
	p.tab.Close()
	p.site.Close()
	p.leaveSeat()
	p.finish()
}

// abandon closes a page that has failed. If the fault lies with a frozen browser, it ends that too, and says so.
func (p *Page) abandon(ctx context.Context) (frozen bool) {
	p.close()
	if frozen = !p.browser.Answers(ctx, p.stage.limits.Answer) && !p.browser.Lost() && ctx.Err() == nil; frozen {
		p.browser.Close()
	}
	return frozen
}

// Replace closes a page that has failed a Runner, and returns a new one, which lasts until this one's owner closes it.
func (p *Page) Replace(ctx context.Context) (*Page, error) {
	p.abandon(ctx)
	next, err := p.stage.newPage(ctx, nil)
	if err == nil {
		p.Defer(next.close)
	}
	return next, err
}
