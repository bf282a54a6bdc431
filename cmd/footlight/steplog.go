package main

import (
	"fmt"
	"os"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"footlight/executor/objectmap/recorder"
	"footlight/results/report"
)

// stepLog shows a recording's steps as they come. On a terminal, a revised step replaces its line.
type stepLog struct {
	to     *os.File
	screen report.Screen

	mu sync.Mutex
	// last is the number of the step on the last line, if there is one.
	last int
}

func newStepLog(to *os.File) *stepLog {
	return &stepLog{to: to, screen: report.ScreenOf(to)}
}

func (l *stepLog) step(number int, step recorder.Step) {
	l.mu.Lock()
	defer l.mu.Unlock()
	line := fmt.Sprintf("%3d  %s", number, report.Printable(step.String()))
	if l.screen.Columns != nil {
		line = ansi.Truncate(line, l.screen.Columns()-1, "…")
		if number <= l.last {
			line = ansi.CursorUp(1) + ansi.EraseEntireLine + line
		}
	}
	l.last = number
	fmt.Fprintln(l.to, line)
}

func (l *stepLog) notice(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.last = 0
	tell(text)
}
