package script

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/script/foreign"
	"footlight/discovery/script/jstests"
	"footlight/discovery/sourcemap"
	"footlight/discovery/tree"
)

// plan is a project before its files are read and footlight.json is laid over it.
type plan struct {
	// A Page that names no framework leaves that, and how each test is loaded, to the project and its files.
	foreign.Suite
	dir string
	// origin is the config or page that it comes from, if any.
	origin   string
	settings *project.Settings
	outputs  []string
	// page is a test page, which is a unit though it is not loaded as one.
	page string
	// pageLoads are the test files that the page loads by itself.
	pageLoads []string
	// forNode asks also for the suites that their runner would not run in a browser.
	forNode bool
	// needs are the folders whose files it was made from.
	needs []string
}

// group is one project node. Its units share a Project for each style among them.
type group struct {
	node     tree.Node
	dir      string
	units    []*unit
	projects map[style]*project.Project
}

// style is what a file decides for itself where no config does.
type style struct {
	framework project.FrameworkName
	tdd       bool
	loading   project.Loading
}

// unit is a test file or a compiled output in one project.
type unit struct {
	node  tree.Node
	style style
	kind  kind
	listing
}

// listing is what a unit's nodes in the tree are made from.
type listing struct {
	tests     *jstests.File
	origins   *sourcemap.Map
	framework project.FrameworkName
	// major and options are those of the framework, on which the names of a table's rows depend.
	major   int
	options string
}

func (u *unit) publish(tests *tree.Tree, was listing, file *jstests.File) {
	switch u.tests = file; {
	case u.listing == was:
		tests.Put(u.node)
	case file == nil:
		tests.Replace(u.node, nil)
	default:
		tests.Replace(u.node, file.Nodes(u.node.ID, project.Framework{Name: u.framework, Major: u.major, Options: []byte(u.options)}, u.origins))
	}
}

func (g *group) visible() bool { return len(g.units) > 0 || g.node.Error != "" || g.node.Unresolved }

// inherit keeps each Project that is as it was, since bundles and pages are kept by their pointers.
func (g *group) inherit(old *group) {
	for style, p := range g.projects {
		if old != nil && reflect.DeepEqual(old.projects[style], p) {
			g.projects[style] = old.projects[style]
		}
	}
	for _, u := range g.units {
		u.node.Unit.Project = g.projects[u.style]
	}
}

// newGroup returns nil if the project is there already.
func (s *survey) newGroup(p plan) *group {
	settings := cmp.Or(p.settings, &project.Settings{})
	node := tree.Node{Kind: tree.Project, Name: s.nameOf(p, settings), Key: "script " + s.pass.Key(p.dir) + " " + settings.Entry}
	node.Path = cmp.Or(p.origin, p.dir)
	if p.origin != "" || p.Name != "" {
		node.Key += " " + discovery.Rel(p.dir, node.Path) + " " + p.Name
	}
	if node.ID = tree.Root.Child(node.Key, 0); s.groupByID[node.ID] != nil {
		return nil
	}
	g := &group{node: node, dir: p.dir, projects: map[style]*project.Project{}}
	s.pass.AfterBuild(p.settings, &g.node)
	s.groups, s.groupByID[node.ID] = append(s.groups, g), g
	return g
}

func (s *survey) nameOf(p plan, settings *project.Settings) string {
	name := filepath.Base(p.dir)
	if m := s.manifest(p.dir); m != nil {
		name = cmp.Or(m.Name, name)
	}
	switch {
	case settings.Name != "" && (p.dir == settings.Root):
		name = settings.Name
	case settings.Name != "":
		// The settings span several packages.
		name = settings.Name + " (" + name + ")"
	case settings.Entry != "":
		name += " " + settings.Entry
	}
	if p.origin != "" && !settings.Script.NamesTests() && !slices.Equal(s.configsOf(p.dir), []string{p.origin}) {
		name += " (" + discovery.Rel(p.dir, p.origin) + ")"
	}
	if p.Name != "" && p.page == "" {
		name += " " + p.Name
	}
	return name
}

func (g *group) fail(err error) { g.node.Error = cmp.Or(g.node.Error, err.Error()) }

// add makes a plan a project.
func (s *survey) add(ctx context.Context, p plan) {
	g := s.newGroup(p)
	if g == nil {
		return
	}
	p.settings = cmp.Or(p.settings, &project.Settings{Root: p.dir})
	p.Page = new(*p.Page)
	s.chooseUnits(ctx, g, &p)
	if ctx.Err() != nil || len(g.units) == 0 {
		// The node that the user runs to have it built is the one that then holds the tests.
		g.node.Unresolved = p.settings.Build.String() != "" && !s.pass.Trusted
		return
	}
	s.chooseStyles(g, p)
	if err := s.overlay(&p, g.units); err != nil {
		g.fail(err)
	}
	for _, u := range g.units {
		if g.projects[u.style] == nil {
			g.projects[u.style] = s.newProject(g, p, u.style)
		}
		framework := g.projects[u.style].Page.Framework
		u.framework, u.major, u.options = u.style.framework, framework.Major, string(framework.Options)
		s.unitByID[u.node.ID] = u
		if !u.node.Unit.Output {
			s.unitsByPath[u.node.Path] = append(s.unitsByPath[u.node.Path], u)
		}
	}
	slices.Sort(p.needs)
	s.pass.Needs(g.node.ID, slices.Compact(p.needs))
}

func (g *group) addUnit(path string) *unit {
	name := discovery.Rel(g.dir, path)
	u := &unit{node: tree.Node{
		ID: g.node.ID.Child(name, 0), Parent: g.node.ID, Kind: tree.File, Name: name, Key: name,
		Location: tree.Location{Path: path}, Unit: &project.Unit{Path: path}, Open: true,
	}}
	g.units = append(g.units, u)
	return u
}

// chooseStyles gives each unit its framework and its way of loading. One page has room for one framework.
func (s *survey) chooseStyles(g *group, p plan) {
	script := &p.settings.Script
	choices := []project.FrameworkName{cmp.Or(script.Framework, p.Page.Framework.Name)}
	if choices[0] == "" {
		choices = s.frameworks(p.dir)
	}
	shared := isShared(p)
	var common jstests.Hints
	for _, u := range g.units {
		common.Framework, common.TDD = cmp.Or(common.Framework, u.kind.Framework), common.TDD || u.kind.TDD
	}
	for _, u := range g.units {
		hints := u.kind.Hints
		if shared {
			hints = common
		}
		u.style.framework = hints.Framework
		if len(choices) > 0 && !slices.Contains(choices, hints.Framework) {
			u.style.framework = choices[0]
		}
		u.style.tdd = hints.TDD && u.style.framework == project.Mocha && p.Page.Framework.Name == ""
		if !shared {
			u.style.loading = loadingOf(p, u)
		}
	}
}

func (s *survey) newProject(g *group, p plan, style style) *project.Project {
	page, settings := *p.Page, p.settings
	page.Tests = cmp.Or(style.loading, page.Tests)
	var options map[string]any
	if page.Framework.Name != style.framework || style.framework == "" {
		script, err := s.locate(style.framework, p.dir)
		if err != nil {
			g.fail(err)
		}
		page.Framework = project.Framework{Name: style.framework, Script: script}
		if style.framework == project.Mocha {
			mocha := s.mochaConfig(p.dir)
			page.Files, page.Notices = slices.Concat(mocha.files, page.Files), slices.Concat(page.Notices, mocha.notices)
			if options = maps.Clone(mocha.options); style.tdd && options["ui"] == nil {
				options["ui"] = "tdd"
			}
		}
	}
	page.Framework.Options = mergeOptions(options, page.Framework.Options, settings.Script.FrameworkOptions)
	s.mountAll(&page, p.dir, g.units)
	return &project.Project{
		Name: g.node.Name, Alias: p.Alias, Serial: p.Serial, Language: project.Script, Dir: p.dir, Page: &page, Env: settings.Env,
		Timeout: cmp.Or(settings.Timeout, p.Timeout), BrowserFlags: slices.Concat(p.BrowserFlags, settings.BrowserFlags),
		Testers: s.pass.Config(p.dir).TestersOf(settings),
	}
}
