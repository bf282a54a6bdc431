package mocks

import (
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// node is a module's place in the import graph.
type node struct {
	// static are the modules that load with it, and later those that it may ask for.
	static, later []*module
	// replaces has the modules that it mocks without their originals, and wants those whose originals it asks for.
	replaces, wants []*module
	// awaits is whether it does so at its top level, once that is known.
	awaits *bool
	// rewritten is its code, if that was changed.
	rewritten string

	// gated is set if any file mocks it, and direct if an import has been let through without a gate.
	gated, direct bool
	// early is set if its gates must wait for the original, and omitted if that is left out of the build.
	early, omitted bool
	// loaded is set if the page may load it by itself.
	loaded bool
}

// node needs the lock while the build runs.
func (l *linker) node(id string) *node {
	if l.nodes[id] == nil {
		l.nodes[id] = &node{}
	}
	return l.nodes[id]
}

func include(list *[]*module, m *module) {
	if !slices.Contains(*list, m) {
		*list = append(*list, m)
	}
}

// follows reports whether a module's imports matter. Those of packages do only if a package is mocked.
func (l *linker) follows(importer string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	follows := l.inPackages || !isInstalled(importer)
	l.passedPackages = l.passedPackages || !follows
	return follows
}

// connect notes an import, and reports whether its module is gated.
func (l *linker) connect(from origin, m *module, isLater bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if isLater {
		include(&l.node(from.id).later, m)
	} else {
		include(&l.node(from.id).static, m)
	}
	to := l.node(m.id)
	to.direct = to.direct || !to.gated && !isLater
	return to.gated
}

// walk visits each module once, in the order of the imports, and goes on to those that visit returns.
func walk(first []*module, visit func(*module) []*module) {
	seen := map[*module]bool{}
	var each func([]*module)
	each = func(modules []*module) {
		for _, m := range modules {
			if !seen[m] {
				seen[m] = true
				each(visit(m))
			}
		}
	}
	each(first)
}

// gatesByModule has, for each module that the page may load, the first gates that its imports meet.
func (l *linker) gatesByModule() map[string][]string {
	gates := map[string][]string{}
	add := func(id string, imports []*module) {
		walk(imports, func(m *module) []*module {
			if l.node(m.id).gated {
				gates[id] = append(gates[id], m.id)
				return nil
			}
			return l.node(m.node).static
		})
	}
	for id, m := range l.modules {
		if l.node(id).loaded {
			add(id, l.node(m.node).static)
		}
	}
	for id, n := range l.nodes {
		if l.computes && gates[id] == nil {
			add(id, n.static)
		}
	}
	return gates
}

// markAwaiting finds the gated modules that await, or import one that does.
func (l *linker) markAwaiting() {
	for _, gated := range l.modules {
		n := l.node(gated.id)
		if !n.gated || n.early {
			continue
		}
		walk([]*module{gated}, func(m *module) []*module {
			if l.awaits(m) {
				n.early, l.stale = true, true
			}
			return l.node(m.node).static
		})
	}
}

func (l *linker) awaits(m *module) bool {
	n := l.node(m.node)
	if n.awaits == nil {
		n.awaits = new(false)
		if s := readScript(m.found.Path); m.isFile() && strings.Contains(s.source, "await") {
			result := api.Transform(s.source, api.TransformOptions{Loader: s.loader, Supported: map[string]bool{"top-level-await": false}})
			*n.awaits = slices.ContainsFunc(result.Errors, func(e api.Message) bool { return strings.HasPrefix(e.Text, "Top-level await") })
		}
	}
	return *n.awaits
}

// omitReplaced leaves out the originals that no page needs, and reports whether it found any. They may be what
// does not build, as code for Node does not.
func (l *linker) omitReplaced() (found bool) {
	needed, replaced := map[*module]bool{}, map[*module]bool{}
	for _, files := range l.Files {
		var first []*module
		for _, path := range files {
			first = append(first, &module{node: idOf("file", actual(path))})
		}
		spared := map[*module]bool{}
		walk(first, func(m *module) []*module {
			if spared[m] {
				replaced[m] = true
				return nil
			}
			needed[m] = true
			n := l.node(m.node)
			for _, mocked := range n.replaces {
				spared[mocked] = true
			}
			for _, wanted := range n.wants {
				spared[wanted], needed[wanted] = false, true
			}
			return slices.Concat(n.static, n.later, n.replaces)
		})
	}
	for m := range replaced {
		if n := l.node(m.id); !needed[m] && !n.omitted {
			n.omitted, found = true, true
		}
	}
	return found
}
