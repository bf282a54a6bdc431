package script

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/script/foreign"
	"footlight/discovery/tree"
)

// survey is one answer to which projects and units there are.
type survey struct {
	*finder
	pass  *discovery.Pass
	scope []discovery.Name
	hauls []*haul

	groups      []*group
	groupByID   map[tree.ID]*group
	unitByID    map[tree.ID]*unit
	unitsByPath map[string][]*unit
	// reads are the files, other than sources, that the answer rests on.
	reads map[string]bool
	// evidence are the sources that were searched for signs of a browser.
	evidence map[string]bool

	// taken are the files that a config or a page accounts for.
	taken map[string]bool
	// inBrowser are the files that a config runs in a browser.
	inBrowser map[string]bool
	// unsettled are the homes whose configs have not yet said which files they take.
	unsettled []string
	// awaited are the configs that have yet to run.
	awaited map[string]bool
	// members are the configs that another lists, each with whether any of its tests are taken.
	members map[string]bool
	// configured has the answers of addConfigs.
	configured map[string]bool
	homes      map[string]string
	manifests  map[string]*manifest
	states     map[*project.Settings]bool
}

func newSurvey(f *finder, pass *discovery.Pass) *survey {
	return &survey{
		finder: f, pass: pass, scope: pass.Scope(),
		groupByID: map[tree.ID]*group{}, unitByID: map[tree.ID]*unit{}, unitsByPath: map[string][]*unit{},
		reads: map[string]bool{}, evidence: map[string]bool{}, taken: map[string]bool{}, inBrowser: map[string]bool{},
		awaited: map[string]bool{}, members: map[string]bool{}, configured: map[string]bool{},
		homes: map[string]string{}, manifests: map[string]*manifest{}, states: map[*project.Settings]bool{},
	}
}

// haul is what a search has met in one home.
type haul struct {
	home  string
	files []string
	// named is set when the user has pointed at the home or into it.
	named bool
	// occupied is false where there is no script or page at all, as in a Go package.
	occupied bool
}

func (s *survey) run(ctx context.Context) {
	byHome := map[string]*haul{}
	haulAt := func(dir string) *haul {
		s.addStated(ctx, s.pass.Config(dir))
		home := s.home(dir)
		if byHome[home] == nil {
			byHome[home] = &haul{home: home}
			s.hauls = append(s.hauls, byHome[home])
		}
		return byHome[home]
	}
	for _, name := range s.scope {
		dir := filepath.Dir(name.Path)
		switch {
		case name.IsDir:
			h := haulAt(name.Path)
			h.named = h.named || len(s.pass.Names) > 0
			for _, dir := range s.walk(name.Path) {
				h := haulAt(dir)
				h.files = append(h.files, s.filesIn(dir, isTestFile)...)
				h.occupied = h.occupied || slices.ContainsFunc(s.pass.List(dir).Files, func(name string) bool {
					return isScript(name) || isPage(name) || foreign.IsConfig(name)
				})
			}
		case s.pass.IsOutput(name.Path):
		case isPage(name.Path):
			s.addNamedPage(ctx, name.Path)
		case s.isConfig(name.Path):
			s.addNamedConfig(ctx, name.Path)
		case isScript(name.Path):
			h := haulAt(dir)
			h.files, h.named, h.occupied = append(h.files, name.Path), true, true
		}
	}
	for _, h := range s.hauls {
		if h.occupied && ctx.Err() == nil {
			s.addHaul(ctx, h)
		}
	}
}

func (s *survey) addHaul(ctx context.Context, h *haul) {
	configured := s.addConfigs(ctx, h.home)
	// The config of a monorepo may take the tests of its packages.
	if !configured && len(h.files) > 0 {
		for above := range s.homesFrom(h.home) {
			s.addConfigs(ctx, above)
		}
	}
	if slices.ContainsFunc(s.unsettled, func(home string) bool { return home == h.home || !configured && discovery.Within(home, h.home) }) {
		return
	}
	// Pages come in where nothing says otherwise how the tests are run.
	if !configured && !s.isStated(h.home) {
		s.addFoundPages(ctx, h.home, slices.ContainsFunc(h.files, isTestFile) && len(s.frameworks(h.home)) > 0)
	}
	h.files = slices.DeleteFunc(h.files, func(path string) bool {
		return s.taken[path] || s.pass.IsOutput(path) || !s.isNamed(path) && (configured || s.isStated(filepath.Dir(path)))
	})
	s.addByConvention(ctx, h)
}

func (s *survey) walk(root string) []string {
	return slices.DeleteFunc(slices.Clone(s.pass.Walk(root)), func(dir string) bool { return isSetAside(root, dir) })
}

func (s *survey) filesIn(dir string, wanted func(name string) bool) []string {
	var paths []string
	for _, name := range s.pass.List(dir).Files {
		if wanted(name) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

func (s *survey) isNamed(path string) bool {
	return slices.ContainsFunc(s.pass.Names, func(name discovery.Name) bool { return name.Path == path })
}

func (s *survey) inScope(path string) bool {
	return slices.ContainsFunc(s.scope, func(name discovery.Name) bool { return discovery.Within(name.Path, path) })
}

// read returns a file of settings, and has any change to it bring a new survey.
func (s *survey) read(path string) ([]byte, error) {
	s.reads[path] = true
	return s.pass.ReadSaved(path)
}

// home returns the folder of the project that a folder is in: the nearest package, or folder with a runner's
// config. Failing both, it is the workspace folder.
func (s *survey) home(dir string) string {
	if s.homes[dir] == "" {
		s.homes[dir] = s.findHome(dir)
	}
	return s.homes[dir]
}

// homesFrom yields a home, and then each one above it in the workspace.
func (s *survey) homesFrom(home string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := home; yield(at) && at != filepath.Dir(at) && s.pass.Folder(filepath.Dir(at)) != ""; {
			at = s.home(filepath.Dir(at))
		}
	}
}

func (s *survey) findHome(dir string) string {
	if s.manifest(dir) != nil {
		return dir
	}
	configured := len(s.configsIn(dir)) > 0
	var above string
	if folder := s.pass.Folder(dir); folder != "" && folder != dir {
		above = s.home(filepath.Dir(dir))
	} else if above = s.packageAbove(dir); above == "" {
		return dir
	}
	if configured && !slices.Contains(configFolders(), discovery.Rel(above, dir)) {
		return dir
	}
	return above
}

// packageAbove does not leave the repository, since a stray package.json in a home folder makes no project.
func (s *survey) packageAbove(dir string) string {
	for at := range discovery.Upward(dir) {
		if s.manifest(at) != nil {
			return at
		}
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			break
		}
	}
	return ""
}

// defaults returns the settings for what is found by itself in a folder: none under a config that has an error.
func (s *survey) defaults(dir string) []*project.Settings {
	config := s.pass.Config(dir)
	if config != nil && config.Err != nil {
		return nil
	}
	return config.Defaults(project.Script, dir)
}
