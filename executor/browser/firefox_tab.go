package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// firefoxTab is a top-level browsing context in a user context of its own. BiDi can clear neither storage nor
// history, so each test page after the first gets a new pair.
type firefoxTab struct {
	*tabState
	browser *firefox
	conn    *bidiConn
	isPopup bool
	// navigated is set once the context has been given a test page.
	navigated bool
	// screen is what was asked for, and applied what the context has.
	screen, applied firefoxScreen
	modifiers       Modifiers
	pointer         [2]float64

	// The tree's lock guards the rest.
	userContext string
	preloads    []string
	// realms has every realm that has been seen, since a message may come before or after its realm's events.
	realms map[string]bool
	// arrived is set once the test page has, so that any further navigation is its own doing.
	arrived bool
	// request is the page's last for another document, and the navigation that this has become.
	request navigation
	// shown is the navigation that brought the top document.
	shown string
	// loading has the navigation that each frame has begun and not committed.
	loading   map[string]navigation
	downloads int
	opened    []*firefoxTab
	chooser   *bidiEvent
}

func (f *firefox) newTab(state *tabState) *firefoxTab {
	t := &firefoxTab{tabState: state, browser: f, conn: f.conn, realms: map[string]bool{}, loading: map[string]navigation{}}
	f.tabs.Store(t, true)
	return t
}

func (f *firefox) openTab(ctx context.Context, state *tabState) (tabDriver, error) {
	t := f.newTab(state)
	if err := t.open(ctx); err != nil {
		t.dispose()
		return nil, err
	}
	return t, nil
}

func (t *firefoxTab) open(ctx context.Context) error {
	var created struct{ UserContext string }
	if err := t.conn.call(ctx, "browser.createUserContext", object{}, &created); err != nil {
		return err
	}
	t.tree.update(func() { t.userContext = created.UserContext })
	bind := ""
	if t.options.Binding != "" {
		bind = fmt.Sprintf("globalThis[%s] = arguments[0];", literal(t.options.Binding))
	}
	if err := errors.Join(
		t.preload(ctx, created.UserContext, departuresChannel, object{"functionDeclaration": watchDepartures, "sandbox": isolatedWorld}),
		t.preload(ctx, created.UserContext, "posts", object{"functionDeclaration": "function () {" + bind + t.options.Prelude + "\n}"}),
	); err != nil {
		return err
	}
	// A tab is cheaper than a window, but an application's must not hide the test page.
	kind := "tab"
	if t.app {
		kind = "window"
	}
	if err := t.conn.call(ctx, "browsingContext.create", object{"type": kind, "userContext": created.UserContext}, nil); err != nil {
		return err
	}
	t.browser.front.Store(t)
	t.applied = firefoxScreen{}
	return t.applyScreen(ctx)
}

// preload has each document begin with a function, which is passed the means to post to a channel.
func (t *firefoxTab) preload(ctx context.Context, userContext, channel string, script object) error {
	script["userContexts"], script["arguments"] = []string{userContext}, []object{{"type": "channel", "value": object{"channel": channel}}}
	var added struct{ Script string }
	if err := t.conn.call(ctx, "script.addPreloadScript", script, &added); err != nil {
		return err
	}
	t.tree.update(func() { t.preloads = append(t.preloads, added.Script) })
	return nil
}

// top returns the tab's browsing context.
func (t *firefoxTab) top() string {
	t.tree.mu.Lock()
	defer t.tree.mu.Unlock()
	return t.tree.top
}

// command sends one about the tab's browsing context.
func (t *firefoxTab) command(ctx context.Context, method string, params object, result any) error {
	params["context"] = t.top()
	return t.conn.call(ctx, method, params, result)
}

func (t *firefoxTab) Navigate(ctx context.Context, url string) error {
	if t.navigated {
		t.release()
		if err := t.open(ctx); err != nil {
			return err
		}
	}
	t.navigated, t.modifiers = true, 0
	t.inbox.clear()
	if err := errors.Join(t.comeForward(ctx), t.command(ctx, "browsingContext.navigate", object{"url": url}, nil)); err != nil {
		return fmt.Errorf("opening the test page: %w", err)
	}
	return t.await(ctx, func() bool { return t.arrived })
}

// comeForward takes the focus back from another window.
func (t *firefoxTab) comeForward(ctx context.Context) error {
	if t.browser.front.Swap(t) == t {
		return nil
	}
	return t.command(ctx, "browsingContext.activate", object{}, nil)
}

func (t *firefoxTab) WaitsForLastDocument() bool { return false }

// CatchUp has nothing to wait for: each command that prepares a page has been answered.
func (t *firefoxTab) CatchUp(context.Context) error { return nil }

// Forget has nothing to clear in the user context that Navigate has just made.
func (t *firefoxTab) Forget(context.Context, string) error { return nil }

// follow has nothing to start: the session tells of all frames and requests.
func (t *firefoxTab) follow(context.Context) error { return nil }

func (t *firefoxTab) altered() bool { return false }

func (t *firefoxTab) Evaluate(ctx context.Context, script string) error {
	return t.conn.post(ctx, "script.evaluate", evaluation(script, object{"context": t.top()}))
}

func (t *firefoxTab) visit(ctx context.Context, url string) error {
	var before int
	t.tree.update(func() { before = t.downloads })
	err := t.command(ctx, "browsingContext.navigate", object{"url": url, "wait": "interactive"}, nil)
	t.tree.update(func() {
		if t.downloads > before {
			err = errDownload
		}
	})
	if refusal, ok := errors.AsType[bidiError](err); ok {
		return errors.New(strings.TrimPrefix(refusal.message, "Error: "))
	}
	return err
}

func (t *firefoxTab) reload(ctx context.Context) error {
	return t.command(ctx, "browsingContext.reload", object{}, nil)
}

func (t *firefoxTab) back(ctx context.Context) error {
	err := t.command(ctx, "browsingContext.traverseHistory", object{"delta": -1}, nil)
	if refusedAs(err, "no such history entry") {
		return errNoEarlierPage
	}
	return err
}

func (t *firefoxTab) Popup(ctx context.Context) (*Tab, error) {
	var popup *firefoxTab
	if err := t.await(ctx, func() bool {
		if len(t.opened) > 0 {
			popup, t.opened = t.opened[0], t.opened[1:]
		}
		return popup != nil
	}); err != nil {
		return nil, err
	}
	// A window that is opened with an address starts empty, and one that is opened without stays so.
	starting, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	_ = popup.await(starting, func() bool { return popup.arrived || len(popup.loading) > 0 }) // any other failure is the next wait's too
	if err := popup.await(ctx, func() bool { return popup.arrived || len(popup.loading) == 0 }); err != nil {
		return nil, err
	}
	return &Tab{popup, popup.tabState}, nil
}

// release lets go of the browsing context and all that came with it. It does not wait.
func (t *firefoxTab) release() {
	var top, userContext string
	var preloads []string
	t.tree.update(func() {
		top, userContext, preloads = t.tree.top, t.userContext, t.preloads
		t.tree.top, t.userContext, t.preloads, t.arrived = "", "", nil, false
		t.tree.remove(func(*Frame) bool { return true })
		clear(t.tree.places)
		clear(t.tree.requests)
		clear(t.realms)
		clear(t.loading)
	})
	go func() { // these fail only once the browser is lost
		if t.isPopup {
			_ = t.conn.post(t.conn.life, "browsingContext.close", object{"context": top})
		} else if userContext != "" {
			for _, script := range preloads {
				_ = t.conn.post(t.conn.life, "script.removePreloadScript", object{"script": script})
			}
			_ = t.conn.post(t.conn.life, "browser.removeUserContext", object{"userContext": userContext})
		}
	}()
}

func (t *firefoxTab) dispose() {
	t.browser.tabs.Delete(t)
	t.release()
}
