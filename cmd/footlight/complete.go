package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"footlight/discovery"
	"footlight/discovery/tree"
	"footlight/results/report"
)

// addCompletions tells the shell what each flag's value is, going by the placeholder in its help.
func addCompletions(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		_ = cmd.RegisterFlagCompletionFunc(flag.Name, completionOf(flag)) // fails only for a flag that has its own
	})
	if cmd.ValidArgsFunction == nil && !strings.Contains(cmd.Use, "[flags]") {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	for _, sub := range cmd.Commands() {
		addCompletions(sub)
	}
}

func completionOf(flag *pflag.Flag) cobra.CompletionFunc {
	switch placeholder, _ := pflag.UnquoteUsage(flag); {
	case placeholder == "FILE":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	case placeholder == "DIR":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	case placeholder == "REF":
		return completeRef
	case flag.Name == "browser":
		return completeBrowser
	case flag.Name == "project":
		return completeProject
	}
	return cobra.NoFileCompletions
}

// completeBrowser leaves the shell to complete a path where no name fits.
func completeBrowser(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return startingWith(typed, []string{"chrome", "chromium", "edge", "firefox"}), cobra.ShellCompDirectiveDefault
}

func completeRef(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	refs, _ := git(cmd.Context(), "", "for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/remotes", "refs/tags")
	return startingWith(typed, strings.Fields(refs)), cobra.ShellCompDirectiveNoFileComp
}

// completeProject does not trust the folder, so that a Tab runs none of its code.
func completeProject(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	folders, err := workingFolders()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	workspace := newWorkspace(discovery.Options{Folders: folders, Purpose: discovery.ForList})
	if err := workspace.Scan(cmd.Context()); err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var names []string
	for _, project := range workspace.Tree().Children(tree.Root) {
		names = append(names, report.Printable(project.Name))
	}
	return startingWith(typed, names), cobra.ShellCompDirectiveNoFileComp
}

func startingWith(prefix string, words []string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, prefix) })
}
