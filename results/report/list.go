package report

import (
	"fmt"
	"io"
	"strings"

	"footlight/discovery/tree"
)

// List writes nodes as an indented tree. They are in depth-first order.
func List(w io.Writer, screen Screen, folders []string, nodes []tree.Node) {
	depth := map[tree.ID]int{tree.Root: -1}
	for _, node := range nodes {
		depth[node.ID] = depth[node.Parent] + 1
		line := oneLine(node.Name)
		if node.Kind != tree.Test && node.Kind != tree.Suite {
			line = screen.bold(line)
		} else if node.Path != "" {
			line += "  " + screen.faint(place(folders, node.Location))
		}
		fmt.Fprintln(w, strings.Repeat("  ", depth[node.ID])+line)
	}
}
