// Bench times Footlight and its peers side by side, and prints a Markdown table.
//
//	go run ./bench [-rounds N] [ROW...]
//	go run ./bench [-rounds N] -project DIR -- COMMAND [ARG...]
//	go run ./bench -soak N
//
// A language adds a file of rows, with their workloads and peers, and a line in allRows.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
)

// row is one line of the table.
type row struct {
	name    string
	measure func(context.Context, *lab) (figures, error)
}

func allRows() []row {
	return slices.Concat(goRows(), rustRows(), scriptRows(), vitestRows(), scaleRows(), growthRows(), watchRows(), snapshotRows(), testerRows(), findRows())
}

func main() {
	rounds := flag.Int("rounds", 9, "timed runs of each tool in a row")
	project := flag.String("project", "", "time the project in `DIR` against its Karma, web-test-runner or Vitest command")
	soakRuns := flag.Int("soak", 0, "in place of the rows, check the verdicts and memory of `N` reruns from an editor")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var err error
	if *soakRuns > 0 {
		err = soak(ctx, *soakRuns)
	} else {
		err = run(ctx, *project, flag.Args(), *rounds)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, project string, args []string, rounds int) error {
	if rounds < 1 {
		return errors.New("-rounds must be at least 1")
	}
	rows, err := choose(project, args)
	if err != nil {
		return err
	}
	lab, err := newLab(ctx, rounds)
	if err != nil {
		return err
	}
	defer lab.close()

	var table table
	var failures error
	for _, row := range rows {
		fmt.Fprintln(os.Stderr, "Measuring", row.name)
		measured, err := row.measure(ctx, lab)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", row.name, err))
			continue
		}
		table.add(row.name, measured)
	}
	fmt.Printf("%s\n%s\n", &table, lab.method(ctx))
	return failures
}

// choose reads the arguments: a project's command, or else the names of rows.
func choose(project string, args []string) ([]row, error) {
	if project == "" {
		return named(allRows(), args)
	}
	only, err := projectRow(project, args)
	return []row{only}, err
}

func named(rows []row, names []string) ([]row, error) {
	var known []string
	for _, row := range rows {
		known = append(known, row.name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("no row is named %q; the rows are %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(rows, func(r row) bool { return len(names) > 0 && !slices.Contains(names, r.name) }), nil
}
