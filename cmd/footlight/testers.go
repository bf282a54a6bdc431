package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"footlight/discovery"
	"footlight/discovery/bounded"
	"footlight/discovery/project"
	"footlight/discovery/tree"
	"footlight/executor/tester"
	"footlight/results"
	"footlight/results/report"
)

// testerSetting is what the commands about testers work with.
type testerSetting struct {
	*tester.Service
	folder string
	tests  *tree.Tree
	// configured are the programs of the working folder's config, which may have no tests yet.
	configured []project.Tester
}

func (s testerSetting) programs() []project.Tester {
	return append(s.configured, tester.Registered(s.tests)...)
}

func withTesters(run func(*cobra.Command, testerSetting, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		folders, err := workingFolders()
		if err != nil {
			return err
		}
		s := testerSetting{Service: tester.NewService(), folder: folders[0]}
		defer s.Close()
		if s.configured, err = configuredTesters(s.folder); err != nil {
			return err
		}
		if s.tests, _, err = scan(cmd.Context(), discovery.Options{Folders: folders, Purpose: discovery.ForList}); err != nil {
			return err
		}
		return run(cmd, s, args)
	}
}

func configuredTesters(folder string) ([]project.Tester, error) {
	for dir := range discovery.Upward(folder) {
		path := filepath.Join(dir, project.ConfigFile)
		if _, err := os.Stat(path); err != nil {
			continue
		}
		config := project.ReadConfig(path, bounded.ReadFile)
		if config.Err != nil {
			return nil, fmt.Errorf("%s: %w", path, config.Err)
		}
		var programs []project.Tester
		for _, settings := range config.Projects {
			programs = append(programs, settings.Testers...)
		}
		return append(programs, config.Testers...), nil
	}
	return nil, nil
}

func logTester(text string) { fmt.Fprintln(os.Stderr, report.Printable(text)) }

func testersCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "testers [NAME]",
		Short: "Print the actions of the testers that tests can call",
		Args:  cobra.MaximumNArgs(1),
		RunE: withTesters(func(cmd *cobra.Command, s testerSetting, names []string) error {
			testers, faults := s.Describe(cmd.Context(), s.programs())
			if len(names) > 0 {
				named, err := tester.Find(names[0], testers)
				if err != nil {
					return cmp.Or(faults, err)
				}
				testers, faults = []tester.Description{named}, nil
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), report.Printable(tester.Text(testers)))
			return errors.Join(faults, err)
		}),
	}
	cmd.AddCommand(testersRunCommand())
	return cmd
}

func testersRunCommand() *cobra.Command {
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:   "run NAME ACTION [PARAMETER=VALUE...]",
		Short: "Perform one action, and print its outcome and values",
		Args:  cobra.MinimumNArgs(2),
		RunE: withTesters(func(cmd *cobra.Command, s testerSetting, args []string) error {
			ctx, cancel := context.WithTimeout(cmd.Context(), timeout)
			defer cancel()
			answer := s.Try(ctx, s.programs(), logTester, args[0], args[1], args[2:])
			lines := []string{strings.TrimSuffix(string(answer.Outcome)+": "+answer.Message, ": ")}
			for _, value := range answer.Values {
				lines = append(lines, string(value))
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), report.Printable(strings.Join(lines, "\n")))
			if answer.Outcome != results.Passed {
				return testsFailed
			}
			return err
		}),
	}
	cmd.Flags().DurationVar(&timeout, "timeout", time.Minute, "abort the action after this `DURATION`")
	return cmd
}

func typesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "types",
		Short: "Write the types of the footlight module and its testers, where TypeScript finds them",
		Args:  cobra.NoArgs,
		RunE: withTesters(func(cmd *cobra.Command, s testerSetting, _ []string) error {
			packages := tester.Packages(s.tests)
			if len(packages) == 0 {
				packages = []tester.Package{{Dir: tester.PackageDir(s.folder), Testers: s.configured}}
			}
			var faults error
			for _, p := range packages {
				path, err := s.WriteTypes(cmd.Context(), p)
				if faults = errors.Join(faults, err); path != "" {
					fmt.Fprintln(cmd.OutOrStdout(), report.Printable(tree.Relative([]string{s.folder}, path)))
				}
			}
			return faults
		}),
	}
}
