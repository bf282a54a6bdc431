package report

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"footlight/discovery/tree"
	"footlight/results/coverage"
)

// gapsShown keeps a file's row short. The rest is in lcov.info.
const gapsShown = 6

// Coverage prints a table: each file's share of lines that ran and the lines that did not, and then the total.
func Coverage(out io.Writer, files []coverage.File, folders []string) error {
	var table strings.Builder
	row := func(total coverage.Total, name string) {
		fmt.Fprintf(&table, "%8s %13s  %s\n", Percent(total), fmt.Sprintf("%d/%d", total.Covered, total.Lines), name)
	}
	fmt.Fprintf(&table, "\n%8s %13s  %s\n", "Coverage", "Lines", "File, and lines that did not run")
	for _, file := range files {
		row(coverage.Sum(file), strings.TrimSpace(oneLine(tree.Relative(folders, file.Path))+"  "+gaps(file.Lines)))
	}
	row(coverage.Sum(files...), "Total")
	_, err := io.WriteString(out, table.String())
	return err
}

// Percent rounds down, so that a total is never shown as meeting a threshold that it misses.
func Percent(total coverage.Total) string {
	return fmt.Sprintf("%.1f%%", math.Floor(float64(1000*total.Covered)/float64(max(total.Lines, 1)))/10)
}

// gaps joins the lines that did not run, where none that did is between them: 3, 7-12.
func gaps(lines []coverage.Line) string {
	var spans []string
	for i, line := range lines {
		switch number := strconv.Itoa(line.Number); {
		case line.Hits > 0:
		case i == 0 || lines[i-1].Hits > 0:
			spans = append(spans, number)
		case i == len(lines)-1 || lines[i+1].Hits > 0:
			spans[len(spans)-1] += "-" + number
		}
	}
	if len(spans) > gapsShown {
		spans = append(spans[:gapsShown], "…")
	}
	return strings.Join(spans, ", ")
}
