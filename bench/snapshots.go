package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

func snapshotRows() []row {
	return []row{{"snapshots", snapshots}}
}

// snapshots times what snapshots add to a file's tests, both when they are compared and when they are first stored.
func snapshots(ctx context.Context, l *lab) (figures, error) {
	const (
		tests, each = 500, 10
		name        = "many.test.ts"
		text        = `import { snapshot } from "footlight";
for (let i = 0; i < %d; i++) it("case " + i, async () => {
  for (let n = 0; n < %d; n++) await snapshot({ id: i, lines: [{ sku: "A" + n, price: n * 1.5 }], tags: new Set(["new"]) });
});
`
	)
	timed := func(each int, first bool) (time.Duration, error) {
		dir, err := l.mixedWorkload(ctx, map[string]string{"footlight.json": mochaConfig, name: fmt.Sprintf(text, tests, each)})
		if err != nil {
			return 0, err
		}
		local := *l
		local.env = append(slices.Clone(l.env), "CI=")
		cli := local.cli(dir, name)
		took, _, err := contender{cli.name, func(ctx context.Context) (sample, error) {
			path := filepath.Join(dir, name+".baseline")
			if first {
				_ = os.Remove(path) // the first round has none
			}
			run, err := cli.run(ctx)
			stored, _ := os.ReadFile(path)
			if found := bytes.Count(stored, []byte("\n== ")); err == nil && found != tests*each {
				err = fmt.Errorf("want %d baselines, and %d are stored", tests*each, found)
			}
			return run, err
		}}.repeat(ctx, l.rounds, counts{"passed": tests})
		return took, err
	}
	without, err := timed(0, false)
	if err != nil {
		return figures{}, err
	}
	compared, err := timed(each, false)
	if err != nil {
		return figures{}, err
	}
	stored, err := timed(each, true)
	return figures{
		work:      fmt.Sprintf("What %d snapshots add to %d tests", tests*each, tests),
		footlight: milliseconds(compared-without) + ", or " + milliseconds(stored-without) + " when first stored",
		target:    "under 1 s", met: max(compared, stored)-without < time.Second,
	}, err
}
