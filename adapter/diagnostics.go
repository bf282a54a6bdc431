package adapter

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"footlight/discovery/tree"
	"footlight/results"
)

// diagnostics shows the errors of each unit's last build on their lines, the failures of tests, and unknown objects.
// The tree calls it while locked, so it must not call the tree while it is locked itself.
type diagnostics struct {
	out *outbox

	mu     sync.Mutex
	broken map[tree.ID]brokenUnit
	// failures and objects are by path.
	failures, objects map[string][]problem
}

type brokenUnit struct {
	// lineage ends with the unit. Removing any node of it removes the unit.
	lineage  []tree.Node
	problems []problem
}

type problem struct {
	tree.Location
	message, screenshot string
}

func newDiagnostics(out *outbox) *diagnostics {
	return &diagnostics{out: out, broken: map[tree.ID]brokenUnit{}}
}

// observe learns from a run's event whether a unit built.
func (d *diagnostics) observe(tests *tree.Tree, event results.Event) {
	if event.Kind != results.StartedEvent && event.Kind != results.ResultEvent {
		return
	}
	lineage := tests.Lineage(event.ID)
	unit := slices.IndexFunc(lineage, func(n tree.Node) bool { return n.Unit != nil })
	if len(lineage) == 0 {
		return
	}
	// A project's own build fails as a whole.
	unit = max(unit, 0)
	var problems []problem
	for _, failure := range event.Result.Failures {
		if failure.Compile && failure.Path != "" {
			problems = append(problems, problem{Location: failure.Location, message: failure.Message})
		}
	}
	isUnit := unit == len(lineage)-1
	testStarted := event.Kind == results.StartedEvent && !isUnit
	unitEnded := event.Kind == results.ResultEvent && isUnit && event.Result.Outcome != results.Aborted
	if len(problems) > 0 || testStarted || unitEnded {
		d.mu.Lock()
		defer d.mu.Unlock()
		if unit > 0 && !lineage[0].BuildFailed {
			d.set(lineage[0].ID, brokenUnit{})
		}
		d.set(lineage[unit].ID, brokenUnit{lineage[:unit+1], problems})
	}
}

// dropRemoved clears the errors of units that have left the tree.
func (d *diagnostics) dropRemoved(removed []tree.ID) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for id, unit := range d.broken {
		if slices.ContainsFunc(unit.lineage, func(n tree.Node) bool { return slices.Contains(removed, n.ID) }) {
			d.set(id, brokenUnit{})
		}
	}
}

// dropDeleted clears the errors in files that are gone.
func (d *diagnostics) dropDeleted() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for id, unit := range d.broken {
		unit.problems = slices.DeleteFunc(slices.Clone(unit.problems), func(p problem) bool {
			_, err := os.Stat(p.Path)
			return errors.Is(err, fs.ErrNotExist)
		})
		d.set(id, unit)
	}
}

// setFailures replaces the failures of all files.
func (d *diagnostics) setFailures(failures map[string][]problem) { d.replace(&d.failures, failures) }

// setObjects replaces the problems with objects of all files.
func (d *diagnostics) setObjects(objects map[string][]problem) { d.replace(&d.objects, objects) }

// replace publishes the files whose problems of one kind differ.
func (d *diagnostics) replace(kind *map[string][]problem, now map[string][]problem) {
	d.mu.Lock()
	defer d.mu.Unlock()
	before := *kind
	*kind = now
	for path := range before {
		if now[path] == nil {
			d.publish(path)
		}
	}
	for path, problems := range now {
		if !slices.Equal(before[path], problems) {
			d.publish(path)
		}
	}
}

// set replaces a unit's errors, and publishes the files that had or have any.
func (d *diagnostics) set(id tree.ID, unit brokenUnit) {
	before := d.broken[id].problems
	if slices.Equal(before, unit.problems) {
		return
	}
	if len(unit.problems) == 0 {
		delete(d.broken, id)
	} else {
		d.broken[id] = unit
	}
	published := map[string]bool{}
	for _, p := range slices.Concat(before, unit.problems) {
		if !published[p.Path] {
			published[p.Path] = true
			d.publish(p.Path)
		}
	}
}

// publish sends a file's errors. Every unit that imports a broken file reports them, and they are shown once.
func (d *diagnostics) publish(path string) {
	problems := slices.Concat(d.failures[path], d.objects[path])
	for _, unit := range d.broken {
		for _, p := range unit.problems {
			if p.Path == path {
				problems = append(problems, p)
			}
		}
	}
	slices.SortFunc(problems, func(a, b problem) int {
		return cmp.Or(a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.message, b.message))
	})
	params := &protocol.PublishDiagnosticsParams{URI: uri.File(path), Diagnostics: []protocol.Diagnostic{}}
	for _, p := range slices.Compact(problems) {
		diagnostic := protocol.Diagnostic{
			Range:    toRange(p.Location),
			Severity: protocol.DiagnosticSeverityError,
			Source:   protocol.NewOptional("footlight"),
			Message:  protocol.String(validText(p.message)),
		}
		if p.screenshot != "" {
			diagnostic.RelatedInformation = []protocol.DiagnosticRelatedInformation{
				{Location: protocol.Location{URI: uri.File(p.screenshot)}, Message: "screenshot"},
			}
		}
		params.Diagnostics = append(params.Diagnostics, diagnostic)
	}
	d.out.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
}

func toRange(l tree.Location) protocol.Range {
	start := protocol.Position{Line: uint32(max(l.Line, 1) - 1), Character: uint32(l.Column)}
	if l.EndLine == 0 {
		return protocol.Range{Start: start, End: start}
	}
	return protocol.Range{Start: start, End: protocol.Position{Line: uint32(l.EndLine - 1), Character: uint32(l.EndColumn)}}
}
