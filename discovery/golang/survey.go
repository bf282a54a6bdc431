package golang

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/tree"
)

// survey is one answer to which projects and units there are.
type survey struct {
	finder  *finder
	pass    *discovery.Pass
	modules *modules

	groups    map[groupKey]*group
	groupByID map[tree.ID]*group
	patterns  map[*project.Settings][]pattern
	units     []*unit
	unitByID  map[tree.ID]*unit
	// named are the nodes for each of the pass's names, by its text.
	named map[string][]tree.ID
	// notices are project nodes that stand for packages that could not be found.
	notices []tree.Node
}

func newSurvey(f *finder, pass *discovery.Pass) *survey {
	return &survey{
		finder: f, pass: pass, modules: newModules(pass),
		groups: map[groupKey]*group{}, groupByID: map[tree.ID]*group{}, patterns: map[*project.Settings][]pattern{},
		unitByID: map[tree.ID]*unit{}, named: map[string][]tree.ID{},
	}
}

func (s *survey) run(ctx context.Context) error {
	for _, name := range s.pass.Names {
		if err := s.addNamed(ctx, name); err != nil {
			return fmt.Errorf("%s: %w", name.Text, err)
		}
	}
	if len(s.pass.Names) == 0 {
		for _, folder := range s.pass.Folders {
			s.addFolder(ctx, folder)
		}
	}
	for _, out := range s.pass.Outputs(s.finder, project.Go) {
		s.addOutput(out)
	}
	return ctx.Err()
}

func (s *survey) addNamed(ctx context.Context, name discovery.Name) error {
	switch {
	case name.IsDir:
		s.addPackage(s.own(name.Path), true)
		s.addFolder(ctx, name.Path)
	case filepath.Ext(name.Path) == ".go":
		s.named[name.Text] = s.addPackage(s.own(filepath.Dir(name.Path)), true)
	case name.Path == "":
		packages, err := s.expand(ctx, parsePattern(s.pass.Folders[0], name.Text))
		for _, p := range packages {
			s.named[name.Text] = append(s.named[name.Text], s.addPackage(p, true)...)
		}
		return err
	}
	return nil
}

// addFolder adds what is found by itself at and below a folder, and what the configs there name.
func (s *survey) addFolder(ctx context.Context, root string) {
	for _, dir := range s.walk(root) {
		if ctx.Err() != nil {
			return
		}
		s.addPackage(s.own(dir), false)
	}
	seen := map[*project.Config]bool{nil: true}
	for _, dir := range s.pass.Walk(root) {
		config := s.pass.Config(dir)
		if seen[config] {
			continue
		}
		seen[config] = true
		for _, settings := range config.Projects {
			// Of a project that starts further up, the walk has already met the packages in this folder.
			if discovery.Within(root, settings.Root) {
				s.addDeclaredPackages(ctx, config, settings)
			}
		}
	}
}

func (s *survey) addDeclaredPackages(ctx context.Context, config *project.Config, settings *project.Settings) {
	for i, p := range s.patternsOf(settings) {
		packages, err := s.expand(ctx, p)
		if err == nil && len(packages) == 0 {
			err = errors.New("no package matches it; a folder is written as ./name")
		}
		if err != nil {
			s.addNotice(config, settings.Packages[i], err)
		}
		for _, p := range packages {
			// A config further down governs its own folder.
			if own := s.pass.Config(p.dir); p.foreign || own == config || !discovery.Within(filepath.Dir(config.Path), p.dir) {
				s.addUnit(s.group(p.module, settings), p)
			}
		}
	}
}

func (s *survey) addNotice(config *project.Config, text string, err error) {
	node := tree.Node{Kind: tree.Project, Name: text, Key: "go packages " + s.pass.Key(filepath.Dir(config.Path)) + " " + text}
	node.ID, node.Path = tree.Root.Child(node.Key, 0), config.Path
	if node.Unresolved = errors.Is(err, errUntrusted); !node.Unresolved {
		node.Error = fmt.Sprintf(`%s: %q in "packages": %v`, tree.Relative(s.pass.Folders, config.Path), text, err)
	}
	s.notices = append(s.notices, node)
}

func (s *survey) patternsOf(settings *project.Settings) []pattern {
	if s.patterns[settings] == nil {
		for _, text := range settings.Packages {
			s.patterns[settings] = append(s.patterns[settings], parsePattern(settings.Root, text))
		}
	}
	return s.patterns[settings]
}

// addPackage puts a package in each project that holds it. One that the user has named gets at least one.
func (s *survey) addPackage(p pkg, named bool) []tree.ID {
	if !slices.ContainsFunc(s.pass.List(p.dir).Files, isTestFile) {
		return nil
	}
	home := p.dir
	if p.foreign {
		home = s.pass.Folders[0]
	}
	config := s.pass.Config(home)
	if config != nil && config.Err != nil {
		return nil
	}
	var holders []*project.Settings
	if config != nil {
		holders = slices.DeleteFunc(slices.Clone(config.Projects), func(settings *project.Settings) bool {
			return !slices.ContainsFunc(s.patternsOf(settings), func(pattern pattern) bool { return pattern.matches(p) })
		})
	}
	declared := len(holders) > 0
	for _, settings := range config.Defaults(project.Go, home) {
		if declared && settings == nil || slices.Contains(holders, settings) {
			continue
		}
		if named && !declared || s.group(p.module, settings).targetsBrowser(p.dir) {
			holders = append(holders, settings)
		}
	}
	var ids []tree.ID
	for _, settings := range holders {
		ids = append(ids, s.addUnit(s.group(p.module, settings), p))
	}
	return ids
}

func (s *survey) addUnit(g *group, p pkg) tree.ID {
	node := tree.Node{Name: discovery.Rel(g.root, p.dir), Key: p.importPath, Unit: &project.Unit{Path: p.dir}}
	if p.foreign {
		node.Name = p.importPath
	}
	node.ID = g.node.ID.Child(node.Name, 0)
	if node.Name == "." {
		node.Name = path.Base(g.node.Name)
		if g.module.path != "" {
			node.Name = path.Base(p.importPath)
		}
	}
	s.add(g, node)
	return node.ID
}

// add returns the unit with the node's id, which is new unless an earlier folder or name has led to it.
func (s *survey) add(g *group, node tree.Node) *unit {
	if s.unitByID[node.ID] == nil {
		node.Parent, node.Kind, node.Path = g.node.ID, tree.Package, node.Unit.Path
		s.unitByID[node.ID] = &unit{node: node, group: g}
		s.units = append(s.units, s.unitByID[node.ID])
	}
	return s.unitByID[node.ID]
}

// sourceDir returns the folder of a package that one of the workspace's modules holds, or "".
func (s *survey) sourceDir(near *module, importPath string) string {
	candidates := []*module{near}
	for _, dir := range slices.Sorted(maps.Keys(s.modules.byDir)) {
		if m := s.modules.byDir[dir]; m != nil && m.dir == dir {
			candidates = append(candidates, s.modules.of(dir))
		}
	}
	for _, m := range candidates {
		if dir, cached := m.locate(importPath); dir != "" && !cached && s.pass.List(dir).Exists {
			return dir
		}
	}
	return ""
}
