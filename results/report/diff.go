package report

import (
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"footlight/results"
)

// diffLines shows how the actual value departs from the expected one, up to maxLines.
func diffLines(screen Screen, diff results.Diff) []string {
	return diffWithin(screen, diff, maxLines)
}

func diffWithin(screen Screen, diff results.Diff, limit int) []string {
	expected, actual := trimLongLeadIn(diff.Expected, diff.Actual)
	if !strings.HasSuffix(expected, "\n") && !strings.HasSuffix(actual, "\n") {
		expected, actual = expected+"\n", actual+"\n"
	}
	// Each edit takes a line or more, and building hunks costs a pass over the text for each.
	edits := udiff.Lines(expected, actual)
	unified, err := udiff.ToUnifiedDiff("", "", expected, edits[:min(len(edits), limit+1)], udiff.DefaultContextLines)
	if err != nil || len(unified.Hunks) == 0 {
		return nil
	}
	var lines []string
	for _, hunk := range unified.Hunks {
		if hunk.FromLine > 1 {
			lines = append(lines, screen.faint("@ line "+strconv.Itoa(hunk.FromLine)))
		}
		lines = append(lines, hunkLines(screen, hunk)...)
	}
	if len(lines) > limit {
		lines = append(lines[:limit], screen.faint("… and more"))
	}
	return append([]string{screen.green("- expected") + "  " + screen.red("+ actual")}, lines...)
}

func hunkLines(screen Screen, hunk *udiff.Hunk) []string {
	var lines []string
	for _, line := range hunk.Lines {
		content, ended := strings.CutSuffix(line.Content, "\n")
		text := oneLine(content)
		if line.Kind != udiff.Equal {
			trimmed := strings.TrimRight(text, " ")
			text = trimmed + strings.Repeat("·", len(text)-len(trimmed))
		}
		if !ended {
			text += " (no line break at the end)"
		}
		switch line.Kind {
		case udiff.Delete:
			lines = append(lines, screen.green("- "+text))
		case udiff.Insert:
			lines = append(lines, screen.red("+ "+text))
		case udiff.Equal:
			lines = append(lines, "  "+text)
		}
	}
	return lines
}

// trimLongLeadIn cuts the start of the first line that differs, if the difference would be past what is shown of it.
func trimLongLeadIn(a, b string) (string, string) {
	const leadIn = 40
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	lineStart := strings.LastIndexByte(a[:same], '\n') + 1
	if same-lineStart < maxLineBytes-leadIn {
		return a, b
	}
	resume := max(lineStart, runeStart(a, same-leadIn))
	return a[:lineStart] + "…" + a[resume:], b[:lineStart] + "…" + b[resume:]
}
