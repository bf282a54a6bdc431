package gotests

import (
	"maps"
	"slices"
	"strings"
)

// fixture is a testify suite while it runs, or a struct that is embedded in one.
type fixture struct {
	typ value
	// t is what its T method returns. Its Run method changes that for the length of a subtest.
	t **run
}

// memberSet is the fields and methods of a type, with those promoted from embedded types.
type memberSet struct {
	byName map[string]member
	// incomplete is set when the source of an embedded type is not at hand.
	incomplete bool
}

// member is a method or a field. The zero member stands for an ambiguous name.
type member struct {
	owner  value
	method *function
	field  field
}

// members applies Go's rule for selectors: the shallowest wins, and two at one depth hide each other.
func (in *interpreter) members(typ value) memberSet {
	if set, ok := in.memberSets[typ]; ok {
		return set
	}
	set := memberSet{byName: map[string]member{}}
	seen := map[value]bool{}
	// A level counts the ways by which each of its types is reached.
	for level := map[value]int{typ: 1}; len(level) > 0; {
		found, next := map[string]member{}, map[value]int{}
		for owner, ways := range level {
			seen[owner] = true
			own, complete := in.ownMembers(owner)
			set.incomplete = set.incomplete || !complete
			for name, m := range own {
				if m.field.embedded && !isSuite(m.field.typ) {
					next[in.eval(m.field.typ, nil)] += min(ways, 2)
				}
				if _, twice := found[name]; twice || ways > 1 {
					m = member{}
				}
				found[name] = m
			}
		}
		maps.Copy(found, set.byName)
		maps.DeleteFunc(next, func(typ value, _ int) bool { return seen[typ] })
		set.byName, level = found, next
	}
	in.memberSets[typ] = set
	return set
}

func (in *interpreter) ownMembers(typ value) (own map[string]member, complete bool) {
	own = map[string]member{}
	if named, ok := typ.(*namedType); ok && named.file != nil {
		for _, method := range in.byFile[named.file].methods[named.name] {
			own[method.name] = member{owner: typ, method: method}
		}
	}
	underlying := in.underlying(typ)
	if s, ok := underlying.(*structType); ok {
		for _, f := range s.fields {
			own[f.name] = member{owner: typ, field: f}
		}
	}
	return own, underlying != nil
}

func isSuite(typ expr) bool {
	g, ok := typ.(*global)
	return ok && g.is(suitePath, "Suite")
}

func (in *interpreter) fixtureMember(of fixture, name string) value {
	m, declared := in.members(of.typ).byName[name]
	switch {
	case !declared:
		return libraryMethod{of, name}
	case m.method != nil:
		return closure{function: m.method, self: fixture{m.owner, of.t}}
	case m.field.embedded:
		return fixture{in.eval(m.field.typ, nil), of.t}
	}
	return nil
}

// runSuite does what testify's suite.Run does: it runs each method whose name begins with Test, in the order of names.
func (in *interpreter) runSuite(t *run, suite value, c circumstances) {
	instance, _ := suite.(object)
	members := in.members(instance.typ)
	t.open = t.open || members.incomplete
	for _, name := range slices.Sorted(maps.Keys(members.byName)) {
		m := members.byName[name]
		if m.method == nil || !strings.HasPrefix(name, "Test") {
			continue
		}
		if sub := in.start(t, text(name), m.method.place, c); sub != nil {
			in.runBody(sub, in.fixtureMember(fixture{instance.typ, new(sub)}, name))
		}
	}
}
