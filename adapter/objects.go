package adapter

// The names in a script's calls of .object("…"), held against its object map. Both are read as the editor has them.

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"footlight/discovery/project"
	"footlight/discovery/script/jstests"
	"footlight/discovery/tree"
	"footlight/executor/objectmap"
)

// checkDelay lets a burst of keys end before names are checked.
const checkDelay = 100 * time.Millisecond

// objectUses are the objects that one file names.
type objectUses struct {
	lines
	path  string
	names []jstests.Literal
	// mapPath is set if there are names.
	mapPath string
	// inTest is false for a helper, which has the map of whichever test calls it.
	inTest bool
}

// mapFile is an object map, or why it cannot be used.
type mapFile struct {
	*objectmap.Map
	text string
	err  error
}

func (s *server) objectUses(ctx context.Context, document uri.URI) (objectUses, error) {
	path, _ := s.pathOf(document)
	current, _ := s.buffers.get(document)
	uses := objectUses{path: path, names: jstests.ObjectNames(path, current.text)}
	if len(uses.names) == 0 {
		return uses, nil
	}
	if err := s.workspace.Ready(ctx); err != nil {
		return objectUses{}, err
	}
	owner, inTest := s.projectOf(path)
	uses.lines, uses.mapPath, uses.inTest = newLines(current.text), objectmap.Locate(path, owner.Dir), inTest
	return uses, nil
}

// projectOf returns the project of a test file. Any other file gets one that has only its workspace folder.
func (s *server) projectOf(path string) (_ *project.Project, isTest bool) {
	for _, unit := range s.workspace.Tree().Units() {
		if unit.Unit.Path == path {
			return unit.Unit.Project, true
		}
	}
	dir := filepath.Dir(path)
	for _, folder := range s.workspace.Folders() {
		if rel, err := filepath.Rel(folder, dir); err == nil && filepath.IsLocal(rel) {
			dir = folder
		}
	}
	return &project.Project{Dir: dir}, false
}

func (s *server) readMap(path string) mapFile {
	document := uri.File(path)
	for open := range s.buffers.all() {
		if filepath.Base(open.FsPath()) == objectmap.FileName {
			if spelled, _ := s.pathOf(open); spelled == path {
				document = open
			}
		}
	}
	var m mapFile
	if m.text, _, m.err = s.buffers.read(document); m.err == nil || errors.Is(m.err, fs.ErrNotExist) {
		m.Map, m.err = objectmap.Parse([]byte(m.text))
	}
	return m
}

// unknown returns the finished names that a map lacks.
func (u objectUses) unknown(m mapFile) []jstests.Literal {
	if m.err != nil || !u.inTest {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(u.names), func(name jstests.Literal) bool {
		_, known := m.Object(name.Value)
		return known || !name.Whole
	})
}

// checkObjects keeps the diagnostics of the open scripts, and of their maps, up to date.
func (s *server) checkObjects(ctx context.Context) {
	s.objectsDue.serve(ctx, checkDelay, func() {
		problems, read := map[string][]problem{}, map[string]mapFile{}
		mapAt := func(path string) mapFile {
			if _, ok := read[path]; !ok {
				read[path] = s.readMap(path)
			}
			return read[path]
		}
		for document := range s.buffers.all() {
			uses, err := s.objectUses(ctx, document)
			switch {
			case err != nil:
				return
			case filepath.Base(uses.path) == objectmap.FileName:
				mapAt(uses.path)
			case len(uses.names) > 0:
				m := mapAt(uses.mapPath)
				for _, name := range uses.unknown(m) {
					at := uses.location(uses.path, name.Start, name.End)
					problems[uses.path] = append(problems[uses.path], problem{Location: at, message: unknownObject(name.Value, m)})
				}
			}
		}
		for path, m := range read {
			if m.err != nil {
				problems[path] = []problem{m.problem(path)}
			}
		}
		s.diagnostics.setObjects(problems)
	})
}

func unknownObject(name string, m mapFile) string {
	if nearest := m.Nearest(name); nearest != "" {
		return fmt.Sprintf("unknown object %q: did you mean %q?", name, nearest)
	}
	return fmt.Sprintf("unknown object %q: %s has none yet; record one", name, objectmap.FileName)
}

func (m mapFile) problem(path string) problem {
	fault, ok := errors.AsType[*objectmap.Error](m.err)
	if !ok {
		return problem{Location: tree.Location{Path: path}, message: m.err.Error()}
	}
	l := newLines(m.text)
	return problem{Location: l.location(path, l.starts[fault.Line-1], l.end(fault.Line-1)), message: fault.Reason}
}

// objectFixes offer the nearest name for each unknown one on the lines of a range.
func (s *server) objectFixes(ctx context.Context, params protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	if only := params.Context.Only; len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return nil, nil
	}
	uses, err := s.objectUses(ctx, params.TextDocument.URI)
	uses.names = slices.DeleteFunc(uses.names, func(name jstests.Literal) bool {
		line := uses.position(name.Start).Line
		return line < params.Range.Start.Line || line > params.Range.End.Line
	})
	if len(uses.names) == 0 {
		return nil, err
	}
	var fixes []protocol.CodeAction
	m := s.readMap(uses.mapPath)
	for _, name := range uses.unknown(m) {
		if nearest := m.Nearest(name.Value); nearest != "" {
			edit := protocol.TextEdit{Range: uses.span(name.Start, name.End), NewText: name.Spell(nearest)}
			fixes = append(fixes, protocol.CodeAction{
				Title: fmt.Sprintf("Change to %q", nearest), Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: new(true),
				Edit: &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{params.TextDocument.URI: {edit}}},
			})
		}
	}
	return fixes, nil
}
