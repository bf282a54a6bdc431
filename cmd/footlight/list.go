package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"footlight/discovery"
	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/results"
	"footlight/results/report"
)

func listCommand() *cobra.Command {
	var asJSON bool
	var projects []string
	var options executor.Options
	cmd := &cobra.Command{
		Use:   "list [flags] [PATH[:LINE]...]",
		Short: "Print the tree of tests, without running them",
		RunE: func(cmd *cobra.Command, paths []string) error {
			folders, err := workingFolders()
			if err != nil {
				return err
			}
			engine := newExecutor(options)
			defer closeExecutor(engine)
			tests, named, err := scan(cmd.Context(), discovery.Options{
				Folders: folders, Purpose: discovery.ForList, Lister: engine, Named: paths, Projects: projects,
			})
			if err != nil {
				return err
			}
			nodes := branches(tests, named)
			if len(nodes) == 0 {
				tell("found no tests that run in a browser in " + folders[0])
			}
			out := bufio.NewWriter(cmd.OutOrStdout())
			if asJSON {
				stream := report.NewJSON(out, folders)
				for _, node := range nodes {
					stream.Report(results.Event{Kind: results.NodeEvent, ID: node.ID, Node: node})
				}
			} else {
				report.List(out, report.ScreenOf(os.Stdout), folders, nodes)
			}
			return errors.Join(out.Flush(), nodeErrors(nodes))
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print each node as a line of JSON")
	addProjectFlag(cmd, &projects)
	addBrowserFlag(cmd, &options)
	addOfflineFlag(cmd, &options)
	return cmd
}

// branches returns the named nodes with all above and below them, in the tree's order. None named is the whole tree.
func branches(tests *tree.Tree, named []tree.ID) []tree.Node {
	nodes := tests.Below(tree.Root)
	if len(named) == 0 {
		return nodes
	}
	kept := map[tree.ID]bool{}
	for _, id := range named {
		for _, node := range slices.Concat(tests.Lineage(id), tests.Below(id)) {
			kept[node.ID] = true
		}
	}
	return slices.DeleteFunc(nodes, func(node tree.Node) bool { return !kept[node.ID] })
}

func nodeErrors(nodes []tree.Node) error {
	var errs []error
	for _, node := range nodes {
		if node.Error != "" {
			errs = append(errs, fmt.Errorf("%s: %s", node.Name, node.Error))
		}
	}
	return errors.Join(errs...)
}
