package main

import (
	"fmt"
	"strings"
	"time"
)

// figures is a measured row.
type figures struct {
	work, footlight, peers, ratio, target string
	met                                   bool
	note                                  string
}

type table struct {
	rows, notes strings.Builder
}

func (t *table) add(name string, f figures) {
	met := "yes"
	if !f.met {
		met = "**no**"
	}
	fmt.Fprintf(&t.rows, "| `%s` | %s | %s | %s | %s | %s | %s |\n", name, f.work, f.footlight, f.peers, f.ratio, f.target, met)
	if f.note != "" {
		fmt.Fprintf(&t.notes, "\nIn `%s`, %s.\n", name, f.note)
	}
}

func (t *table) String() string {
	return "| Row | Work | Footlight | Peers | Ratio | Target | Met |\n| --- | --- | --- | --- | --- | --- | --- |\n" +
		t.rows.String() + t.notes.String()
}

func milliseconds(d time.Duration) string {
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}

// ratio gives Footlight's time as a share of its peer's.
func ratio(speedup float64) string {
	return fmt.Sprintf("1/%.3g", speedup)
}
