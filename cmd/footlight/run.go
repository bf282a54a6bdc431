package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"footlight/discovery"
	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/results/history"
)

type runOptions struct {
	reportOptions
	executor executor.Options
	request  executor.Request
	paths    []string
	projects []string
	coverage coverageOptions
	changed  changedFlag
	shard    shardFlag

	watch, failed, untilFailure, show bool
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
  footlight run --watch
  footlight run --changed main
  footlight run ./... -t Checkout --junit report.xml -- -test.short`,
		RunE: func(cmd *cobra.Command, args []string) error {
			options.paths = args
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				options.paths, options.request.Args = args[:dash], args[dash:]
			}
			if err := options.check(cmd); err != nil {
				return usageError(cmd, err)
			}
			return options.runAndReport(cmd)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&options.request.Title, "title", "t", "", "run only the tests whose full title contains `TEXT`")
	flags.DurationVar(&options.request.Timeout, "timeout", 0, "abort a test after `DURATION`, such as 30s or 2m")
	options.addTo(flags)
	flags.Var(&options.shard, "shard", "run only share `I/N` of the suite, such as 2/4")
	flags.BoolVar(&options.watch, "watch", false, "stay, and rerun the tests that each save can affect")
	options.changed.addTo(flags)
	flags.BoolVar(&options.failed, "failed", false, "run only the tests that failed when they last ran")
	flags.BoolVar(&options.untilFailure, "until-failure", false, "repeat the run until a test fails")
	flags.IntVar(&options.request.Retries, "retries", 0, "try a failed test up to `N` more times, and report it as flaky if it passes")
	flags.BoolVar(&options.show, "show", false, "run in a window with DevTools and no timeouts, and wait until it is closed")
	flags.BoolVar(&options.request.Update, "update", false, "accept each changed snapshot, transcript and example output")
	flags.BoolVar(&options.request.Prune, "prune", false, "remove obsolete baselines, in the files whose tests all pass")
	addProjectFlag(cmd, &options.projects)
	options.coverage.addFlags(cmd)
	flags.StringArrayVar(&options.request.Browsers, "browser", nil, browserUsage+"; may be repeated")
	addPageFlags(cmd, &options.executor)
	return cmd
}

func (o runOptions) check(cmd *cobra.Command) error {
	flags := cmd.Flags()
	switch {
	case flags.Changed("timeout") && o.request.Timeout <= 0:
		return errors.New("--timeout must be more than zero")
	case o.request.Retries < 0:
		return errors.New("--retries cannot be negative")
	}
	for _, exclusive := range [][]string{{"watch", "until-failure", "show", "coverage"}, {"changed", "failed"}} {
		if given := slices.DeleteFunc(exclusive, func(name string) bool { return !flags.Changed(name) }); len(given) > 1 {
			return fmt.Errorf("--%s and --%s cannot be used together", given[0], given[1])
		}
	}
	return cmp.Or(o.shard.check(flags), o.checkFiles())
}

func (o runOptions) runAndReport(cmd *cobra.Command) error {
	ctx := cmd.Context()
	folders, err := workingFolders()
	if err != nil {
		return err
	}
	if o.request.Coverage, err = o.coverage.begin(cmd, folders); err != nil {
		return err
	}
	if o.show {
		o.request.Inspection = &executor.Inspection{Show: true}
	}
	if err := o.request.Check(); err != nil {
		return usageError(cmd, err)
	}
	if len(o.request.Browsers) > 0 {
		o.executor.Browser = o.request.Browsers[0]
	}
	o.paths = o.changed.takeRef(ctx, o.paths)
	o.executor.Resident = o.watch || o.untilFailure || o.changed.given
	r := &runner{runOptions: o, out: cmd.OutOrStdout(), folders: folders, engine: newExecutor(o.executor), history: history.Open(folders[0])}
	defer closeExecutor(r.engine)
	r.request.Screenshots = r.history.ScreenshotDir()
	if !o.show {
		r.engine.Prestart(o.request.Browsers...)
	}

	if o.watch {
		err = r.watchSaves(ctx)
	} else {
		err = r.runChosen(cmd)
	}
	if errors.Is(err, context.Canceled) {
		return testsFailed
	}
	return err
}

func (r *runner) workspaceOptions() discovery.Options {
	return discovery.Options{
		Folders: r.folders, Purpose: discovery.ForRun, Lister: r.engine, Trusted: true, Named: r.paths, Projects: r.projects, Notify: tell,
	}
}

func (r *runner) runChosen(cmd *cobra.Command) error {
	ctx := cmd.Context()
	var chosen choice
	ok, err := r.round(ctx, func() (choice, error) {
		tests, named, err := scan(ctx, r.workspaceOptions())
		if err == nil {
			chosen, err = r.narrow(ctx, tests, r.shard.take(tests, tree.Selection{Include: named, Title: r.request.Title}))
		}
		return chosen, err
	})
	if err != nil || chosen.nothing != "" {
		return err
	}
	if ok && r.failed {
		r.history.ForgetMissing(chosen.tests, chosen.selection)
		r.saveHistory()
	}
	for n := 2; ok && r.untilFailure; n++ {
		r.aside(fmt.Sprint("Round ", n))
		ok, err = r.round(ctx, func() (choice, error) { return chosen, ctx.Err() })
	}
	if r.show && ctx.Err() == nil {
		r.aside("Close the browser's window, or press Ctrl-C, to end.")
		r.engine.AwaitShown(ctx)
	}
	if err == nil {
		err = r.coverage.finish(cmd, r.request.Coverage, r.folders, r.json)
	}
	if err == nil && !ok {
		return testsFailed
	}
	return err
}

// narrow applies --failed or --changed.
func (r *runner) narrow(ctx context.Context, tests *tree.Tree, selection tree.Selection) (choice, error) {
	switch {
	case len(tests.Children(tree.Root)) == 0: // the run will say that it found nothing
	case r.failed:
		chosen := r.lastFailures(tests, selection)
		if chosen.nothing != "" && len(r.history.Nodes()) == 0 {
			return choice{}, errors.New("no earlier run is known in this folder; run once without --failed")
		}
		return chosen, nil
	case r.changed.given:
		return r.affectedByChanges(ctx, tests, selection)
	}
	return choice{tests: tests, selection: selection}, nil
}

func (r *runner) lastFailures(tests *tree.Tree, selection tree.Selection) choice {
	rerun, found := r.history.Rerun(tests, selection)
	// A project that cannot be listed may hide any failure.
	for _, top := range tests.Children(tree.Root) {
		if _, selected := selection.Within(tests, []tree.ID{top.ID}); selected && top.Error != "" {
			rerun.Include, found = append(rerun.Include, top.ID), true
		}
	}
	if !found {
		return choice{tests: tests, nothing: "No test failed when it last ran."}
	}
	return choice{tests: tests, selection: rerun}
}
