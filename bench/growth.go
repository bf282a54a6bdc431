package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// tenfoldTarget is how many times longer ten times the work may take. Time that grows with the square gives 100.
const tenfoldTarget = 12

func growthRows() []row {
	const (
		goTest     = "//go:build js\n\npackage shop\n\nimport (\n\t\"fmt\"\n\t\"testing\"\n)\n\nfunc TestMany(t *testing.T) {\n\tfor i := range %%d {\n\t\t%s\n\t}\n}\n"
		goFile     = "many_test.go"
		scriptFile = "many.test.ts"
	)
	subtests := func(n int) counts { return counts{"passed": n + 1} }
	tests := func(n int) counts { return counts{"passed": n} }
	lines := func(n int) counts { return counts{"passed": 1, "lines": n} }
	return []row{
		{"go-subtests", growth{"Go subtests", 2_000, goFile, fmt.Sprintf(goTest, "t.Run(fmt.Sprint(i), func(*testing.T) {})"), subtests}.measure},
		{"js-tests", growth{"JS tests made in a loop", 2_000, scriptFile, "for (let i = 0; i < %d; i++) it(`case ${i}`, () => {});\n", tests}.measure},
		{"go-output", growth{"lines from a Go test", 20_000, goFile, fmt.Sprintf(goTest, `fmt.Println("printed", i)`), lines}.measure},
		{"js-output", growth{"lines from a JS test", 20_000, scriptFile, "it('logs', () => { for (let i = 0; i < %d; i++) console.log('printed', i); }).timeout(0);\n", lines}.measure},
	}
}

// growth is a row that runs one file at two sizes.
type growth struct {
	what  string
	small int
	// text takes the size.
	file, text string
	want       func(size int) counts
}

func (g growth) measure(ctx context.Context, l *lab) (figures, error) {
	var times []time.Duration
	for _, size := range []int{g.small, 10 * g.small} {
		dir, err := l.mixedWorkload(ctx, map[string]string{"footlight.json": mochaConfig, g.file: fmt.Sprintf(g.text, size)})
		if err != nil {
			return figures{}, err
		}
		took, _, err := l.program("Footlight", dir, countsAndLines, l.footlight, "run", "--json", "--timeout", "10m", g.file).repeat(ctx, l.rounds, g.want(size))
		if err != nil {
			return figures{}, err
		}
		times = append(times, took)
	}
	factor := float64(times[1]) / float64(times[0])
	return figures{
		work:      fmt.Sprintf("%d %s against %d", 10*g.small, g.what, g.small),
		footlight: milliseconds(times[1]) + " against " + milliseconds(times[0]),
		ratio:     fmt.Sprintf("%.1f", factor), target: fmt.Sprint("under ", tenfoldTarget), met: factor < tenfoldTarget,
	}, nil
}

func countsAndLines(stdout []byte) counts {
	found := endCounts(stdout)
	if found != nil {
		found["lines"] = bytes.Count(stdout, []byte("printed "))
	}
	return found.withoutZeros()
}

// mixedWorkload writes files into a new folder that is both a Go module and a package with Mocha.
func (l *lab) mixedWorkload(ctx context.Context, files map[string]string) (string, error) {
	packages, err := installScriptPeers(ctx)
	if err != nil {
		return "", err
	}
	files["go.mod"], files["package.json"] = goModule, mochaProject
	dir, err := l.workload(files)
	if err != nil {
		return "", err
	}
	return dir, os.Symlink(packages, filepath.Join(dir, "node_modules"))
}
