package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"footlight/results/coverage"
	"footlight/results/report"
)

type coverageOptions struct {
	dir       string
	threshold float64
}

func (c *coverageOptions) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.dir, "coverage", "", "measure which lines run, and write lcov.info and Go's cover.out to `DIR`")
	cmd.Flags().Float64Var(&c.threshold, "coverage-threshold", 0, "fail if less than `PERCENT` of all lines ran")
}

// begin returns the report for the run to fill, or nil if none is wanted. A bad folder costs no run.
func (c coverageOptions) begin(cmd *cobra.Command, folders []string) (*coverage.Report, error) {
	switch inRange := 0 <= c.threshold && c.threshold <= 100; {
	case !inRange:
		return nil, usageError(cmd, errors.New("--coverage-threshold must be from 0 to 100"))
	case c.dir != "":
		return coverage.New(folders...), coverage.Prepare(c.dir)
	case cmd.Flags().Changed("coverage"):
		return nil, usageError(cmd, errors.New("--coverage needs the name of a folder"))
	case cmd.Flags().Changed("coverage-threshold"):
		return nil, usageError(cmd, errors.New("--coverage-threshold needs --coverage DIR"))
	}
	return nil, nil
}

// finish writes and prints the report of a run that was not interrupted, and holds it to the threshold.
func (c coverageOptions) finish(cmd *cobra.Command, measured *coverage.Report, folders []string, json bool) error {
	if measured == nil || cmd.Context().Err() != nil {
		return nil
	}
	if err := measured.Save(c.dir); err != nil {
		return err
	}
	out, files := cmd.OutOrStdout(), measured.Files()
	if json {
		out = cmd.ErrOrStderr()
	}
	if err := report.Coverage(out, files, folders); err != nil {
		return err
	}
	if total := coverage.Sum(files...); total.Percent() < c.threshold {
		tell(fmt.Sprintf("%s of lines ran, which is below the threshold of %g%%", report.Percent(total), c.threshold))
		return testsFailed
	}
	return nil
}
