package executor

import (
	"context"
	"fmt"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/tree"
)

// Listable is a Program that tells its tests only when it is run.
type Listable interface {
	// List starts the program in the loaded page, with the arguments, and runs none of its tests.
	List(ctx context.Context, page *Page, args []string) ([]discovery.Listed, error)
}

// List asks a compiled output for its tests. It is the workspace's discovery.Lister.
func (e *Executor) List(ctx context.Context, unit *project.Unit) ([]discovery.Listed, error) {
	defer e.work()()
	flags := unit.Project.BrowserFlags
	e.stage.fill(flags, 1)
	units := []tree.Node{{Unit: unit}}
	program, err := e.builds.make(ctx, Job{Project: unit.Project, Units: units, InPage: units, Offline: e.options.Offline, TempDir: e.stage.tempDir})
	if err != nil {
		return nil, err
	}
	listable, ok := program.(Listable)
	if !ok {
		return nil, fmt.Errorf("%s cannot list its tests", unit.Path)
	}
	page, err := e.stage.take(ctx, flags, nil)
	if err != nil {
		return nil, err
	}
	if err := load(ctx, page, program); err != nil {
		return nil, err
	}
	limit := max(unit.Project.Timeout, e.options.Limits.LeastLoad)
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	tests, err := listable.List(limited, page, unit.Project.Args)
	if err != nil {
		if limited.Err() != nil && ctx.Err() == nil {
			err = fmt.Errorf("the program did not list its tests within %s", limit)
		}
		page.abandon(ctx)
		return nil, err
	}
	page.finish()
	e.stage.giveBack(page, flags, program)
	return tests, nil
}
