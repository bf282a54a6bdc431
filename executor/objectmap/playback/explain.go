package playback

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"footlight/executor/objectmap/recognition"
	"footlight/executor/objectmap/view"
)

const mostListed = 8

// titleOf spells the way to an object much as the test has.
func titleOf(steps []step) string {
	var parts []string
	for _, s := range steps {
		switch {
		case s.Name != nil:
			parts = append(parts, strconv.Quote(*s.Name))
		case s.Query != nil:
			parts = append(parts, "find("+s.Query.String()+")")
		case s.At != nil:
			parts = append(parts, fmt.Sprintf("at(%v, %v)", s.At.X, s.At.Y))
		case s.Parent:
			parts = append(parts, "parent()")
		default:
			parts = append(parts, fmt.Sprintf("children()[%d]", s.Child))
		}
	}
	return strings.Join(parts, ".")
}

// list gives a line for each match, numbered as in the marked screenshot.
func (c *call) list(matches []recognition.Match, scored bool) string {
	var lines strings.Builder
	for i, match := range matches[:min(len(matches), mostListed)] {
		fmt.Fprintf(&lines, "\n  %d. %s", i+1, summary(cleaned(c.session, match.Properties)))
		if scored {
			fmt.Fprintf(&lines, ", score %.2f", match.Score)
		}
	}
	if more := len(matches) - mostListed; more > 0 {
		fmt.Fprintf(&lines, "\n  and %d more", more)
	}
	return lines.String()
}

// nearMisses leaves out those that have next to nothing in common with the object, unless none has more.
func nearMisses(misses []recognition.Match) []recognition.Match {
	const least = 0.05
	if far := slices.IndexFunc(misses, func(miss recognition.Match) bool { return miss.Score < least }); far >= 0 {
		return misses[:max(far, 1)]
	}
	return misses
}

// summary tells a reader which element is meant.
func summary(p recognition.Properties) string {
	text := cmp.Or(p.Role, "<"+p.Tag+">")
	if name := cmp.Or(p.Name, p.Label, p.Text, p.Hint); name != "" {
		text += fmt.Sprintf(" %.60q", name)
	}
	if p.ID != "" {
		text += " #" + p.ID
	}
	if len(p.Ancestors) > 0 && p.Ancestors[0].Name != "" {
		text += fmt.Sprintf(" in %s %.40q", p.Ancestors[0].Role, p.Ancestors[0].Name)
	}
	return text + fmt.Sprintf(" at (%d, %d)", p.Box.X, p.Box.Y)
}

// doubt explains why an object is neither present nor absent.
func (c *call) doubt(seen sighting) error {
	lead := fmt.Sprintf("%s() cannot tell whether %s is on the page", c.Op, titleOf(c.Steps))
	if seen.change == nil {
		return fmt.Errorf("%s: %w", lead, seen.miss)
	}
	return fmt.Errorf("%s: %q has only a likely match%s\nIf that is the object, any other call on it, such as properties(), offers the change for review",
		lead, seen.change.name, c.list([]recognition.Match{seen.change.match}, true))
}

func labelsOf(matches []recognition.Match, survey *view.Survey) (labels []view.Label) {
	for i, match := range matches[:min(len(matches), mostListed)] {
		labels = append(labels, view.Label{Element: survey.Element(match.Index), Text: strconv.Itoa(i + 1)})
	}
	return labels
}

// mark takes the picture that the test gets if it now fails. Without it, the test gets a plain one.
func (c *call) mark(ctx context.Context, rivals []view.Label) {
	if len(rivals) == 0 || !c.from.Attempt.Photographs() {
		return
	}
	unmark, err := c.tab.view.Mark(ctx, rivals)
	defer unmark()
	if err == nil {
		c.marked, _ = c.tab.Screenshot(ctx)
	}
}
