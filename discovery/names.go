package discovery

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"footlight/discovery/project"
	"footlight/discovery/tree"
)

// Name is one PATH[:LINE] argument.
type Name struct {
	// Text is the argument as it was typed.
	Text string
	// Path is the file or folder that it names. It is empty if there is none, as for a package pattern.
	Path  string
	IsDir bool
	Line  int
}

// parseName reads an argument from the first folder. A file whose own name ends in a colon and digits wins.
func parseName(folders []string, text string) Name {
	name := Name{Text: text}
	path := project.Abs(folders[0], text)
	info, err := os.Stat(path)
	if colon := strings.LastIndexByte(path, ':'); err != nil && colon >= 0 {
		if line, _ := strconv.Atoi(path[colon+1:]); line > 0 {
			path, name.Line = path[:colon], line
			info, err = os.Stat(path)
		}
	}
	// Windows drops trailing dots, and so finds a folder for "./...".
	if err == nil && !strings.HasSuffix(path, "...") {
		name.Path, name.IsDir = respell(folders, path), info.IsDir()
	}
	return name
}

// Resolve returns the nodes that Options.Named name, and those of the bad configs that govern them.
// The error names each argument that matches no test.
func (w *Workspace) Resolve() ([]tree.ID, error) {
	w.turn <- struct{}{}
	defer w.endTurn()
	ids, err := w.resolveNames()
	if err != nil || len(w.projects) == 0 {
		return ids, err
	}
	return w.inProjects(ids)
}

// inProjects keeps the nodes that are in the chosen projects. No nodes stands for all.
func (w *Workspace) inProjects(ids []tree.ID) ([]tree.ID, error) {
	var chosen []tree.ID
	for _, name := range w.projects {
		var known []string
		var causes []error
		count := len(chosen)
		for _, top := range w.tree.Children(tree.Root) {
			known = append(known, strconv.Quote(top.Name))
			if w.isCalled(top, name) {
				chosen = append(chosen, top.ID)
			} else if top.Error != "" {
				causes = append(causes, errors.New(top.Error))
			}
		}
		if len(chosen) == count {
			missing := fmt.Errorf("no project here is named %q; found: %s", name, cmp.Or(strings.Join(known, ", "), "none"))
			return nil, errors.Join(append(causes, missing)...)
		}
	}
	if len(ids) == 0 {
		return chosen, nil
	}
	ids = slices.DeleteFunc(ids, func(id tree.ID) bool { return !slices.Contains(chosen, w.tree.Lineage(id)[0].ID) })
	if len(ids) == 0 {
		return nil, fmt.Errorf("those paths have no tests in %s", strings.Join(w.projects, " or "))
	}
	return ids, nil
}

func (w *Workspace) isCalled(top tree.Node, name string) bool {
	return top.Name == name || name != "" && slices.ContainsFunc(w.tree.Children(top.ID), func(node tree.Node) bool {
		return node.Unit != nil && node.Unit.Project.Alias == name
	})
}

func (w *Workspace) resolveNames() ([]tree.ID, error) {
	if len(w.last.Names) == 0 {
		return nil, nil
	}
	nodes := w.tree.Below(tree.Root)
	ids := slices.Clone(w.badConfigs)
	var errs []error
	for _, name := range w.last.Names {
		found := w.located(nodes, name)
		if len(found) == 0 {
			for _, finder := range w.finders {
				found = append(found, finder.Resolve(name)...)
			}
		}
		if len(found) == 0 {
			found = w.last.builds.standIns(name)
		}
		if len(found) == 0 {
			errs = append(errs, name.unmatched())
		}
		ids = append(ids, found...)
	}
	if len(errs) > 0 {
		// A bad config hides its tests, so it is the likely cause.
		for _, id := range w.badConfigs {
			node, _ := w.tree.Node(id)
			errs = slices.Insert(errs, 0, errors.New(node.Error))
		}
		return nil, errors.Join(errs...)
	}
	seen := map[tree.ID]bool{}
	return slices.DeleteFunc(ids, func(id tree.ID) bool {
		repeated := seen[id]
		seen[id] = true
		return repeated
	}), nil
}

// located returns the units in a folder, the outermost nodes in a file, or the innermost that span a line.
func (w *Workspace) located(nodes []tree.Node, name Name) []tree.ID {
	var ids []tree.ID
	matched, dropped := map[tree.ID]bool{}, map[tree.ID]bool{}
	for _, node := range nodes {
		if !name.matches(node) {
			continue
		}
		for _, above := range w.tree.Lineage(node.Parent) {
			if name.Line > 0 {
				dropped[above.ID] = true
			} else if matched[above.ID] {
				dropped[node.ID] = true
			}
		}
		matched[node.ID] = true
		ids = append(ids, node.ID)
	}
	return slices.DeleteFunc(ids, func(id tree.ID) bool { return dropped[id] })
}

func (n Name) matches(node tree.Node) bool {
	switch {
	case n.Path == "":
		return false
	case n.Line > 0:
		return node.Path == n.Path && node.Spans(n.Line)
	case n.IsDir:
		return (node.Unit != nil || node.Error != "") && Within(n.Path, node.Path)
	default:
		return node.Path == n.Path
	}
}

func (n Name) unmatched() error {
	switch {
	case n.Path == "":
		return fmt.Errorf("%s: no such file or folder, and no package with tests matches it", n.Text)
	case n.Line > 0:
		return fmt.Errorf("%s: no test spans that line", n.Text)
	default:
		return fmt.Errorf("%s: no tests found there", n.Text)
	}
}
