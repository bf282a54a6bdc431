package executor

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"

	"footlight/discovery/scratch"
	"footlight/executor/browser"
	"footlight/executor/host"
	"footlight/executor/task"
	"footlight/testpage"
)

// stage is where tests run: the temporary folder, the HTTP host, the browsers, and the pages that are not in use.
// It makes each when it is first needed.
type stage struct {
	tasks   *task.Group
	limits  Limits
	options browser.Options
	scripts testpage.Scripts

	mu       sync.Mutex
	scratch  *scratch.Dir
	server   *host.Server
	browsers map[seat]*future[*launched]
	taken    map[seat]bool
	spare    []sparePage
}

// seat is where a page runs. There is a browser for each set of launch flags, and where the tabs of one would share
// its focus, a further one for each page that is open at the same time.
type seat struct {
	flags  string
	number int
}

type launched struct {
	*browser.Browser
	dir string
}

// launchError is a browser that cannot be had, so that no test can run.
type launchError struct{ error }

func (e launchError) Unwrap() error { return e.error }

func newStage(tasks *task.Group, limits Limits, options browser.Options) *stage {
	if browser.KindOf(options.Executable) == browser.Firefox {
		const slower = 4 // it takes many times Chromium's work to start, and to open a tab
		limits.Launch, limits.Open = slower*limits.Launch, slower*limits.Open
	}
	options.LoopbackDomain, options.LaunchLimit = host.Domain, limits.Launch
	tasks.Start(func(context.Context) { scratch.Sweep() })
	return &stage{tasks: tasks, limits: limits, options: options, browsers: map[seat]*future[*launched]{}, taken: map[seat]bool{}}
}

func (s *stage) tempDir() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.scratch == nil {
		dir, err := scratch.New()
		if err != nil {
			return "", err
		}
		s.scratch = dir
	}
	return s.scratch.Sub()
}

func (s *stage) newSite(ctx context.Context, handler http.Handler) (*host.Site, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.server == nil {
		server, err := host.Listen(ctx)
		if err != nil {
			return nil, err
		}
		s.server = server
	}
	return s.server.NewSite(handler), nil
}

func flagsKey(flags []string) string {
	return strings.Join(browser.EffectiveFlags(flags), "\x00")
}

// ignoredFlags returns those of a project's launch flags that the browser cannot take.
func (s *stage) ignoredFlags(flags []string) []string {
	if browser.KindOf(s.options.Executable) == browser.Chromium {
		return nil
	}
	return browser.EffectiveFlags(flags)
}

// takeSeat finds a page the first seat that is free.
func (s *stage) takeSeat(flags []string) (at seat, leave func()) {
	if !browser.KindOf(s.options.Executable).SharesFocus() {
		return seat{flags: flagsKey(flags)}, func() {}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.taken[at] {
		at.number++
	}
	s.taken[at] = true
	return at, sync.OnceFunc(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.taken, at)
	})
}

// browser returns the seat's running browser. One that failed or was lost is started anew.
func (s *stage) browser(ctx context.Context, key seat, flags []string) (*browser.Browser, error) {
	s.mu.Lock()
	current := s.browsers[key]
	if current == nil || current.finished() && (current.err != nil || current.value.Lost()) {
		last := current
		current = startFuture(s.tasks, func(ctx context.Context) (*launched, error) {
			if last != nil {
				last.value.close()
			}
			return s.launch(ctx, flags)
		})
		s.browsers[key] = current
	}
	s.mu.Unlock()
	running, err := current.wait(ctx)
	if err != nil {
		return nil, launchError{err}
	}
	return running.Browser, nil
}

func (s *stage) launch(ctx context.Context, flags []string) (*launched, error) {
	dir, err := s.tempDir()
	if err != nil {
		return nil, err
	}
	options := s.options
	options.Flags = flags
	// The first page needs this script, and there is time for it while the browser starts.
	s.tasks.Start(func(context.Context) { s.scripts.Get(preludeScript) })
	running, err := browser.Launch(ctx, dir, options)
	if err != nil {
		return nil, errors.Join(err, scratch.Remove(dir))
	}
	return &launched{running, dir}, nil
}

func (l *launched) close() {
	if l != nil {
		l.Close()
		_ = scratch.Remove(l.dir) // what is left goes with the whole temporary folder
	}
}

// clear ends the browsers. No page may be in use.
func (s *stage) clear() {
	s.mu.Lock()
	spare := s.spare
	s.spare = nil
	s.mu.Unlock()
	// A page that is still being readied would start a browser again if it lost its own.
	for _, readied := range spare {
		if <-readied.page.done; readied.page.err == nil {
			readied.page.value.close()
		}
	}
	s.mu.Lock()
	browsers := s.browsers
	s.browsers = map[seat]*future[*launched]{}
	s.mu.Unlock()
	for _, running := range browsers {
		<-running.done
		running.value.close()
	}
}

// close ends everything, once the tasks have stopped.
func (s *stage) close() error {
	s.clear()
	var err error
	if s.server != nil {
		err = s.server.Close()
	}
	if s.scratch != nil {
		err = errors.Join(err, s.scratch.Close())
	}
	s.server, s.scratch = nil, nil
	return err
}
