package playback

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"footlight/discovery/tree"
	"footlight/executor/objectmap"
	"footlight/executor/objectmap/recognition"
	"footlight/executor/objectmap/view"
	"footlight/results"
	"footlight/results/regressor"
)

// change is an object of the map, and its likely match.
type change struct {
	entry
	match recognition.Match
	// now is what the map would remember of the match.
	now recognition.Object
}

func (c *call) newChange(old entry, match recognition.Match, page recognition.Page) (*change, error) {
	now, err := recognition.Learn(match.Index, page)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", view.ErrHidden, err)
	}
	now.Weights = old.object.Weights
	return &change{entry: old, match: match, now: cleaned(c.session, now)}, nil
}

// coveredBy reports whether the match would be certain for an object with this text.
func (ch *change) coveredBy(text string) bool {
	var other recognition.Object
	if json.Unmarshal([]byte(text), &other) != nil {
		return false
	}
	alone := []recognition.Properties{ch.now.Properties}
	verdict, err := recognition.Find(other, ch.weights, recognition.Page{
		Sketches: alone, Describe: func(indices []int) ([]recognition.Properties, error) { return alone[:len(indices)], nil },
	})
	return err == nil && verdict.Ending == recognition.Certain
}

// sighted names a change as one test or suite has met it.
type sighted struct {
	node       tree.ID
	path, name string
}

// hasReported reports whether an earlier call of the test has waited for the object, and then taken the same match.
func (c *call) hasReported(ch *change) bool {
	text, ok := c.session.reported.Load(sighted{c.from.Node.ID, ch.path, ch.name})
	return ok && ch.coveredBy(text.(string))
}

// report has the running test fail for a change, whatever it goes on to do.
func (c *call) report(ch *change) {
	node, attempt := c.from.Node, c.from.Attempt
	before, now := objectmap.Print(ch.object), objectmap.Print(ch.now)
	if _, repeated := c.session.reported.Swap(sighted{node.ID, ch.path, ch.name}, now); repeated {
		return
	}

	differing := strings.Join(recognition.Differences(ch.object.Properties, ch.now.Properties), ", ")
	message := fmt.Sprintf("%q has changed (%s). The test went on with %s, score %.2f", ch.name, cmp.Or(differing, "its look-alikes"), summary(ch.now.Properties), ch.match.Score)
	failure := c.from.Locate(message, c.Stack)
	failure.Location, failure.Diff = cmp.Or(failure.Location, node.Location), &results.Diff{Expected: before, Actual: now}
	edit := regressor.Edit{
		Change: regressor.Change{Title: fmt.Sprintf("object %q", ch.name), Test: node.ID, Location: failure.Location, File: ch.path, Old: before, New: now},
		Format: mapFormat{}, Entry: ch.name, Covers: ch.coveredBy,
	}
	if node.Kind == tree.Test {
		attempt.Baselines.Departs(regressor.Departure{Edit: edit, Failure: failure})
		return
	}
	var accepted bool
	if failure.Change, accepted = attempt.Baselines.Differs(edit); !accepted {
		attempt.Overrule(node, results.Result{Outcome: results.Failed, Failures: []results.Failure{failure}})
	}
}

// mapFormat stores changed objects. An edit's entry is the object's name, and its texts are the object's JSON.
type mapFormat struct{}

func (mapFormat) Name() string { return "objects" }

func (mapFormat) Apply(path string, edits []regressor.Edit) (made []bool, err error) {
	made = make([]bool, len(edits))
	return made, objectmap.Edit(path, func(m *objectmap.Map) error {
		for i, e := range edits {
			stored, ok := m.Object(e.Entry)
			text := objectmap.Print(stored)
			if made[i] = ok && (text == e.Old || text == e.New); !made[i] {
				continue
			}
			var now recognition.Object
			if err := json.Unmarshal([]byte(e.New), &now); err != nil {
				return fmt.Errorf("reading the change of %q: %w", e.Entry, err)
			}
			m.Put(e.Entry, now)
		}
		return nil
	})
}
