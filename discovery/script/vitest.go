package script

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/script/foreign"
	"footlight/discovery/script/framework"
)

// Vitest's config differs from the other runners' in three ways. It may be for Node, or for Vite alone, and then
// is left alone unless the user asks. It may list the configs of the packages below it. And it says how modules
// are read, so a file that it does not list still runs with it.

func isVitestConfig(path string) bool { return foreign.Runner(path) == foreign.VitestRunner }

// isForViteAlone reports whether a file is a vite.config with no word of Vitest's, or one that a vitest.config overrules.
func (s *survey) isForViteAlone(path string) bool {
	if !strings.HasPrefix(strings.ToLower(filepath.Base(path)), "vite.") {
		return false
	}
	dir := filepath.Dir(path)
	overruled := slices.ContainsFunc(s.filesIn(dir, foreign.IsConfig), func(other string) bool {
		return strings.HasPrefix(strings.ToLower(filepath.Base(other)), "vitest.")
	})
	return overruled || !s.mentions(path, vitestWord) && !s.dependsOn(dir, "vitest")
}

// What a config's text shows before it has run.
var (
	vitestWord   = regexp.MustCompile(`vitest|\btest["']?\s*:\s*\{`)
	projectsWord = regexp.MustCompile(`\bprojects\b`)
	browserMode  = regexp.MustCompile(`@vitest/browser|\bbrowser["']?\s*:\s*\{`)
)

func (s *survey) mentions(path string, sign *regexp.Regexp) bool {
	text, _ := s.read(path)
	return sign.Match(text)
}

// dependsOn reports whether a package at or above a folder declares one whose name begins so.
func (s *survey) dependsOn(dir, prefix string) bool {
	for at := range discovery.Upward(dir) {
		if s.manifest(at).declares(func(name string) bool { return strings.HasPrefix(name, prefix) }) {
			return true
		}
	}
	return false
}

// mayUseBrowser spares a project for Node the running of its config. Browser mode needs a provider's package.
func (s *survey) mayUseBrowser(config string) bool {
	dir := filepath.Dir(config)
	_, installed := framework.Package("@vitest/browser", dir)
	return installed || s.dependsOn(dir, "@vitest/browser") || s.mentions(config, browserMode)
}

// asksForVitest reports whether the user wants a home's Vitest tests run, though they may be for Node.
func (s *survey) asksForVitest(ctx context.Context, home string, settings *project.Settings) bool {
	if settings != nil && (settings.Script.Framework != "" || settings.Script.Config != "") {
		return settings.Script.Framework == project.Vitest || settings.Script.Config != ""
	}
	return slices.ContainsFunc(s.hauls, func(h *haul) bool {
		if !h.named || !discovery.Within(home, h.home) {
			return false
		}
		if ours, _ := s.declared(h.home); len(ours) == 0 {
			return true
		}
		s.sources.load(ctx, h.files)
		return slices.ContainsFunc(h.files, s.importsVitest)
	})
}

func (s *survey) importsVitest(path string) bool {
	return slices.ContainsFunc(s.sources.get(path).imports, func(name string) bool {
		return name == "vitest" || strings.HasPrefix(name, "vitest/")
	})
}

// vitestConfigs returns those of a home and of the homes above it in the workspace, nearest first.
func (s *survey) vitestConfigs(home string) []string {
	var configs []string
	for at := range s.homesFrom(home) {
		configs = append(configs, slices.DeleteFunc(s.configsOf(at), func(path string) bool { return !isVitestConfig(path) })...)
	}
	return configs
}

var browserConfigName = regexp.MustCompile(`(?i)^vitest[.-](browser\.config|config\.browser)\.[cm]?[jt]s$`)

// browserConfigBeside returns the config that a home keeps apart for browser mode, to give to Vitest with --config.
// Where its usual config has browser mode or lists projects, that one decides.
func (s *survey) browserConfigBeside(home string, usual []string) []string {
	apart := s.filesIn(home, browserConfigName.MatchString)
	if len(apart) == 0 || slices.ContainsFunc(usual, func(path string) bool {
		return isVitestConfig(path) && (s.mentions(path, browserMode) || s.mentions(path, projectsWord))
	}) {
		return nil
	}
	return apart[:1]
}

// addVitestConfig reports whether the config accounts for its home's tests, or may yet.
func (s *survey) addVitestConfig(ctx context.Context, p plan, path string) bool {
	for _, above := range slices.Backward(s.vitestConfigs(p.dir)) {
		if above == path || !s.mentions(above, projectsWord) {
			continue
		}
		if home := s.home(filepath.Dir(above)); home != p.dir {
			s.addConfigs(ctx, home)
		}
		if covered, listed := s.members[path]; listed || s.awaited[above] {
			return covered || s.awaited[above]
		}
	}
	if p.forNode = s.asksForVitest(ctx, p.dir, p.settings); !p.forNode && !s.mayUseBrowser(path) {
		return false
	}
	return s.addConfig(ctx, p, path)
}

// wantedSuites leaves out the suites for Node unless the plan asks for them, and then the files that run anyway.
func (s *survey) wantedSuites(p plan, suites []foreign.Suite) []foreign.Suite {
	for _, suite := range suites {
		s.members[suite.Member] = s.members[suite.Member] || p.forNode || !suite.ForNode
		for _, path := range suite.Tests {
			s.inBrowser[path] = s.inBrowser[path] || !suite.ForNode
		}
	}
	var wanted []foreign.Suite
	for _, suite := range suites {
		if suite.ForNode {
			for _, path := range suite.Tests {
				s.taken[path] = s.taken[path] || s.importsVitest(path)
			}
			suite.Tests = slices.DeleteFunc(suite.Tests, func(path string) bool { return s.inBrowser[path] })
		}
		if p.forNode || !suite.ForNode {
			wanted = append(wanted, suite)
		}
	}
	return wanted
}

// isVitestFile decides on a file that no config lists.
func (s *survey) isVitestFile(h *haul, settings *project.Settings, path string) bool {
	if settings != nil && settings.Script.Framework != "" {
		return settings.Script.Framework == project.Vitest
	}
	if !h.named || s.importsVitest(path) {
		return h.named
	}
	ours, _ := s.declared(h.home)
	return s.isNamed(path) && len(ours) == 0 && len(s.vitestConfigs(h.home)) > 0 && !s.isBundle(path)
}

// addOnVitest runs a plan's files as the nearest config would run its own, or else by Vitest's defaults.
func (s *survey) addOnVitest(ctx context.Context, p plan) {
	configs := s.vitestConfigs(s.home(p.dir))
	if len(configs) == 0 {
		suite, err := foreign.DefaultVitest(p.dir)
		if err != nil {
			s.awaitInstall(p.dir)
			if g := s.newGroup(p); g != nil {
				g.fail(err)
			}
			return
		}
		s.pass.Has(filepath.Join(suite.Page.Framework.Package, "package.json"))
		p.Page = suite.Page
		s.add(ctx, p)
		return
	}
	suites, ok := s.readConfig(ctx, &p, configs[0])
	if !ok || len(suites) == 0 {
		return
	}
	fit := func(suite foreign.Suite) int {
		score := 0
		if len(p.Tests) > 0 && discovery.Within(suite.Page.Vite.Root, p.Tests[0]) {
			score = 2 * len(suite.Page.Vite.Root)
		}
		if !suite.ForNode {
			score++
		}
		return score
	}
	nearest := slices.MaxFunc(suites, func(a, b foreign.Suite) int { return fit(a) - fit(b) })
	nearest.Name, nearest.Tests = p.Name, p.Tests
	p.Suite = nearest
	s.add(ctx, p)
}
