package report

import (
	"fmt"
	"io"
	"math"

	"footlight/results"
	"footlight/results/regressor"
)

// WriteChange shows the change at an index of those that wait, with every line that differs.
func WriteChange(out io.Writer, screen Screen, folders []string, changes []regressor.Change, index int) {
	change := changes[index]
	count := screen.faint(fmt.Sprintf("%d/%d", index+1, len(changes)))
	fmt.Fprintf(out, "%s %s  %s\n", count, screen.bold(oneLine(change.Title)), screen.faint(place(folders, change.Location)))
	failureWriter{out: out}.block(diffWithin(screen, results.Diff{Expected: change.Old, Actual: change.New}, math.MaxInt-1))
	fmt.Fprintln(out)
}
