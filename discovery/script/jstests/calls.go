package jstests

import (
	"path"
	"slices"
	"strings"

	"footlight/discovery/tree"
)

// The parents that are no entry.
const (
	inFile    = -1
	inUnknown = -2
)

// entry is a suite or a test.
type entry struct {
	name string
	// row takes the place of the name for a row of a Vitest table.
	row    titles
	parent int32
	span   span
	of     frameworks
	suite  bool
	// open is set if code that was not followed runs while the suite collects its children.
	open bool
}

func (e entry) kind() tree.Kind {
	if e.suite {
		return tree.Suite
	}
	return tree.Test
}

// registry keeps the state that the frameworks keep while a file loads.
type registry struct {
	entries []entry
	// enclosing is the suite whose callback is running. current gets the next test:
	// the two differ after a QUnit module without a callback.
	enclosing, current int32
	// unsure counts the loops and unfollowed functions around the cursor, in which nothing can be placed.
	unsure   int
	hasTests bool
	// used has the frameworks that provide every function called so far.
	used frameworks
	tdd  bool
	// moduleCalls are the indexes of the tokens that may be calls of QUnit's module.
	moduleCalls []int
	// repeated counts what has been read again for the rows of tables.
	repeated int
}

// doubt notes that something may be registered here that is not known.
func (g *registry) doubt() {
	for _, suite := range []int32{g.enclosing, g.current} {
		if suite >= 0 {
			g.entries[suite].open = true
		}
	}
}

// call reads the arguments at the cursor. The callee began at the token first.
func (r *reader) call(callee value, first int) value {
	literal := r.text(first) == "(" || r.text(first) == "function"
	group := r.cursor
	arguments, _ := r.values()
	if method, ok := callee.(invoker); ok {
		callee, arguments = method.function, arguments[min(1, len(arguments)):]
	}
	switch callee := callee.(type) {
	case tabled:
		r.addRows(callee, arguments, first)
		return nil
	case api:
		if callee.next != takesName {
			return callee.given(argument(arguments, 0))
		}
		if callee.role == addsContract {
			r.addContract(callee, argument(arguments, 0), group, first)
			return nil
		}
		return r.callAPI(callee, arguments, first)
	case *function:
		if literal && callee.parameters >= first {
			r.runWrapper(callee, arguments)
			return nil
		}
		if i, _ := slices.BinarySearch(r.moduleCalls, callee.body); i < len(r.moduleCalls) && r.moduleCalls[i] < callee.end {
			r.doubt()
			r.current = inUnknown
		}
	case borrowed:
		if a, ok := global(callee.name).(api); ok && a.registers() && len(arguments) > 1 {
			r.hasTests = true
		}
	}
	r.doubt()
	return nil
}

// runWrapper runs a function that is called where it is written. If it is a UMD header, its factory runs too.
func (r *reader) runWrapper(wrapper *function, arguments []value) {
	r.run(wrapper, arguments)
	if len(arguments) == 0 || r.enclosing != inFile {
		return
	}
	if factory, ok := arguments[len(arguments)-1].(*function); ok && !factory.read && r.mentionsExports(wrapper) {
		r.run(factory, nil)
	}
}

func (r *reader) mentionsExports(f *function) bool {
	for i := f.parameters; i < f.end; i++ {
		if name := r.text(i); name == "exports" || name == "amd" {
			return true
		}
	}
	return false
}

// bundled runs a property that is a module in a bundle's table, where its key is its path or number.
func (r *reader) bundled(key, v value) {
	if withImports, ok := v.(list); ok { // browserify
		v = argument(withImports, 0)
	}
	f, ok := v.(*function)
	if !ok || f.read || r.enclosing != inFile {
		return
	}
	_, numbered := key.(scalar)
	if name, _ := printed(key); numbered || path.Ext(name) != "" {
		r.run(f, nil)
	}
}

func (r *reader) callAPI(callee api, arguments []value, first int) value {
	switch callee.role {
	case holdsGlobals, holdsQUnit, holdsFootlight, holdsVitest: // webpack calls a getter for a default export
		return callee
	case loadsModules:
		return r.load(arguments)
	}
	if len(arguments) == 0 {
		r.doubt()
		return nil
	}
	if !callee.presumed {
		r.used &= callee.of
	}
	if callee.role == addsHook {
		return nil
	}
	r.hasTests, r.tdd = true, r.tdd || callee.tdd
	name, named := vitestName(arguments[0])
	of := callee.of
	if _, isText := arguments[0].(text); !isText {
		of &= vitest
	}
	named = named && of != 0 && len(name) <= maxName
	e := entry{name: name, of: of, span: span{r.list[first].start, r.list[r.at-1].end}}
	if callee.conditional {
		arguments = arguments[1:]
	}
	switch {
	case callee.role == addsSuite:
		r.addSuite(callee, e, named, arguments)
	case callee.each && named:
		for _, label := range caseLabels(argument(arguments, 1)) {
			e.name = name + " [" + label + "]"
			r.add(e, r.current, named)
		}
		r.doubt()
	default:
		r.add(e, r.current, named)
	}
	return nil
}

// load follows require("name"), and the factory of define or require with its list of imports.
func (r *reader) load(arguments []value) value {
	r.doubt()
	var imports []value
	for _, v := range arguments {
		switch v := v.(type) {
		case text:
			if len(arguments) == 1 {
				return imported(string(v))
			}
		case list:
			for _, specifier := range v {
				name, _ := specifier.(text)
				imports = append(imports, imported(string(name)))
			}
		case *function:
			r.run(v, imports)
			return nil
		}
	}
	return nil
}

// add returns the index of the new entry, or inUnknown if it has to be left to the run.
func (g *registry) add(e entry, parent int32, named bool) int32 {
	if !named || parent == inUnknown || g.unsure > 0 || len(g.entries) == maxEntries {
		g.doubt()
		return inUnknown
	}
	e.name, e.parent = strings.Clone(e.name), parent // a substring would keep the whole source alive
	g.entries = append(g.entries, e)
	return int32(len(g.entries) - 1)
}

func (r *reader) addSuite(callee api, e entry, named bool, arguments []value) {
	e.suite = true
	suite := r.add(e, r.enclosing, named)
	body := suiteBody(arguments)
	if body == nil && callee.of == qunit && len(arguments) <= 2 {
		// An unknown second argument is more often hooks than a callback.
		r.current = suite
		return
	}
	if callee.tdd && len(arguments) == 1 { // Mocha's qunit interface, whose suites are flat
		r.current = inUnknown
		return
	}
	r.collect(suite, body, nil)
}

// suiteBody finds the function after a suite's name, or after its options.
func suiteBody(arguments []value) *function {
	body, ok := argument(arguments, 1).(*function)
	if !ok {
		body, _ = argument(arguments, 2).(*function)
	}
	return body
}

// collect reads what a suite's function registers.
func (r *reader) collect(suite int32, body *function, arguments []value) {
	enclosing, current := r.enclosing, r.current
	r.enclosing, r.current = suite, suite
	if body != nil {
		r.run(body, arguments)
	} else {
		r.doubt()
	}
	if r.enclosing, r.current = enclosing, enclosing; enclosing == inFile {
		r.current = current
	}
}
