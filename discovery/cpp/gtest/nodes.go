// Package gtest knows how GoogleTest names its tests, and how they are written in a source file.
package gtest

import (
	"cmp"
	"strings"

	"footlight/discovery"
	"footlight/discovery/tree"
)

// ID returns the id of a unit's test from its full name, such as "Cart.Adds" or "Sizes/Cart.Adds/0".
// That name is also the Key of its node.
func ID(unit tree.ID, fullName string) tree.ID { return unit.Child(fullName, 0) }

// Name is a full name, taken apart.
type Name struct {
	// Fixture and Method are as the test's macro has them.
	Fixture, Method string
	// Instance tells the instances of a parameterized or typed test apart. It is empty for any other.
	Instance string
}

// NameOf reads the forms Fixture.Method, [Prefix/]Fixture.Method/Index and, with a type, [Prefix/]Fixture/Index.Method.
func NameOf(test discovery.Listed) Name {
	suite, method, _ := strings.Cut(test.Name, ".")
	method, index, _ := strings.Cut(method, "/")
	if cut := strings.LastIndexByte(suite, '/'); test.Type != "" && cut >= 0 {
		suite, index = suite[:cut], suite[cut+1:]
	}
	prefix, fixture, prefixed := strings.Cut(suite, "/")
	if !prefixed {
		prefix, fixture = "", suite
	}
	name := Name{Fixture: fixture, Method: method, Instance: strings.Trim(prefix+"/"+index, "/")}
	if parameter := cmp.Or(test.Type, test.Value); name.Instance != "" && isReadable(parameter) {
		name.Instance += " (" + parameter + ")"
	}
	return name
}

// isReadable is false for what GoogleTest prints of a value that has no printer: its bytes, or an address.
func isReadable(parameter string) bool {
	const longest = 60
	return parameter != "" && len(parameter) <= longest && !strings.Contains(parameter, "-byte object <") && !strings.HasPrefix(parameter, "0x")
}

// Nodes returns a unit's fixtures, their methods, and below a parameterized or typed method its instances.
// Parents come first. A fixture is placed where its first test is, and spans no line.
func Nodes(unit tree.ID, tests []discovery.Listed, locate func(discovery.Listed) tree.Location) []tree.Node {
	var nodes []tree.Node
	made := map[tree.ID]int{}
	group := func(parent tree.ID, name string, location tree.Location) tree.ID {
		id := parent.Child(name, 0)
		i, known := made[id]
		if !known {
			made[id] = len(nodes)
			nodes = append(nodes, tree.Node{ID: id, Parent: parent, Kind: tree.Suite, Name: name, Key: name, Location: location})
		} else if nodes[i].Path != location.Path {
			// It is spread over files, and naming one of them must not select the tests of the others.
			nodes[i].Location = tree.Location{}
		}
		return id
	}
	for _, test := range tests {
		name, location := NameOf(test), locate(test)
		node := tree.Node{ID: ID(unit, test.Name), Kind: tree.Test, Name: name.Method, Key: test.Name, Location: location}
		node.Parent = group(unit, name.Fixture, tree.Location{Path: location.Path})
		if name.Instance != "" {
			node.Parent, node.Name = group(node.Parent, name.Method, location), name.Instance
		}
		nodes = append(nodes, node)
	}
	return nodes
}
