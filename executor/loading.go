package executor

import (
	"fmt"
	"slices"
	"time"

	"footlight/discovery/tree"
	"footlight/results"
)

// Loading records which unit's code a shared page is loading now. Nil says that it is no unit's.
func (a *Attempt) Loading(unit *tree.Node) {
	a.loading, a.progress = unit, time.Now()
}

// leaveOut gives a fault to the unit that was loading, and has later pages do without it.
func (a *Attempt) leaveOut(crash *Crash) {
	unit := a.loading
	a.Culprits[unit.ID] = true
	if !slices.ContainsFunc(a.Job.Units, func(selected tree.Node) bool { return selected.ID == unit.ID }) {
		a.Notice(fmt.Sprintf("%s was left out of the page: %v", unit.Name, crash))
		return
	}
	a.Finish(unit.ID, crash.Result)
	a.Abandon(unit.ID, results.Result{Outcome: results.Errored})
}
