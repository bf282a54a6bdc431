package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

const (
	soakSamples = 20
	// settling is how many samples are left out of the comparison. The browser is killed only during those,
	// since a new one would hide what the old one had leaked.
	settling = 6
	// Memory is flat if it ends within a tenth, and a few megabytes, of where it settled.
	allowedGrowth, allowedMB = 1.1, 5
	// runLimit turns a hang into a failure.
	runLimit = 2 * time.Minute
)

// soak reruns tests through one language server, with faults among them, and prints its memory and its browser's.
func soak(ctx context.Context, runs int) error {
	if runs < soakSamples {
		return fmt.Errorf("-soak must be at least %d", soakSamples)
	}
	l, err := newLab(ctx, 1)
	if err != nil {
		return err
	}
	defer l.close()
	dir, err := l.mixedWorkload(ctx, soakFiles())
	if err != nil {
		return err
	}
	_, err = l.inEditor(ctx, dir, func(e *editor) (figures, error) {
		return figures{}, (&soaker{editor: e, dir: dir, failing: map[string]bool{}}).rerun(ctx, runs)
	})
	return err
}

func (s *soaker) rerun(ctx context.Context, runs int) error {
	fmt.Println("| Runs | Server | Browser | Its processes |\n| --- | --- | --- | --- |")
	var serverMB, browserMB []float64
	for run := 1; run <= runs; run++ {
		limited, cancel := context.WithTimeout(ctx, runLimit)
		err := s.step(limited, run, len(serverMB) < settling-1)
		cancel()
		if err != nil {
			return fmt.Errorf("run %d: %w", run, err)
		}
		if run*soakSamples/runs == len(serverMB) {
			continue
		}
		// Pages that the run has let go take a moment to close.
		if err := wait(ctx, pause); err != nil {
			return err
		}
		server, err := s.processes(ctx)
		if err != nil {
			return err
		}
		residentMB, count := total(server.browsers())
		serverMB, browserMB = append(serverMB, server.residentMB), append(browserMB, residentMB)
		fmt.Printf("| %d | %.0f MB | %.0f MB | %d |\n", run, server.residentMB, residentMB, count)
	}
	fmt.Printf("\nEvery verdict of %d runs was right.\n", runs)
	return errors.Join(flat("server", serverMB[settling:]), flat("browser", browserMB[settling:]))
}

// flat compares the medians of the first and last five samples, as single ones swing with garbage collection.
func flat(what string, samplesMB []float64) error {
	middle := func(five []float64) float64 { return slices.Sorted(slices.Values(five))[2] }
	early, late := middle(samplesMB[:5]), middle(samplesMB[len(samplesMB)-5:])
	fmt.Printf("The %s settled at %.0f MB and ended at %.0f MB.\n", what, early, late)
	if early == 0 || late > early*allowedGrowth+allowedMB {
		return fmt.Errorf("the %s's memory is not flat", what)
	}
	return nil
}
