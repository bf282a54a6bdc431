// Package recorder turns what a user does in a browser window into a test's statements, and the controls that they
// use into objects of the map.
//
// The page takes a still of itself within each event, before its own scripts hear of it, and posts that with the
// action. Objects are learnt from the still, so it does not matter what the action then does to the page.
package recorder

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"footlight/discovery/project"
	"footlight/executor"
	"footlight/executor/browser"
	"footlight/executor/objectmap"
	"footlight/executor/objectmap/view"
)

const (
	scriptName = "recorder"
	// binding is the one that testpage/src/recorder/host.ts takes.
	binding = "footlightRecord"
)

// Options say what to record.
type Options struct {
	// URL is a URL, or a page by its path from the project's folder.
	URL string
	// MapPath is the object map, which need not exist yet.
	MapPath string
	// Project serves its pages, and has the browser's flags.
	Project *project.Project
	// OnStart, if set, is called once the page has loaded.
	OnStart func()
	// OnStep, if set, is told of each step, counted from 1. A number comes again when its step is revised, as by
	// further typing, and that drops any steps after it.
	OnStep func(number int, step Step)
	// Notify, if set, is told what the user should know.
	Notify func(text string)
}

// Record opens a window, and records until the user stops or closes it, or the context ends. None of these is an
// error. It then adds the new objects to the map. Whatever was recorded is returned, with an error too.
func Record(ctx context.Context, engine *executor.Executor, options Options) (recording Recording, err error) {
	stored, err := objectmap.Load(options.MapPath)
	if err != nil {
		return Recording{}, err
	}
	window, err := engine.OpenWindow(ctx, options.Project, scriptName, binding)
	if err != nil {
		return Recording{}, err
	}
	defer func() { err = errors.Join(err, window.Close()) }()
	address, err := addressOf(options.URL, options.Project.Dir, window)
	if err != nil {
		return Recording{}, err
	}
	s := newSession(window, stored, options)
	if err := s.run(ctx, address, options.OnStart); err != nil {
		return Recording{}, err
	}
	recording = Recording{URL: withoutLogin(options.URL), Steps: s.steps.list, viewport: s.viewport}
	if recording.URL != options.URL {
		s.notify("the address's user name and password are left out of the test")
	}
	var variables []string
	for _, name := range s.secrets.variables {
		variables = append(variables, objectmap.SecretVariable(name))
	}
	if len(variables) > 0 {
		s.notify("to replay it, set these environment variables to the secrets that you typed: " + strings.Join(variables, ", "))
	}
	if recording.Added, err = s.catalog.save(options.MapPath, s.steps.objects()); err != nil {
		err = fmt.Errorf("adding the recorded objects to the map: %w", err)
	}
	return recording, err
}

func newSession(window *executor.Window, stored *objectmap.Map, options Options) *session {
	s := &session{
		frames: frames{
			tab: window.Tab, script: browser.Script{Name: scriptName, Source: window.Script},
			stills: map[*browser.Frame]view.FrameStill{},
		},
		catalog: newCatalog(stored), steps: steps{onStep: options.OnStep}, secrets: newSecrets(),
		origin: window.Origin, notify: options.Notify, last: map[*browser.Frame]*object{},
	}
	if s.notify == nil {
		s.notify = func(string) {}
	}
	return s
}

// run follows the tab from the address on. It fails only if that cannot be opened.
func (s *session) run(ctx context.Context, address string, onStart func()) error {
	tab := s.frames.tab
	// What the page has posted is still to be read when the user's context ends, and so that closes the tab instead.
	lasting := context.WithoutCancel(ctx)
	ctx, end := context.WithCancel(ctx)
	var unopened error
	var driver sync.WaitGroup
	driver.Go(func() {
		defer tab.Close()
		if err := tab.Visit(ctx, address); err == nil && onStart != nil {
			onStart()
		} else if _, closed := errors.AsType[browser.Fault](err); err != nil && !closed && ctx.Err() == nil {
			unopened = errors.New(strings.ReplaceAll(err.Error(), address, withoutLogin(address)))
			return
		}
		<-ctx.Done()
		// A document's answer comes after all that it has posted.
		for _, frame := range s.frames.living(lasting) {
			_ = s.frames.call(lasting, frame, "flush", nil, nil)
		}
	})
	s.follow(lasting)
	end()
	driver.Wait()
	return unopened
}
