// Package executor runs a selection of tests in a browser: it plans, builds, keeps pages ready, enforces
// deadlines and recovers from faults. What is particular to a language is behind Toolchain.
package executor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"footlight/discovery/project"
	"footlight/discovery/wasm"
	"footlight/executor/browser"
	"footlight/executor/task"
)

const defaultIdleLimit = 5 * time.Minute

// Options configures an Executor.
type Options struct {
	Toolchains map[project.Language]Toolchain
	// Services answer the calls of the `footlight` module, by the kind of their message.
	Services map[string]Service
	// Browser is a name or a path. Empty finds one. A request may ask for others.
	Browser         string
	Headed, Offline bool
	// Resident keeps builds, the browser and a ready page between runs.
	Resident bool
	// IdleLimit is how long they are kept unused. Zero is five minutes.
	IdleLimit time.Duration
	Limits    Limits
}

// Executor runs tests. Its methods are safe for concurrent use, and runs may overlap.
type Executor struct {
	options Options
	tasks   *task.Group
	stage   *stage
	builds  *builds
	reach   *reach

	mu   sync.Mutex
	busy int
	idle *time.Timer
	// next is the job most likely to be asked for next.
	next *Job
	// stages has one for each browser that has been asked for, and stage among them.
	stages map[string]*stage
	// shown is the stage of the last run that was left open for the user.
	shown *stage
}

// New returns an executor, which holds nothing until it is used.
func New(options Options) *Executor {
	if options.IdleLimit == 0 {
		options.IdleLimit = defaultIdleLimit
	}
	options.Limits = options.Limits.withDefaults()
	e := &Executor{options: options, tasks: task.NewGroup(context.Background()), reach: newReach()}
	e.stage = newStage(e.tasks, options.Limits, browser.Options{Executable: options.Browser, Headed: options.Headed, Offline: options.Offline})
	e.stages = map[string]*stage{options.Browser: e.stage}
	e.builds = newBuilds(e.tasks, options.Toolchains, options.Limits.Build)
	return e
}

// Close ends the browser and all other work, and removes the temporary files.
func (e *Executor) Close() error {
	e.tasks.Stop()
	e.eachKeeper(Keeper.Close)
	return errors.Join(e.replaceShown(nil), e.closeStages())
}

// Exec runs a compiled program in a page, and returns its exit status.
func (e *Executor) Exec(ctx context.Context, command Command) (int, error) {
	e.Prestart()
	for _, toolchain := range e.options.Toolchains {
		if runner, ok := toolchain.(ScriptRunner); ok && runner.RecognizesScript(command.Path) {
			return e.inPage(ctx, func(page *Page) (int, error) { return runner.ExecScript(ctx, page, command) })
		}
	}
	module, err := wasm.Await(ctx, command.Path)
	if err != nil {
		return 0, err
	}
	for _, toolchain := range e.options.Toolchains {
		if runner, ok := toolchain.(Runner); ok && runner.Recognizes(module) {
			return e.inPage(ctx, func(page *Page) (int, error) { return runner.Exec(ctx, page, module, command) })
		}
	}
	return 0, fmt.Errorf("%s was not built by a toolchain that Footlight knows", command.Path)
}

func (e *Executor) inPage(ctx context.Context, exec func(*Page) (int, error)) (int, error) {
	page, err := e.stage.take(ctx, nil, nil)
	if err != nil {
		return 0, err
	}
	defer page.close()
	return exec(page)
}

// Check is one finding of Doctor: what was found, or why nothing usable was.
type Check struct {
	Name, Found string
	Err         error
}

// Doctor tries the browser and each toolchain's tools.
func (e *Executor) Doctor(ctx context.Context) []Check {
	checks := []Check{e.checkBrowser(ctx)}
	for _, language := range slices.Sorted(maps.Keys(e.options.Toolchains)) {
		if checker, ok := e.options.Toolchains[language].(Checker); ok {
			checks = append(checks, checker.Check(ctx))
		}
	}
	return checks
}

func (e *Executor) checkBrowser(ctx context.Context) Check {
	page, err := e.stage.take(ctx, nil, nil)
	if err != nil {
		return Check{Name: "browser", Err: err}
	}
	defer page.close()
	found := fmt.Sprintf("%s (%s)", page.browser.Version, page.browser.Path)
	return Check{Name: "browser", Found: found, Err: page.Open(ctx, Document{Path: "/", Head: "<!doctype html><title>Footlight</title>"})}
}

// work marks the executor as in use until done is called. After the idle limit with no use, it lets go of all it holds.
func (e *Executor) work() (done func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.busy++
	if e.idle != nil {
		e.idle.Stop()
	}
	return func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		if e.busy--; e.busy == 0 && e.options.Resident {
			e.idle = time.AfterFunc(e.options.IdleLimit, func() { e.tasks.Start(e.rest) })
		}
	}
}

func (e *Executor) rest(context.Context) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.busy == 0 {
		e.next = nil
		e.builds.clear()
		for _, s := range e.stages {
			s.clear()
		}
		e.eachKeeper(Keeper.Rest)
		debug.FreeOSMemory()
	}
}
