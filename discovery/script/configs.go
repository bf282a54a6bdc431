package script

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"

	"footlight/discovery/project"
	"footlight/discovery/script/foreign"
	"footlight/discovery/stamp"
	"footlight/discovery/tree"
)

// configFolders are where a package keeps its runner's config, in order of preference.
func configFolders() []string {
	return []string{".", ".config", "config", "test", "tests", "spec", "spec/support"}
}

// configsOf returns the configs that a home runs by default: for each runner, the first that has a default name.
func (s *survey) configsOf(home string) []string {
	var all []string
	for _, folder := range configFolders() {
		dir := filepath.Join(home, folder)
		if parent := filepath.Dir(dir); dir == home || s.pass.Has(parent) && slices.Contains(s.pass.List(parent).Dirs, filepath.Base(dir)) {
			if configs := s.configsIn(dir); len(configs) > 0 && s.home(dir) == home {
				all = append(all, configs...)
			}
		}
	}
	runners := map[string]bool{}
	return slices.DeleteFunc(all, func(path string) bool {
		runner := foreign.Runner(path)
		repeated := runners[runner]
		runners[runner] = true
		return repeated
	})
}

func (s *survey) configsIn(dir string) []string {
	return slices.DeleteFunc(s.filesIn(dir, foreign.IsConfig), s.isForViteAlone)
}

// isConfig also accepts a named script that has a runner's name in its own and no tests, such as karma.conf-ci.js.
func (s *survey) isConfig(path string) bool {
	return foreign.IsConfig(filepath.Base(path)) || foreign.Runner(path) != "" && (!isScript(path) || !s.sources.get(path).hasTests)
}

// addConfigs reports whether a home has configs that no footlight.json overrules.
func (s *survey) addConfigs(ctx context.Context, home string) bool {
	if s.addStated(ctx, s.pass.Config(home)); s.isStated(home) {
		return false
	}
	if configured, done := s.configured[home]; done {
		return configured
	}
	s.configured[home] = false
	configs := s.configsOf(home)
	for _, path := range append(s.browserConfigBeside(home, configs), configs...) {
		add := s.addConfig
		if isVitestConfig(path) {
			add = s.addVitestConfig
		}
		all := s.defaults(home)
		s.configured[home] = s.configured[home] || len(all) == 0
		for _, settings := range all {
			if add(ctx, plan{dir: home, settings: settings}, path) {
				s.configured[home] = true
			}
		}
	}
	return s.configured[home]
}

func (s *survey) addNamedConfig(ctx context.Context, path string) {
	s.addUnlessStated(ctx, path, func(p plan) {
		p.forNode = true
		s.addConfig(ctx, p, path)
	})
}

// addUnlessStated has a config or page added by itself, unless a footlight.json has a project for it.
func (s *survey) addUnlessStated(ctx context.Context, path string, add func(plan)) {
	dir := filepath.Dir(path)
	s.addStated(ctx, s.pass.Config(dir))
	if slices.ContainsFunc(s.groups, func(g *group) bool { return g.node.Path == path }) {
		return
	}
	for _, settings := range s.defaults(dir) {
		if s.states[settings] {
			settings = nil
		}
		add(plan{dir: s.home(dir), settings: settings})
	}
}

// addConfig reports whether the config has suites to run, or may have.
func (s *survey) addConfig(ctx context.Context, p plan, path string) bool {
	p.origin = path
	suites, ok := s.readConfig(ctx, &p, path)
	suites = s.wantedSuites(p, suites)
	for _, suite := range suites {
		p.Suite, p.pageLoads = suite, suite.LoadedByPage
		s.add(ctx, p)
	}
	return !ok || len(suites) > 0
}

// readConfig returns false for a config that has failed or has yet to run. The plan's node then says so.
func (s *survey) readConfig(ctx context.Context, p *plan, path string) (suites []foreign.Suite, ok bool) {
	result, load := s.evaluate(ctx, path)
	var err error
	if result != nil {
		if err = result.err; err == nil {
			suites, err = s.suitesOf(p, result.config)
		}
		if err == nil {
			return suites, true
		}
	}
	s.unsettled, s.awaited[path] = append(s.unsettled, p.dir), err == nil
	g := s.newGroup(*p)
	if g == nil {
		return nil, false
	}
	if g.node.Unresolved = err == nil; err != nil {
		g.fail(fmt.Errorf("%s: %w", tree.Relative(s.pass.Folders, path), err))
		s.pass.Retry(g.node.ID, load)
	}
	return nil, false
}

func (s *survey) suitesOf(p *plan, config *foreign.Config) ([]foreign.Suite, error) {
	globs := plan{settings: &project.Settings{}}
	suites, err := config.Suites(func(pattern string) []string { return s.glob(&globs, p.dir, pattern) })
	p.needs = slices.Concat(p.needs, globs.needs)
	for _, input := range config.Inputs() {
		s.follow(input)
		p.needs = append(p.needs, filepath.Dir(input))
	}
	return suites, err
}

func (s *survey) follow(path string) {
	s.reads[path] = true
	s.pass.Follow(path)
}

// evaluation is a config that may be running.
type evaluation struct {
	// result is nil until the config has run.
	result atomic.Pointer[result]
	// last stands in until then, so that the tree does not empty on each save.
	last *result
	// outdated counts the results in a row that were out of date as soon as they came.
	outdated int
	// inputs are those of the last config that loaded.
	inputs []string
}

// maxOutdated ends the loop of a config that writes what it reads.
const maxOutdated = 2

type result struct {
	config *foreign.Config
	err    error
	// causes are the likely causes of the error.
	causes *stamp.Set
	seen   bool
}

func (r *result) fresh() bool {
	if r.err != nil {
		return r.causes.Fresh()
	}
	return r.config.Fresh()
}

// evaluate returns what a config has last said, or nil, and the way to ask it again.
func (s *survey) evaluate(ctx context.Context, path string) (*result, func(context.Context)) {
	program := foreign.NeedsTrust(path)
	if program && !s.pass.Trusted {
		return nil, nil
	}
	e := s.evaluations[path]
	due := e == nil
	if due {
		e = &evaluation{inputs: []string{path}}
		s.evaluations[path] = e
	}
	if r := e.result.Load(); r != nil {
		if r.seen {
			e.outdated = 0
		}
		if r.err == nil {
			e.inputs = append(r.config.Inputs(), path)
		}
		if due = e.outdated < maxOutdated && !r.fresh(); due {
			e.outdated++
			e.last = r
			e.result.Store(nil)
		}
		r.seen = true
	}
	causes := append(slices.Clone(e.inputs), filepath.Join(s.home(filepath.Dir(path)), "node_modules"))
	load := func(ctx context.Context) {
		r := &result{causes: stamp.New(causes...)}
		if r.config, r.err = foreign.Load(ctx, path); ctx.Err() == nil {
			e.result.Store(r)
		}
	}
	for _, input := range e.inputs {
		s.follow(input)
	}
	switch {
	case due && program:
		s.pass.Later(load)
	case due:
		load(context.WithoutCancel(ctx))
	}
	return cmp.Or(e.result.Load(), e.last), load
}
