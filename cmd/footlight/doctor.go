package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"footlight/executor"
	"footlight/results/report"
)

func doctorCommand() *cobra.Command {
	var options executor.Options
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that the browser and the toolchains work",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			engine := newExecutor(options)
			defer closeExecutor(engine)
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			defer table.Flush()
			fmt.Fprintf(table, "ok\tfootlight\t%s\n", version())
			var status exitStatus
			for _, check := range engine.Doctor(cmd.Context()) {
				verdict, detail := "ok", check.Found
				if check.Err != nil {
					verdict, detail, status = "problem", check.Err.Error(), 1
				}
				fmt.Fprintf(table, "%s\t%s\t%s\n", verdict, check.Name, report.Printable(detail))
			}
			return status
		},
	}
	addBrowserFlag(cmd, &options)
	return cmd
}
