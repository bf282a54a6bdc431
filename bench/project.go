package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// projectRow times `footlight run` in the user's own project against the command that runs its tests today.
func projectRow(dir string, command []string) (row, error) {
	if len(command) == 0 {
		return row{}, errors.New("-project needs the project's own test command, as in: -project DIR -- node_modules/.bin/karma start")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return row{}, err
	}
	return row{filepath.Base(dir), func(ctx context.Context, shared *lab) (figures, error) {
		// A project's config may read any of the user's variables.
		l := *shared
		l.env = slices.Concat(os.Environ(), l.env)
		return race{
			work: "The project's tests, cold", target: 3, check: sameTests,
			footlight: l.cli(dir), peers: []contender{l.program("`"+strings.Join(command, " ")+"`", dir, summaryCounts, command...)},
		}.measure(ctx, l.rounds)
	}}, nil
}
