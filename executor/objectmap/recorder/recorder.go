// Package recorder turns what a user does in a browser window into a test's statements, and the controls that they
// use into objects of the map.
package recorder

import (
	"context"
	"errors"

	"footlight/discovery/project"
	"footlight/executor"
)

const verify = "data"

type object struct{ name string }

// Options say what to record.
type Options struct {
	// URL is a URL, or a page of the project, as ui.open takes it.
	URL string
	// MapPath is the object map, which need not exist yet.
	MapPath string
	// Project serves its pages, and has the browser's flags.
	Project *project.Project
	// OnStep, if set, is told of each step, counted from 1. A number comes again when its step is revised, as by
	// further typing, and that drops any steps after it.
	OnStep func(number int, step Step)
	// Notify, if set, is told what the user should know.
	Notify func(text string)
}

// Record opens a window, and records until the user stops or closes it, or the context ends. None of these is an
// error. It then adds the new objects to the map.
func Record(ctx context.Context, engine *executor.Executor, options Options) (Recording, error) {
	return Recording{}, errors.ErrUnsupported
}
