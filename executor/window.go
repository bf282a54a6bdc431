package executor

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"footlight/discovery/project"
	"footlight/executor/browser"
)

// windowSize leaves a page about the room that it has when a test opens it.
const windowSize = "--window-size=1280,860"

// Publisher is a Toolchain that can serve a project's files with no test among them.
type Publisher interface {
	// Publish returns what serves them, and what gives a file's URL path if it may be served.
	Publish(job Job) (handler http.Handler, pathOf func(file string) (string, bool))
}

// Window is a tab for a person to use, in a browser of its own.
type Window struct {
	Tab *browser.Tab
	// Script is the source of the script that each of its documents begins with.
	Script string
	// Origin is where the project's files are served, each at the path that PathOf gives.
	Origin string
	PathOf func(file string) (path string, ok bool)

	stage *stage
}

// OpenWindow opens a blank window. Its documents run one of testpage's scripts, and can post through the binding.
func (e *Executor) OpenWindow(ctx context.Context, owner *project.Project, script, binding string) (*Window, error) {
	if err := e.CanShow(); err != nil {
		return nil, err
	}
	options := e.stage.options
	options.Headed = true
	w := &Window{stage: newStage(e.tasks, e.options.Limits, options), PathOf: func(string) (string, bool) { return "", false }}
	handler := http.NotFoundHandler()
	if publisher, ok := e.options.Toolchains[owner.Language].(Publisher); ok {
		handler, w.PathOf = publisher.Publish(Job{Project: owner, Offline: options.Offline})
	}
	w.Script = w.stage.scripts.Get(script)
	if err := w.open(ctx, handler, slices.Concat([]string{windowSize}, owner.BrowserFlags), binding); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *Window) open(ctx context.Context, handler http.Handler, flags []string, binding string) error {
	site, err := w.stage.newSite(ctx, handler)
	if err != nil {
		return err
	}
	w.Origin = site.Origin()
	running, err := w.stage.browser(ctx, seat{}, flags)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, w.stage.limits.Open, errUnresponsive)
	defer cancel()
	w.Tab, err = running.NewAppTab(ctx, browser.AppOptions{Binding: binding, Prelude: w.Script})
	return err
}

// Close ends the window's browser, and removes its files.
func (w *Window) Close() error {
	if w.Tab != nil {
		w.Tab.Close()
	}
	return w.stage.close()
}
