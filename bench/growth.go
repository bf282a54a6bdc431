package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// tenfoldTarget is how many times longer ten times the work may take. Time that grows with the square gives 100.
const tenfoldTarget = 12

// growth is a row that runs one project at two sizes.
type growth struct {
	what  string
	small int
	files func(size int) map[string]string
	want  func(size int) counts
	// args are those of `footlight run`. A row without any is timed through the editor too.
	args []string
}

func (g growth) measure(ctx context.Context, l *lab) (figures, error) {
	var cold, warm []time.Duration
	for _, size := range []int{g.small, 10 * g.small} {
		dir, err := l.mixedWorkload(ctx, g.files(size))
		if err != nil {
			return figures{}, err
		}
		command := append([]string{l.footlight, "run", "--json"}, g.args...)
		took, _, err := l.program("Footlight", dir, countsAndLines, command...).repeat(ctx, l.rounds, g.want(size))
		if cold = append(cold, took); err == nil && g.args == nil {
			_, err = l.inEditor(ctx, dir, func(e *editor) (_ figures, err error) {
				took, _, err = e.runAll().repeat(ctx, l.rounds, g.want(size))
				return figures{}, err
			})
			warm = append(warm, took)
		}
		if err != nil {
			return figures{}, err
		}
	}
	var times, ratios []string
	met := true
	for i, pair := range [][]time.Duration{cold, warm} {
		if pair != nil {
			factor := float64(pair[1]) / float64(pair[0])
			times = append(times, []string{"CLI ", "editor "}[i]+milliseconds(pair[1])+" against "+milliseconds(pair[0]))
			ratios, met = append(ratios, fmt.Sprintf("%.1f", factor)), met && factor < tenfoldTarget
		}
	}
	return figures{
		work:      fmt.Sprintf("%d %s against %d", 10*g.small, g.what, g.small),
		footlight: strings.Join(times, "; "), ratio: strings.Join(ratios, "; "), target: fmt.Sprint("under ", tenfoldTarget), met: met,
	}, nil
}

func countsAndLines(stdout []byte) counts {
	found := endCounts(stdout)
	if found != nil {
		found["lines"] = bytes.Count(stdout, []byte("printed "))
	}
	return found.withoutZeros()
}

// mixedWorkload writes files into a new folder that is both a Go module and a package with Mocha, unless they say otherwise.
func (l *lab) mixedWorkload(ctx context.Context, files map[string]string) (string, error) {
	packages, err := installScriptPeers(ctx)
	if err != nil {
		return "", err
	}
	if files["go.mod"] = goModule; files["package.json"] == "" {
		files["package.json"] = mochaProject
	}
	dir, err := l.workload(files)
	if err != nil {
		return "", err
	}
	return dir, os.Symlink(packages, filepath.Join(dir, "node_modules"))
}
