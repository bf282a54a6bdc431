package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"footlight/discovery"
	cppfinder "footlight/discovery/cpp"
	gofinder "footlight/discovery/golang"
	"footlight/discovery/project"
	rustfinder "footlight/discovery/rust"
	scriptfinder "footlight/discovery/script"
	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/executor/baseline"
	cpptoolchain "footlight/executor/cpp"
	gotoolchain "footlight/executor/golang"
	"footlight/executor/objectmap/playback"
	rusttoolchain "footlight/executor/rust"
	scripttoolchain "footlight/executor/script"
	"footlight/executor/script/vitest/browserapi"
	"footlight/executor/script/vitest/snapshot"
	"footlight/executor/tester"
)

// newWorkspace registers each language's finder.
func newWorkspace(options discovery.Options) *discovery.Workspace {
	options.Finders = append(options.Finders, gofinder.NewFinder, rustfinder.NewFinder, cppfinder.NewFinder, scriptfinder.NewFinder)
	return discovery.New(options)
}

// newExecutor registers each language's toolchain.
func newExecutor(options executor.Options) *executor.Executor {
	scripts := scripttoolchain.NewToolchain()
	options.Toolchains = map[project.Language]executor.Toolchain{
		project.CPP:    cpptoolchain.Toolchain{},
		project.Go:     gotoolchain.NewToolchain(),
		project.Rust:   rusttoolchain.NewToolchain(),
		project.Script: scripts,
	}
	options.Services = map[string]executor.Service{
		browserapi.Kind: &browserapi.Service{Vite: scripts.Vite()},
		baseline.Kind:   baseline.Service{},
		snapshot.Kind:   snapshot.Service{},
		playback.Kind:   playback.NewService(),
		tester.Kind:     tester.NewService(),
	}
	return executor.New(options)
}

// closeExecutor reports a failure to clean up, which changes no verdict.
func closeExecutor(e *executor.Executor) {
	if err := e.Close(); err != nil {
		tell("cleaning up: " + err.Error())
	}
}

// workingFolders is the workspace of a command: the folder that it was started in.
func workingFolders() ([]string, error) {
	folder, err := os.Getwd()
	if err != nil {
		return nil, fmt.Errorf("finding the working folder: %w", err)
	}
	return []string{folder}, nil
}

// scan returns the tests of a command's workspace, and the nodes that it names: none if it has no paths.
func scan(ctx context.Context, options discovery.Options) (*tree.Tree, []tree.ID, error) {
	options.Trusted, options.Notify = true, tell
	workspace := newWorkspace(options)
	if err := workspace.Scan(ctx); err != nil {
		return nil, nil, fmt.Errorf("looking for tests: %w", err)
	}
	named, err := workspace.Resolve()
	return workspace.Tree(), named, err
}

func addProjectFlag(cmd *cobra.Command, names *[]string) {
	cmd.Flags().StringArrayVar(names, "project", nil, "take only the project called `NAME`, here or in its Vitest config; may be repeated")
}

const browserUsage = "the browser's `NAME_OR_PATH`: chromium, chrome, edge, firefox or an executable"

func addBrowserFlag(cmd *cobra.Command, options *executor.Options) {
	cmd.Flags().StringVar(&options.Browser, "browser", "", browserUsage)
}

func addPageFlags(cmd *cobra.Command, options *executor.Options) {
	cmd.Flags().BoolVar(&options.Headed, "headed", false, "show the browser's window")
	addOfflineFlag(cmd, options)
}

func addOfflineFlag(cmd *cobra.Command, options *executor.Options) {
	cmd.Flags().BoolVar(&options.Offline, "offline", false, "refuse the page's requests to other machines")
}
