// Package rusttests reads wasm-bindgen-test's tests from Rust sources and from compiled test binaries.
package rusttests

import (
	"strings"

	"footlight/discovery/tree"
)

// Separator joins the names in a path such as cart::totals::adds, which leaves out the crate's own.
const Separator = "::"

// Lineage returns the nodes of a test's path: a suite for each module, and then the test.
// Sources, binaries and runs all make their nodes with it. Each Key is the node's own path.
func Lineage(unit tree.ID, path string) []tree.Node {
	names := strings.Split(path, Separator)
	nodes := make([]tree.Node, len(names))
	parent, end := unit, 0
	for i, name := range names {
		end += len(name)
		node := tree.Node{Parent: parent, Kind: tree.Test, Name: name, Key: path[:end]}
		// The compiler keeps the r# of a raw identifier in some places and drops it in others.
		key := strings.TrimPrefix(name, "r#")
		if i < len(names)-1 {
			// A module and a function may have one name.
			node.Kind, key = tree.Suite, key+Separator
		}
		node.ID = parent.Child(key, 0)
		nodes[i], parent, end = node, node.ID, end+len(Separator)
	}
	return nodes
}
