package discovery

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"footlight/discovery/project"
	"footlight/discovery/tree"
	"footlight/discovery/userbuild"
)

// builds are the projects' own build commands, for every language. The workspace's turn guards them.
type builds struct {
	// known outlive passes, so that an unchanged project is not built twice.
	known map[buildKey]*userbuild.Build
	// active are those of the configs in scope.
	active []activeBuild
	// projects has the build of each project node that has one.
	projects map[tree.ID]*userbuild.Build
	// shown are the nodes that stand for builds that no project has come of.
	shown []tree.ID
}

type buildKey struct{ root, entry, command string }

type activeBuild struct {
	*userbuild.Build
	// node is in the tree only while it stands in for the build's tests.
	node tree.Node
	// sources lists what the build may read. It is called between turns.
	sources userbuild.Sources
}

func newBuilds() *builds {
	return &builds{known: map[buildKey]*userbuild.Build{}, projects: map[tree.ID]*userbuild.Build{}}
}

func (b *builds) of(settings *project.Settings) *userbuild.Build {
	if settings == nil || settings.Build.String() == "" {
		return nil
	}
	key := buildKey{settings.Root, settings.Entry, fmt.Sprintf("%#v %q", settings.Build, settings.Env)}
	if b.known[key] == nil {
		b.known[key] = userbuild.New(settings.Root, settings.Build, settings.Env)
	}
	return b.known[key]
}

// AfterBuild ties a project's node to the build in its settings, if they have one: the build comes before
// each run of its tests, and while it fails the node has its error.
func (p *Pass) AfterBuild(settings *project.Settings, node *tree.Node) {
	if build := p.builds.of(settings); build != nil {
		p.builds.projects[node.ID] = build
		markFailure(build, node)
	}
}

func markFailure(build *userbuild.Build, node *tree.Node) {
	if failure := build.Failure(); failure != "" {
		node.Error, node.BuildFailed = failure, true
	}
}

// show follows a reshaped pass. It asks for the builds whose outputs are missing, and gives a node
// to each that has failed or must wait for trust, unless a project speaks for it.
func (b *builds) show(pass *Pass) {
	b.active = nil
	var shown []tree.ID
	for _, config := range pass.configs.distinct() {
		for _, settings := range config.Projects {
			build := b.of(settings)
			if build == nil || !b.serves(pass, build) && !pass.Reaches(settings.Root) {
				continue
			}
			node := tree.Node{Kind: tree.Project, Key: "build " + pass.Key(settings.Root) + " " + settings.Entry}
			node.ID, node.Name, node.Path = tree.Root.Child(node.Key, 0), cmp.Or(settings.Name, filepath.Base(settings.Root)), settings.Root
			sources := func() map[string]bool { return buildSources(config, settings) }
			missing := slices.ContainsFunc(settings.Outputs, func(glob string) bool { return len(pass.Glob(settings.Root, glob)) == 0 })
			if missing && pass.Trusted && pass.Purpose != ForRun && build.Claim() {
				pass.Later(func(ctx context.Context) { build.Run(ctx, sources) })
			}
			node.Unresolved = missing && !pass.Trusted
			markFailure(build, &node)
			incomplete := missing && build.Succeeded()
			if incomplete {
				node.Error = fmt.Sprintf(`%s: "build" has run, but not all of "outputs" are there: %s`,
					tree.Relative(pass.Folders, config.Path), strings.Join(settings.Outputs, ", "))
			}
			if incomplete || (node.Unresolved || node.BuildFailed) && !b.serves(pass, build) {
				pass.Tree.Put(node)
				shown = append(shown, node.ID)
			}
			b.active = append(b.active, activeBuild{build, node, sources})
		}
	}
	b.shown = keepOnly(pass.Tree, b.shown, shown)
}

// serves reports whether a project in the tree is tied to the build.
func (b *builds) serves(pass *Pass, build *userbuild.Build) bool {
	for id, tied := range b.projects {
		if _, inTree := pass.Tree.Node(id); tied == build && inTree {
			return true
		}
	}
	return false
}

// standIns returns the nodes of the builds that hide what a name may have meant.
func (b *builds) standIns(name Name) []tree.ID {
	var ids []tree.ID
	for _, build := range b.active {
		if slices.Contains(b.shown, build.node.ID) && Within(build.node.Path, name.Path) {
			ids = append(ids, build.node.ID)
		}
	}
	return ids
}

// buildSources lists the files under a config, with the project's own outputs and without those of the others.
func buildSources(config *project.Config, own *project.Settings) map[string]bool {
	disk := newFiles()
	sources := map[string]bool{}
	for _, dir := range disk.Walk(filepath.Dir(config.Path)) {
		for _, name := range disk.List(dir).Files {
			sources[filepath.Join(dir, name)] = false
		}
	}
	for _, settings := range append(slices.Clone(config.Projects), own) {
		for _, glob := range settings.Outputs {
			for _, output := range disk.Glob(settings.Root, glob) {
				delete(sources, output+".map")
				if delete(sources, output); settings == own {
					sources[output] = true
				}
			}
		}
	}
	return sources
}

// build runs the builds of some nodes' projects, or with none all builds, unless they are up to date.
func (w *Workspace) build(ctx context.Context, include []tree.ID) error {
	if err := acquire(ctx, w.turn); err != nil {
		return err
	}
	due := w.last.builds.needed(&w.last, include)
	w.endTurn()
	if len(due) == 0 {
		return nil
	}
	return w.work(ctx, func() error {
		ran := false
		for _, build := range due {
			ran = build.Run(ctx, build.sources) || ran
		}
		if !ran {
			return ctx.Err()
		}
		return w.takeInWork(ctx, true)
	})
}

func (b *builds) needed(pass *Pass, include []tree.ID) []activeBuild {
	return slices.DeleteFunc(slices.Clone(b.active), func(build activeBuild) bool {
		return !pass.Trusted || len(include) > 0 && !slices.ContainsFunc(include, func(id tree.ID) bool {
			lineage := pass.Tree.Lineage(id)
			return id == build.node.ID || len(lineage) > 0 && b.projects[lineage[0].ID] == build.Build
		})
	})
}
