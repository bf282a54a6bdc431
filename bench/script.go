package main

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"strconv"
	"strings"
)

func scriptRows() []row {
	return []row{
		{"js-rerun", inScriptProjects(1, scriptRerun)},
		{"js-cold", inScriptProjects(1, scriptCold)},
		{"js-isolated", inScriptProjects(100, scriptIsolated)},
		{"js-one-page", inScriptProjects(100, scriptOnePage)},
		{"js-list", inScriptProjects(100, scriptList)},
	}
}

// badgeFile is a TypeScript file of DOM tests with chai. Each copy gets its own NUMBER.
//
//go:embed peers/badge.ts
var badgeFile string

const testsPerFile = 10

// scriptSetting is the same test files in a folder for each tool, so that none sees another's config or cache.
type scriptSetting struct {
	*lab
	tests                                 int
	plain, karmaDir, runnerDir, vitestDir string
}

func inScriptProjects(files int, measure func(context.Context, scriptSetting) (figures, error)) func(context.Context, *lab) (figures, error) {
	return func(ctx context.Context, l *lab) (figures, error) {
		packages, err := installScriptPeers(ctx)
		if err != nil {
			return figures{}, err
		}
		common := map[string]string{
			"package.json": fmt.Sprintf(`{"private": true, "type": "module", "devDependencies": {"chai": %q, "mocha": %q}}`, chaiVersion, mochaVersion),
		}
		var importAll strings.Builder
		for i := range files {
			name := fmt.Sprintf("test/badge%d.test.ts", i)
			common[name] = strings.ReplaceAll(badgeFile, "NUMBER", strconv.Itoa(i))
			fmt.Fprintf(&importAll, "import %q;\n", "./"+name)
		}

		s := scriptSetting{lab: l, tests: files * testsPerFile}
		for dir, own := range map[*string]map[string]string{
			&s.plain:     {},
			&s.karmaDir:  {"karma.conf.cjs": karmaConfig, warmScript: karmaWarm},
			&s.runnerDir: {"web-test-runner.config.mjs": runnerConfig, "all.js": importAll.String()},
			&s.vitestDir: {"vitest.config.mjs": vitestConfig, warmScript: vitestWarm},
		} {
			maps.Copy(own, common)
			if *dir, err = l.installed(own, packages); err != nil {
				return figures{}, err
			}
		}
		return measure(ctx, s)
	}
}

func (s scriptSetting) allPass(footlight, peer counts) error {
	return exactly(counts{"passed": s.tests})(footlight, peer)
}

// scriptRerun leaves out web-test-runner, which stays warm only for a person at a terminal.
func scriptRerun(ctx context.Context, s scriptSetting) (figures, error) {
	vitest, endVitest, err := s.keptWarm(ctx, vitestName, s.vitestDir)
	if err != nil {
		return figures{}, err
	}
	defer endVitest()
	karma, endKarma, err := s.keptWarm(ctx, karmaName, s.karmaDir)
	if err != nil {
		return figures{}, err
	}
	defer endKarma()
	return s.inEditor(ctx, s.plain, func(e *editor) (figures, error) {
		return race{
			work: "Rerun one JS file from the editor", target: 3, check: s.allPass, warm: true,
			footlight: e.runAll(), peers: []contender{vitest, karma},
		}.measure(ctx, s.rounds)
	})
}

func scriptCold(ctx context.Context, s scriptSetting) (figures, error) {
	return race{
		work: "One JS file, cold", target: 3, check: s.allPass,
		footlight: s.cli(s.plain), peers: []contender{s.webTestRunner(), s.karma(), s.vitest()},
	}.measure(ctx, s.rounds)
}

// scriptIsolated leaves out Karma, which has one page for all files.
func scriptIsolated(ctx context.Context, s scriptSetting) (figures, error) {
	return race{
		work: "100 JS files, cold, isolated", target: 3, check: s.allPass,
		footlight: s.cli(s.plain), peers: []contender{s.webTestRunner(), s.vitest()},
	}.measure(ctx, s.rounds)
}

func scriptOnePage(ctx context.Context, s scriptSetting) (figures, error) {
	return race{
		work: "100 JS files, cold, in one page (Footlight reads Karma's config)", target: 3, check: s.allPass,
		footlight: s.cli(s.karmaDir), peers: []contender{s.karma(), s.webTestRunner("--files", "all.js"), s.vitest("--no-isolate")},
	}.measure(ctx, s.rounds)
}

// scriptList has one peer, as the others cannot list tests without running them.
func scriptList(ctx context.Context, s scriptSetting) (figures, error) {
	return race{
		work: "List the tests of 100 JS files", target: 5, check: exactly(counts{"listed": s.tests}),
		footlight: s.list(s.plain), peers: []contender{s.vitestList()},
	}.measure(ctx, s.rounds)
}
