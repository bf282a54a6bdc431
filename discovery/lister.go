package discovery

import (
	"context"

	"footlight/discovery/project"
)

// Lister lists the tests of an output that tells them only when it is run.
type Lister interface {
	// List runs the unit's program and none of its tests. It ends by itself if the program does not.
	// A fault that is not the program's, such as a missing browser, is an error too.
	List(ctx context.Context, unit *project.Unit) ([]Listed, error)
}

// Listed is one test, as its program describes it.
type Listed struct {
	// Name is the full name by which the program selects it.
	Name string
	// Type and Value are the parameters of this instance of a test, if it has any.
	Type, Value string
	// File is as the compiler saw it: relative to where that ran, or a path on the machine that built it.
	File string
	Line int
}
