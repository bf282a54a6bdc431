package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"footlight/discovery/process"
)

const (
	largeWatch, smallWatch = 1000, 10
	// watchGrowthTarget is how many times longer a save may take in the large project than in the small one.
	watchGrowthTarget = 2
	// watchPatience bounds the wait for a run that a tool never starts. The first has every file.
	watchPatience = 30 * time.Minute
)

func watchRows() []row {
	return []row{{"js-watch", watchAgainstVitest}, {"js-watch-growth", watchGrowth}}
}

func watchAgainstVitest(ctx context.Context, l *lab) (figures, error) {
	vitest, endVitest, err := l.watching(ctx, vitestName, largeWatch, map[string]string{"vitest.config.mjs": vitestConfig}, summaryCounts, "node", "node_modules/.bin/vitest", "watch")
	if err != nil {
		return figures{}, err
	}
	defer endVitest()
	ours, end, err := l.footlightWatching(ctx, largeWatch)
	if err != nil {
		return figures{}, err
	}
	defer end()
	return race{
		work: fmt.Sprintf("Save to result in watch mode, %d test files", largeWatch), target: 3,
		check: exactly(counts{"passed": testsPerFile}), warm: true, footlight: ours, peers: []contender{vitest},
	}.measure(ctx, l.rounds)
}

func watchGrowth(ctx context.Context, l *lab) (figures, error) {
	var times []time.Duration
	for _, files := range []int{smallWatch, largeWatch} {
		ours, end, err := l.footlightWatching(ctx, files)
		if err != nil {
			return figures{}, err
		}
		paused := contender{ours.name, func(ctx context.Context) (sample, error) { return race{warm: true}.turn(ctx, ours) }}
		took, _, err := paused.repeat(ctx, l.rounds, counts{"passed": testsPerFile})
		if end(); err != nil {
			return figures{}, err
		}
		times = append(times, took)
	}
	factor := float64(times[1]) / float64(times[0])
	return figures{
		work:      fmt.Sprintf("Save to result in watch mode, %d test files against %d", largeWatch, smallWatch),
		footlight: milliseconds(times[1]) + " against " + milliseconds(times[0]),
		ratio:     fmt.Sprintf("%.1f", factor), target: fmt.Sprint("at most ", watchGrowthTarget), met: factor <= watchGrowthTarget,
	}, nil
}

func (l *lab) footlightWatching(ctx context.Context, files int) (contender, func(), error) {
	return l.watching(ctx, "Footlight", files, map[string]string{}, footlightWatchCounts, l.footlight, "run", "--watch", "--json")
}

func footlightWatchCounts(line []byte) counts {
	if !strings.HasPrefix(string(line), `{"event":"end"`) {
		return nil
	}
	return endCounts(line)
}

// watching starts a tool on test files that each import a module of their own, and awaits its run of them all.
// The contender saves one module, and is timed up to the line in which read finds the verdicts.
func (l *lab) watching(ctx context.Context, name string, testFiles int, files map[string]string, read func(line []byte) counts, command ...string) (c contender, end func(), err error) {
	module := func(edit int) string { return fmt.Sprintf("export const edition: number = %d;\n", edit) }
	for i := range testFiles {
		files[fmt.Sprintf("src/edition%d.ts", i)] = module(0)
		files[fmt.Sprintf("test/badge%d.test.ts", i)] = fmt.Sprintf("import { edition } from \"../src/edition%d\";\n", i) +
			strings.ReplaceAll(badgeFile, "NUMBER", strconv.Itoa(i)) + "\ndocument.title = String(edition);\n"
	}
	dir, err := l.mixedWorkload(ctx, files)
	if err != nil {
		return contender{}, nil, err
	}
	// The tool outlives ctx, so that after Ctrl-C it still ends its own browser.
	tool, err := startResident(l.command(context.WithoutCancel(ctx), dir, command[0], command[1:]...))
	if err != nil {
		return contender{}, nil, err
	}
	interrupt := func() {
		if tool.cmd.Process.Signal(os.Interrupt) != nil {
			_ = process.KillGroup(tool.cmd.Process)
		}
	}
	end = func() { interrupt(); tool.end() }
	lines := bufio.NewScanner(tool)
	lines.Buffer(nil, 1<<20)
	await := func(ctx context.Context) (counts, error) {
		ctx, cancel := context.WithTimeout(ctx, watchPatience)
		defer cancel()
		defer context.AfterFunc(ctx, interrupt)()
		for lines.Scan() {
			if verdicts := read(lines.Bytes()); len(verdicts) > 0 {
				return verdicts, nil
			}
		}
		return nil, errors.New("it ended before its tests did")
	}
	if all, err := await(ctx); err != nil || all["passed"] != testFiles*testsPerFile {
		end()
		return contender{}, nil, errors.Join(fmt.Errorf("the first run of %s has %v", name, all), err)
	}
	edits := 0
	return contender{name, func(ctx context.Context) (sample, error) {
		edits++
		start := time.Now()
		if err := os.WriteFile(filepath.Join(dir, "src", "edition0.ts"), []byte(module(edits)), 0o644); err != nil {
			return sample{}, err
		}
		verdicts, err := await(ctx)
		return sample{took: time.Since(start), verdicts: verdicts}, err
	}}, end, nil
}
