package report

import (
	"os"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"footlight/results"
)

// Screen is what a report may assume of the place where it is read. The zero Screen is a pipe.
type Screen struct {
	Color bool
	// Columns gives the current width of a terminal on which a line can be redrawn. It is nil elsewhere.
	Columns func() int
}

// ScreenOf describes a file from its kind and the environment. It sends the terminal no query, which may go unanswered.
func ScreenOf(file *os.File) Screen {
	if !term.IsTerminal(file.Fd()) || os.Getenv("TERM") == "dumb" || !enableEscapes(file) {
		return Screen{}
	}
	return Screen{
		Color: os.Getenv("NO_COLOR") == "",
		Columns: func() int {
			if columns, _, err := term.GetSize(file.Fd()); err == nil && columns > 0 {
				return columns
			}
			return 80
		},
	}
}

// Only the basic colours are used, so that the user's theme keeps them legible.
func (s Screen) red(text string) string    { return s.paint(text, ansi.AttrRedForegroundColor) }
func (s Screen) green(text string) string  { return s.paint(text, ansi.AttrGreenForegroundColor) }
func (s Screen) yellow(text string) string { return s.paint(text, ansi.AttrYellowForegroundColor) }
func (s Screen) bold(text string) string   { return s.paint(text, ansi.AttrBold) }
func (s Screen) faint(text string) string  { return s.paint(text, ansi.AttrFaint) }

// Aside is a line about the runs, and not of one, such as the keys that can be pressed.
func (s Screen) Aside(text string) string { return s.faint(oneLine(text)) }

func (s Screen) paint(text string, attribute ansi.Attr) string {
	if !s.Color || text == "" {
		return text
	}
	return ansi.NewStyle(attribute).Styled(text)
}

func (s Screen) inColorOf(outcome results.Outcome, text string) string {
	switch {
	case outcome.Bad():
		return s.red(text)
	case outcome == results.Passed:
		return s.green(text)
	}
	return s.yellow(text)
}
