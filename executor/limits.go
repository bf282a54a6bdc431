package executor

import (
	"cmp"
	"time"
)

// Limits are the deadlines of a run's phases. One that is zero has its default.
type Limits struct {
	// Launch allows for a first start from a cold disk on a busy machine.
	Launch time.Duration
	// Build allows for a large module with nothing cached.
	Build time.Duration
	// Open is for a tab or a document, which runs none of the user's code.
	Open time.Duration
	// Leave is for replacing a document in which tests have run. Missing it costs only a new page.
	Leave time.Duration
	// Test is for a test whose framework has no limit of its own, and for loading.
	Test time.Duration
	// LeastLoad keeps a short limit for tests from cutting off a large program as it loads.
	LeastLoad time.Duration
	// Grace lets a framework report its own timeout, which it does better, before the host ends the page.
	Grace time.Duration
	// Answer is how long a browser may ignore a command after a fault, before it counts as frozen.
	Answer time.Duration
}

func (l Limits) withDefaults() Limits {
	return Limits{
		Launch:    cmp.Or(l.Launch, 30*time.Second),
		Build:     cmp.Or(l.Build, 10*time.Minute),
		Open:      cmp.Or(l.Open, 15*time.Second),
		Leave:     cmp.Or(l.Leave, 2*time.Second),
		Test:      cmp.Or(l.Test, time.Minute),
		LeastLoad: cmp.Or(l.LeastLoad, 10*time.Second),
		Grace:     cmp.Or(l.Grace, 3*time.Second),
		Answer:    cmp.Or(l.Answer, 5*time.Second),
	}
}
