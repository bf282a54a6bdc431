package executor

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"footlight/discovery"
	"footlight/discovery/bounded"
	"footlight/discovery/project"
	"footlight/discovery/stamp"
	"footlight/discovery/tree"
)

// Loader is a Toolchain whose tests can load code that their build does not name.
type Loader interface {
	// LoadsCode reports whether a source file may do so.
	LoadsCode(source []byte) bool
}

// Affected returns the units whose results a change of the paths can alter. In doubt, it counts a unit in,
// and a project whose tests could not be listed too.
func (e *Executor) Affected(t *tree.Tree, paths []string) []tree.ID {
	e.reach.mu.Lock()
	defer e.reach.mu.Unlock()
	units := t.Units()
	changes := e.changesOf(paths, units)
	var affected []tree.ID
	for _, top := range t.Children(tree.Root) {
		if top.Error != "" && slices.ContainsFunc(changes, func(c change) bool { return c.use == anyUse }) {
			affected = append(affected, top.ID)
		}
	}
	for _, unit := range units {
		known := e.reach.units[unit.ID]
		if slices.ContainsFunc(changes, func(c change) bool { return c.touches(known.inputs, known.reads) || e.mayAffect(c, unit.Unit, known) }) {
			affected = append(affected, unit.ID)
		}
	}
	return affected
}

// Disturbs reports whether a change is worth cutting a run short for: it is of code or settings, or of a file that
// a test has read. Any other, such as a log of the run itself, can be judged when the run has shown what it reads.
func (e *Executor) Disturbs(t *tree.Tree, paths []string) bool {
	e.reach.mu.Lock()
	defer e.reach.mu.Unlock()
	units := t.Units()
	return slices.ContainsFunc(e.changesOf(paths, units), func(c change) bool {
		for reads, inputs := range e.reach.running {
			if c.touches(inputs, reads) {
				return true
			}
		}
		return filepath.Base(c.path) == project.ConfigFile || slices.ContainsFunc(units, func(unit tree.Node) bool {
			known := e.reach.units[unit.ID]
			return e.isSource(unit.Unit, c.path) || c.touches(known.inputs, known.reads)
		})
	})
}

// change is one changed path, and what is known of it apart from any one unit.
type change struct {
	path string
	use  use
	// folder is set for what is a folder, or is gone and may have been one.
	folder bool
	// built is set for a source file that some build takes in.
	built bool
}

func (e *Executor) changesOf(paths []string, units []tree.Node) []change {
	var changes []change
	for _, path := range e.reach.byUser(paths) {
		info, err := os.Stat(path)
		changes = append(changes, change{
			path: path, use: useOf(path), folder: err != nil || info.IsDir(),
			built: slices.ContainsFunc(units, func(unit tree.Node) bool {
				known := e.reach.units[unit.ID]
				return (unit.Unit.Path == path || known.inputs != nil && known.inputs.Has(path)) && e.isSource(unit.Unit, path)
			}),
		})
	}
	return changes
}

func (e *Executor) isSource(unit *project.Unit, path string) bool {
	return e.options.Toolchains[unit.Project.Language].IsSource(path)
}

// touches reports whether the change has altered what was built or read since it was stamped. Either set may be nil.
func (c change) touches(inputs, reads *stamp.Set) bool {
	dir := filepath.Dir(c.path)
	return slices.ContainsFunc([]*stamp.Set{inputs, reads}, func(set *stamp.Set) bool {
		// A folder that was made, moved or removed is reported by its own path alone.
		return set != nil && (set.Changed(c.path) || c.folder && set.ChangedBelow(c.path) ||
			c.use != noUse && set.Changed(dir) && (set == reads || c.mayJoin(set)))
	})
}

// mayJoin reports whether a build that lists the file's folder may take the file in. Prose joins only its like.
func (c change) mayJoin(inputs *stamp.Set) bool {
	return c.use == anyUse || slices.ContainsFunc(inputs.Paths(), func(path string) bool {
		return filepath.Dir(path) == filepath.Dir(c.path) && useOf(path) == c.use
	})
}

// mayAffect decides for a unit that has not run with its present settings, and so has no stamps to go by.
func (e *Executor) mayAffect(c change, unit *project.Unit, known dependencies) bool {
	switch {
	case known.project != unit.Project:
		return c.built || c.use == anyUse && (c.near(unit.Project) || e.isSource(unit, c.path))
	case known.reads != nil:
		return false
	case known.inputs.Has(c.path) || c.folder && known.inputs.HasBelow(c.path):
		return true
	case c.use == prose:
		name := []byte(filepath.Base(c.path))
		return c.mayJoin(known.inputs) && known.inputs.Has(filepath.Dir(c.path)) || c.near(unit.Project) && e.anySource(unit, known.inputs, func(source []byte) bool {
			return bytes.Contains(source, name) || bytes.Contains(source, []byte(`.md"`)) || bytes.Contains(source, []byte(".md`"))
		})
	case c.built:
		return c.near(unit.Project) && known.loadsCode()
	}
	return c.use == anyUse && (c.near(unit.Project) || known.inputs.Has(filepath.Dir(c.path)))
}

// near reports whether a project's tests can reach the path, or whether it is above them, as a config or a lock file may be.
func (c change) near(settings *project.Project) bool {
	return discovery.Within(settings.Dir, c.path) || discovery.Within(filepath.Dir(c.path), settings.Dir) ||
		settings.Page != nil && slices.ContainsFunc(settings.Page.Mounts, func(m project.Mount) bool { return discovery.Within(m.Path, c.path) })
}

// loadsCode reports whether a unit may depend on source files that are not among its inputs.
func (e *Executor) loadsCode(unit *project.Unit, inputs *stamp.Set) bool {
	isModule := func(file project.File) bool { return file.Loading == project.Module }
	if page := unit.Project.Page; unit.Output || !inputs.Has(unit.Path) || page != nil && slices.ContainsFunc(page.Files, isModule) {
		return true
	}
	loader, ok := e.options.Toolchains[unit.Project.Language].(Loader)
	return ok && e.anySource(unit, inputs, loader.LoadsCode)
}

// anySource reports whether any of a unit's own source files matches.
func (e *Executor) anySource(unit *project.Unit, inputs *stamp.Set, matches func(source []byte) bool) bool {
	return slices.ContainsFunc(append(inputs.Paths(), unit.Path), func(path string) bool {
		if isInstalled(path) || !e.isSource(unit, path) {
			return false
		}
		source, err := bounded.ReadFile(path)
		return err == nil && matches(source)
	})
}

func isInstalled(path string) bool {
	return strings.Contains(filepath.ToSlash(path), "/node_modules/")
}

// use is what tests may want with a file, going by its name.
type use int

const (
	anyUse use = iota
	prose
	// noUse is for logs, and for an editor's or git's own files.
	noUse
)

func useOf(path string) use {
	name, dir := strings.ToLower(filepath.Base(path)), strings.ToLower(filepath.ToSlash(filepath.Dir(path)))+"/"
	named := func(patterns ...string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool { matches, _ := filepath.Match(pattern, name); return matches })
	}
	switch {
	case named("*~", "*.sw[a-p]", "4913", ".#*", ".git", ".gitignore", ".ds_store"):
		return noUse
	case strings.Contains(dir, "/testdata/") || strings.Contains(dir, "fixtures"):
		return anyUse
	case named("*.tmp", "*.log", "nohup.out"):
		return noUse
	case named("*.md", "readme", "readme.txt", "license", "license.txt", "changelog"):
		return prose
	}
	return anyUse
}
