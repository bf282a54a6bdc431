package golang

import (
	"cmp"
	"maps"
	"path/filepath"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/tree"
)

// group is one project node: a module's packages that share their settings.
type group struct {
	node    tree.Node
	project *project.Project
	// root is the folder that the names of its units start from.
	root    string
	module  *module
	target  *target
	sources *sources
	// reaches holds whether each import that was followed leads to syscall/js.
	reaches map[string]bool
}

type groupKey struct {
	moduleDir string
	settings  *project.Settings
}

// group returns the project of a module under some settings. Nil stands for none.
func (s *survey) group(m *module, settings *project.Settings) *group {
	key := groupKey{m.dir, settings}
	if g := s.groups[key]; g != nil {
		return g
	}
	if settings == nil {
		settings = &project.Settings{Root: m.dir}
	}
	settings = settings.For(project.Go)
	g := &group{root: m.dir, module: m, sources: &s.finder.sources, reaches: map[string]bool{}}
	if discovery.Within(m.dir, settings.Root) {
		g.root = settings.Root
	}
	tags, flags := mergeTags(cmp.Or(settings.Env["GOFLAGS"], s.modules.env.get("GOFLAGS")), settings.BuildFlags, settings.Tags)
	g.target = newTarget(tags)
	g.project = &project.Project{
		Name: g.name(settings), Language: project.Go, Dir: m.dir,
		Timeout: settings.Timeout, Args: settings.Args, Env: settings.Env, BuildFlags: flags, BrowserFlags: settings.BrowserFlags,
	}
	if m.outsideWork {
		// Otherwise go refuses to build the module at all.
		g.project.Env = map[string]string{"GOWORK": "off"}
		maps.Copy(g.project.Env, settings.Env)
	}

	place := s.pass.Key(g.root)
	if m.path == "std" {
		place = "<std>"
	}
	g.node = tree.Node{Kind: tree.Project, Name: g.project.Name, Key: "go " + place + " " + settings.Entry}
	g.node.Path = g.root
	for occurrence := 0; g.node.ID == "" || s.groupByID[g.node.ID] != nil; occurrence++ {
		g.node.ID = tree.Root.Child(g.node.Key, occurrence)
	}
	s.pass.AfterBuild(settings, &g.node)
	s.groups[key], s.groupByID[g.node.ID] = g, g
	return g
}

func (g *group) name(settings *project.Settings) string {
	own := filepath.Base(g.root)
	if g.module.path != "" {
		own = g.module.importPath(g.root)
	}
	if own == "." {
		own = g.module.path
	}
	return settings.ProjectName(own, g.root)
}
