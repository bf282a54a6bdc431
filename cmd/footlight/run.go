package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"footlight/discovery"
	"footlight/executor"
	"footlight/results"
	"footlight/results/report"
)

type runOptions struct {
	executor executor.Options
	request  executor.Request
	paths    []string
	json     bool
	junit    string
	coverage coverageOptions
}

func runCommand() *cobra.Command {
	var options runOptions
	cmd := &cobra.Command{
		Use:   "run [flags] [PATH[:LINE]...] [-- ARG...]",
		Short: "Run tests in a browser",
		Long: `Run tests in a browser: those of the paths, or all in the working folder.

A path is a folder, a source file, a compiled test program or a Go package pattern. PATH:LINE is the innermost
test that spans the line. Arguments after -- go to the test program.

The exit status is 0 if all went well, 1 if a test or a build did not, and 2 if the tests could not be run.`,
		Example: `  footlight run
  footlight run cart/view_test.go:42
  footlight run ./... -t Checkout --junit report.xml -- -test.short`,
		RunE: func(cmd *cobra.Command, args []string) error {
			options.paths = args
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				options.paths, options.request.Args = args[:dash], args[dash:]
			}
			if cmd.Flags().Changed("timeout") && options.request.Timeout <= 0 {
				return usageError(cmd, errors.New("--timeout must be more than zero"))
			}
			return options.runAndReport(cmd)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&options.request.Title, "title", "t", "", "run only the tests whose full title contains `TEXT`")
	flags.DurationVar(&options.request.Timeout, "timeout", 0, "abort a test after `DURATION`, such as 30s or 2m")
	flags.BoolVar(&options.json, "json", false, "print each event as a line of JSON")
	flags.StringVar(&options.junit, "junit", "", "also write a JUnit XML report to `FILE`")
	options.coverage.addFlags(cmd)
	addPageFlags(cmd, &options.executor)
	return cmd
}

func (o runOptions) runAndReport(cmd *cobra.Command) error {
	folders, err := workingFolders()
	if err != nil {
		return err
	}
	if o.request.Coverage, err = o.coverage.begin(cmd); err != nil {
		return err
	}
	var junit *junitFile
	if o.junit != "" {
		if junit, err = createJUnitFile(o.junit, folders); err != nil {
			return err
		}
	}
	engine := newExecutor(o.executor)
	defer closeExecutor(engine)
	engine.Prestart()

	summary, err := o.run(cmd, engine, folders, junit)
	if junit != nil {
		err = errors.Join(err, junit.finish(err))
	}
	if err == nil {
		err = o.coverage.finish(cmd, o.request.Coverage, folders, o.json)
	}
	switch {
	case errors.Is(err, context.Canceled):
		return testsFailed
	case err == nil && !summary.OK:
		return testsFailed
	}
	return err
}

func (o runOptions) run(cmd *cobra.Command, engine *executor.Executor, folders []string, junit *junitFile) (executor.Summary, error) {
	tests, named, err := scan(cmd.Context(), discovery.ForRun, folders, o.paths)
	if err != nil {
		return executor.Summary{}, err
	}
	o.request.Include = named

	var show func(results.Event)
	if o.json {
		show = report.NewJSON(cmd.OutOrStdout(), folders).Report
	} else {
		terminal := report.NewTerminal(cmd.OutOrStdout(), report.ScreenOf(os.Stdout), folders)
		defer terminal.Close()
		show = terminal.Report
	}
	return engine.Run(cmd.Context(), tests, o.request, func(event results.Event) {
		show(event)
		if junit != nil {
			junit.Report(event)
		}
	})
}
