package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"footlight/discovery/tree"
	"footlight/results"
)

// frameInterval is how often new lines are written and the progress line is redrawn.
const frameInterval = 50 * time.Millisecond

// Terminal reports to a person: a line for each test as it ends, then each failure in full, then a summary.
// On a terminal, a progress line stays below the others.
type Terminal struct {
	out     io.Writer
	screen  Screen
	folders []string
	began   time.Time
	stop    chan struct{}
	drawing sync.WaitGroup

	mu     sync.Mutex
	record record
	// unwritten holds the lines since the last frame.
	unwritten bytes.Buffer
	// progress is the line that is on the screen.
	progress string
	running  *entry
	counts   results.Counts
	flaky    int
	// otherErrors counts the bad results of suites, files and packages.
	otherErrors int
	advice      []string
}

// NewTerminal starts a report whose files are relative to the folders. Close ends it.
func NewTerminal(out io.Writer, screen Screen, folders []string) *Terminal {
	t := &Terminal{out: out, screen: screen, folders: folders, began: time.Now(), stop: make(chan struct{}), counts: results.Counts{}}
	t.drawing.Go(t.drawFrames)
	return t
}

// Report takes in one event.
func (t *Terminal) Report(event results.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.record.add(event)
	switch {
	case event.Closing:
		t.advice = append(t.advice, event.Text)
	case event.Kind == results.NoticeEvent:
		fmt.Fprintln(&t.unwritten, t.screen.yellow("note:"), Printable(event.Text))
	case event.Kind == results.StartedEvent:
		t.running = e
	case event.Kind == results.ResultEvent && e != nil && !event.Result.Retried:
		t.ended(e)
	}
}

// Close writes the failures and the summary.
func (t *Terminal) Close() {
	close(t.stop)
	t.drawing.Wait()
	t.mu.Lock()
	defer t.mu.Unlock()
	details := failureWriter{out: &t.unwritten, screen: t.screen, folders: t.folders, sources: sources{}}
	for e := range t.record.all() {
		if e.result.Outcome.Bad() && e.borrowedCause() == "" {
			fmt.Fprintf(&t.unwritten, "\n%s %s\n", t.screen.bold(t.screen.red(strings.ToUpper(string(e.result.Outcome)))), t.fullTitle(e))
			details.write(e)
		} else if e.result.Flaky() && len(e.retried) > 0 && len(e.retried[0].Failures) > 0 {
			fmt.Fprintf(&t.unwritten, "\n%s %s\n", t.screen.bold(t.screen.yellow("FLAKY")), t.fullTitle(e))
			details.writeFlaky(e)
		}
	}
	for _, text := range t.advice {
		fmt.Fprintf(&t.unwritten, "\n%s %s\n", t.screen.yellow("note:"), Printable(text))
	}
	if tally := t.tally(); tally != "" {
		fmt.Fprintf(&t.unwritten, "\n%s in %s\n", tally, duration(t.record.elapsed(t.began)))
	}
	t.draw("")
}

func (t *Terminal) ended(e *entry) {
	outcome := e.result.Outcome
	if t.running == e {
		t.running = e.parent
	}
	switch {
	case e.isTest():
		t.counts[outcome]++
	case outcome.Bad():
		t.otherErrors++
	default:
		return
	}
	if !outcome.Bad() {
		e.output = excerpt{}
	} else if !e.started && len(e.result.Failures) == 0 {
		return // One build error or Ctrl-C would be a line for every test.
	}
	verdict := t.screen.inColorOf(outcome, fmt.Sprintf("%-7s", label(outcome)))
	if e.result.Flaky() {
		t.flaky++
		verdict = t.screen.yellow("flaky  ")
	}
	line := verdict + " " + t.fullTitle(e)
	if e.result.Duration >= time.Millisecond {
		line += t.screen.faint(" (" + duration(e.result.Duration) + ")")
	}
	if !outcome.Bad() && len(e.result.Failures) > 0 {
		line += "\n        " + t.screen.faint(reason(t.folders, e.result.Failures[0]))
	}
	fmt.Fprintln(&t.unwritten, line)
}

func label(outcome results.Outcome) string {
	if outcome == results.NotImplemented {
		return "todo"
	}
	return string(outcome)
}

func (t *Terminal) fullTitle(e *entry) string {
	holder := t.record.holderName(e)
	if e.holder() == e {
		return holder
	}
	return t.screen.faint(holder+" ›") + " " + oneLine(e.title())
}

func (t *Terminal) tally() string {
	var parts []string
	for _, outcome := range []results.Outcome{
		results.Passed, results.Failed, results.Errored, results.Aborted, results.Skipped, results.NotImplemented,
	} {
		if n := t.counts[outcome]; n > 0 {
			parts = append(parts, t.screen.inColorOf(outcome, fmt.Sprint(n, " ", label(outcome))))
		}
	}
	if t.flaky > 0 {
		parts[0] += t.screen.yellow(fmt.Sprintf(" (%d flaky)", t.flaky))
	}
	if t.otherErrors > 0 {
		parts = append(parts, t.screen.red(plural(t.otherErrors, "error")+" outside tests"))
	}
	return strings.Join(parts, ", ")
}

func (t *Terminal) drawFrames() {
	frames := time.NewTicker(frameInterval)
	defer frames.Stop()
	for {
		select {
		case <-t.stop:
			return
		case <-frames.C:
			t.mu.Lock()
			t.draw(t.progressLine())
			t.mu.Unlock()
		}
	}
}

func (t *Terminal) progressLine() string {
	if t.screen.Columns == nil {
		return ""
	}
	const turnsEvery = 100 * time.Millisecond
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	elapsed := time.Since(t.began)
	parts := []string{fmt.Sprintf("%c %.1f s", spinner[int(elapsed/turnsEvery)%len(spinner)], elapsed.Seconds())}
	if tally := t.tally(); tally != "" {
		parts = append(parts, tally)
	}
	switch {
	case t.running == nil:
		parts = append(parts, t.screen.faint("getting ready"))
	case t.running.node.Kind == tree.Test:
		parts = append(parts, strings.ReplaceAll(t.fullTitle(t.running), "\t", " "))
	}
	// A line that wrapped could not be erased.
	return ansi.Truncate(strings.Join(parts, "  "), t.screen.Columns()-1, "…")
}

// draw replaces the progress line with the unwritten lines and a new one, in one write so that nothing flickers.
func (t *Terminal) draw(progress string) {
	if t.unwritten.Len() == 0 && progress == t.progress {
		return
	}
	erase := ""
	if t.progress != "" {
		erase = "\r" + ansi.EraseEntireLine
	}
	fmt.Fprint(t.out, erase, t.unwritten.String(), progress)
	t.unwritten.Reset()
	t.progress = progress
}
