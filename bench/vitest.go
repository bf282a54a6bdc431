package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// vitestRows give Footlight and Vitest the same files, Vitest's config among them.
func vitestRows() []row {
	return []row{
		{"vitest-rerun", inVitestProjects(1, vitestRerun)},
		{"vitest-cold", inVitestProjects(1, vitestCold("One Vitest file, cold"))},
		{"vitest-isolated", inVitestProjects(100, vitestCold("100 Vitest files, cold, isolated"))},
	}
}

func inVitestProjects(files int, measure func(context.Context, scriptSetting) (figures, error)) func(context.Context, *lab) (figures, error) {
	return func(ctx context.Context, l *lab) (figures, error) {
		packages, err := installScriptPeers(ctx)
		if err != nil {
			return figures{}, err
		}
		project := map[string]string{
			"package.json":      fmt.Sprintf(`{"private": true, "type": "module", "devDependencies": {"vitest": %q}}`, vitestVersion),
			"vitest.config.mjs": vitestConfig, warmScript: vitestWarm,
		}
		badge := strings.Replace(badgeFile, `import { expect } from "chai"`, `import { afterEach, describe, expect, it } from "vitest"`, 1)
		for i := range files {
			project[fmt.Sprintf("test/badge%d.test.ts", i)] = strings.ReplaceAll(badge, "NUMBER", strconv.Itoa(i))
		}
		s := scriptSetting{lab: l, tests: files * testsPerFile}
		for _, dir := range []*string{&s.plain, &s.vitestDir} {
			if *dir, err = l.installed(project, packages); err != nil {
				return figures{}, err
			}
		}
		return measure(ctx, s)
	}
}

// installed is workload with a link to a node_modules folder.
func (l *lab) installed(files map[string]string, packages string) (string, error) {
	dir, err := l.workload(files)
	if err != nil {
		return "", err
	}
	return dir, os.Symlink(packages, filepath.Join(dir, "node_modules"))
}

func vitestRerun(ctx context.Context, s scriptSetting) (figures, error) {
	vitest, end, err := s.keptWarm(ctx, vitestName, s.vitestDir)
	if err != nil {
		return figures{}, err
	}
	defer end()
	return s.inEditor(ctx, s.plain, func(e *editor) (figures, error) {
		return race{
			work: "Rerun one Vitest file from the editor", target: 3, check: s.allPass, warm: true,
			footlight: e.runAll(), peers: []contender{vitest},
		}.measure(ctx, s.rounds)
	})
}

func vitestCold(work string) func(context.Context, scriptSetting) (figures, error) {
	return func(ctx context.Context, s scriptSetting) (figures, error) {
		return race{work: work, target: 3, check: s.allPass, footlight: s.cli(s.plain), peers: []contender{s.vitest()}}.measure(ctx, s.rounds)
	}
}
