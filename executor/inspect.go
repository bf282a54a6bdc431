package executor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"

	"footlight/discovery/project"
	"footlight/executor/browser"
)

// Inspection is a run for a person to look into. It has a browser of its own, one page at a time, and no timeouts.
type Inspection struct {
	// Show has the browser's window and DevTools opened, and the last page left as it is until the next such run.
	Show bool
	// Attach, if set, has a debugging port opened. It is called for each new page, whose tests wait until it returns.
	Attach func(context.Context, Target) error
}

// Target is a page for a debugger to attach to.
type Target struct {
	// Port is the browser's debugging port, on 127.0.0.1.
	Port int
	// Origin begins the page's URL, and no other's.
	Origin string
	// Root is the project's folder, and Mounts say which of its files have which URL.
	Root   string
	Mounts []project.Mount
}

// CanShow says why no browser window can be opened here, if none can.
func (e *Executor) CanShow() error {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("a browser window needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set")
	}
	_, err := browser.Find(e.stage.options.Executable, true)
	return err
}

func (l *lane) inspect(ctx context.Context, jobs []Job) {
	inspection, options := l.request.Inspection, l.stage.options
	options.Headed, options.DevTools, options.Debuggable = options.Headed || inspection.Show, inspection.Show, inspection.Attach != nil
	l.stage = newStage(l.tasks, l.options.Limits, options)
	for _, job := range jobs {
		job.Kept, job.Debug = false, true
		l.runJob(ctx, job)
	}
	var err error
	if inspection.Show && ctx.Err() == nil {
		err = l.replaceShown(l.stage)
	} else {
		err = l.stage.close()
	}
	if err != nil {
		l.ledger.Notice(fmt.Sprintf("cleaning up: %v", err))
	}
}

func (i *Inspection) attach(ctx context.Context, page *Page, job Job) error {
	if i == nil || i.Attach == nil || page.attached {
		return nil
	}
	limited, cancel := context.WithTimeout(ctx, page.stage.limits.Open)
	defer cancel()
	port, err := page.browser.DebuggingPort(limited)
	if err != nil {
		return err
	}
	target := Target{Port: port, Origin: page.Origin(), Root: job.Project.Dir}
	if job.Project.Page != nil {
		target.Mounts = job.Project.Page.Mounts
	}
	if err := i.Attach(ctx, target); err != nil {
		return fmt.Errorf("attaching the debugger: %w", err)
	}
	page.attached = true
	return nil
}

func (e *Executor) replaceShown(next *stage) error {
	e.mu.Lock()
	last := e.shown
	e.shown = next
	e.mu.Unlock()
	if last == nil {
		return nil
	}
	return last.close()
}

// AwaitShown returns when the user has closed or left the page that a run left open, or the context ends.
func (e *Executor) AwaitShown(ctx context.Context) {
	e.mu.Lock()
	shown := e.shown
	e.mu.Unlock()
	if shown == nil {
		return
	}
	shown.mu.Lock()
	spare := shown.spare
	shown.mu.Unlock()
	for _, last := range spare {
		for page, err := last.page.wait(ctx); err == nil; {
			_, err = page.Next(ctx)
		}
	}
}
