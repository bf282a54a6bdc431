package rust

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/rust/cargo"
	"footlight/discovery/tree"
)

// survey is one answer to which projects and units there are.
type survey struct {
	pass      *discovery.Pass
	sources   *sources
	manifests *cargo.Manifests
	// last lends each Project and Unit that is as it was, since builds are kept by their pointers.
	last *survey

	groups   map[tree.ID]*group
	units    []*unit
	unitByID map[tree.ID]*unit
	// faults are project nodes that stand for manifests that cannot be read.
	faults []tree.Node
}

// group is one project node: a package under some settings, or a folder that has outputs.
type group struct {
	node    tree.Node
	project *project.Project
}

func newSurvey(pass *discovery.Pass, sources *sources, last *survey) *survey {
	return &survey{
		pass: pass, sources: sources, manifests: cargo.NewManifests(pass.Files), last: last,
		groups: map[tree.ID]*group{}, unitByID: map[tree.ID]*unit{},
	}
}

func (s *survey) run(ctx context.Context, outputs []discovery.HeldOutput) error {
	for _, name := range s.pass.Scope() {
		if name.IsDir {
			s.addFolder(name.Path)
			s.addPackageAround(name.Path)
		} else if filepath.Ext(name.Path) == ".rs" || isManifest(name.Path) {
			s.addPackageAround(filepath.Dir(name.Path))
		}
	}
	for _, out := range outputs {
		s.addOutput(out)
	}
	s.last = nil
	return ctx.Err()
}

// addFolder adds the packages at and below a folder. Where it holds a Cargo workspace, those are its members.
func (s *survey) addFolder(root string) {
	for _, m := range s.manifestsUnder(root) {
		if enclosing := s.manifests.Enclosing(m); enclosing != m && discovery.Within(root, enclosing.Dir) && !s.optedIn(m, enclosing) {
			continue
		}
		for _, member := range s.manifests.Members(m) {
			if discovery.Within(root, member.Dir) {
				s.addPackage(member, "")
			}
		}
	}
}

// optedIn reports whether a footlight.json singles out a package in a workspace's folder.
func (s *survey) optedIn(m, workspace *cargo.Manifest) bool {
	return slices.ContainsFunc(s.pass.Config(m.Dir).Defaults(project.Rust, m.Dir), func(settings *project.Settings) bool {
		return settings != nil && !discovery.Within(settings.Root, workspace.Dir)
	})
}

func (s *survey) manifestsUnder(root string) []*cargo.Manifest {
	isSkipped := func(name string) bool { return name == "vendor" || name == "testdata" || name != "." && name[0] == '.' }
	var found []*cargo.Manifest
	for _, dir := range s.pass.Walk(root) {
		if m := s.manifests.In(dir); m != nil && !slices.ContainsFunc(strings.Split(discovery.Rel(root, dir), "/"), isSkipped) {
			found = append(found, m)
		}
	}
	return found
}

// addPackageAround adds the package that a folder is part of. Unless names will pick among its tests,
// it adds only the targets that start in the folder.
func (s *survey) addPackageAround(dir string) {
	if m := s.manifests.Nearest(dir); m != nil && len(s.pass.Names) > 0 {
		s.addPackage(m, "")
	} else if m != nil && m.Dir != dir && m.Fault == nil {
		s.addPackage(m, dir)
	}
}

// addPackage adds a package's targets, or only those within a folder, to each project that holds it.
func (s *survey) addPackage(m *cargo.Manifest, within string) {
	if m.Fault != nil && m.Fault.HidesTests {
		s.addFault(m)
	}
	if !s.manifests.UsesTestCrate(m) {
		return
	}
	config := s.pass.Config(m.Dir)
	if config != nil && config.Err != nil {
		return
	}
	for _, settings := range config.Defaults(project.Rust, m.Dir) {
		g := s.group(m.Dir, settings)
		enabled := s.manifests.Enabled(m, g.project.BuildFlags)
		for _, target := range s.manifests.Targets(m) {
			if within == "" || discovery.Within(within, target.Path) {
				s.addTarget(g, m, target, enabled)
			}
		}
	}
}

// addTarget passes over a target that lacks a feature, as Cargo does. One that the user has named gets what it requires.
func (s *survey) addTarget(g *group, m *cargo.Manifest, target cargo.Target, enabled map[string]bool) {
	built := s.cargoTarget(m, target)
	if slices.ContainsFunc(target.RequiredFeatures, func(feature string) bool { return !enabled[feature] }) {
		if !slices.ContainsFunc(s.pass.Names, func(name discovery.Name) bool { return name.Path == target.Path }) {
			return
		}
		built.Features = strings.Join(target.RequiredFeatures, ",")
		enabled = s.manifests.Enabled(m, slices.Concat(g.project.BuildFlags, built.Flags()))
	}
	s.add(&unit{
		node: tree.Node{
			Name: discovery.Rel(m.Dir, target.Path), Key: target.Kind + " " + target.Name,
			Unit: &project.Unit{Path: target.Path, Cargo: built},
		},
		group: g, root: target.Path, features: func(name string) bool { return enabled[name] },
	})
}

func (s *survey) cargoTarget(m *cargo.Manifest, target cargo.Target) project.CargoTarget {
	return project.CargoTarget{
		Manifest: filepath.Join(m.Dir, cargo.ManifestFile), Package: m.Name, WorkspaceDir: s.manifests.Root(m).Dir,
		Kind: target.Kind, Name: target.Name,
	}
}

// add completes a unit's node and keeps it, unless an earlier folder or name has led to it.
func (s *survey) add(u *unit) {
	node := &u.node
	node.ID, node.Parent, node.Kind = u.group.node.ID.Child(node.Key, 0), u.group.node.ID, tree.Package
	node.Path, node.Unit.Project = node.Unit.Path, u.group.project
	if s.unitByID[node.ID] != nil {
		return
	}
	s.unitByID[node.ID], s.units, u.changed = u, append(s.units, u), true
	if old := s.last.unitByID[node.ID]; old != nil && *old.node.Unit == *node.Unit {
		node.Unit, u.listing = old.node.Unit, old.listing
		u.changed = u.changed || old.output != u.output
	}
}

func (s *survey) addFault(m *cargo.Manifest) {
	path := filepath.Join(m.Dir, cargo.ManifestFile)
	node := tree.Node{Kind: tree.Project, Name: tree.Relative(s.pass.Folders, path), Key: "cargo " + s.pass.Key(m.Dir)}
	node.ID, node.Path, node.Line = tree.Root.Child(node.Key, 0), path, m.Fault.Line
	node.Error = fmt.Sprintf("%s:%d: %s", node.Name, m.Fault.Line, m.Fault.Message)
	s.faults = append(s.faults, node)
}

// group returns the project of a folder under some settings. Nil stands for none.
func (s *survey) group(dir string, settings *project.Settings) *group {
	settings = cmp.Or(settings, &project.Settings{Root: dir}).For(project.Rust)
	node := tree.Node{Kind: tree.Project, Key: "rust " + s.pass.Key(dir) + " " + settings.Entry}
	node.ID, node.Path = tree.Root.Child(node.Key, 0), dir
	if g := s.groups[node.ID]; g != nil {
		return g
	}
	own, flags := filepath.Base(dir), settings.BuildFlags
	if m := s.manifests.In(dir); m != nil && m.Name != "" {
		own, flags = m.Name, slices.Concat(s.manifests.FeatureFlags(m, settings.Features), flags)
	}
	node.Name = settings.ProjectName(own, dir)
	s.pass.AfterBuild(settings, &node)
	g := &group{node, &project.Project{
		Name: node.Name, Language: project.Rust, Dir: dir,
		Timeout: settings.Timeout, Args: settings.Args, Env: settings.Env, BuildFlags: flags, BrowserFlags: settings.BrowserFlags,
	}}
	if old := s.last.groups[node.ID]; old != nil && reflect.DeepEqual(old.project, g.project) {
		g.project = old.project
	}
	s.groups[node.ID] = g
	return g
}
