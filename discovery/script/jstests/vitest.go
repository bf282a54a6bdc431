package jstests

import "strings"

const vitestModule = "vitest"

// step is what one of Vitest's functions takes before the name of a test.
type step uint8

const (
	takesName     step = iota
	takesSettings      // skipIf, runIf and extend
	takesEach          // a table whose rows are spread if all of them are arrays
	takesFor           // a table whose rows are passed whole
)

// tabled is what each and for return.
type tabled struct {
	api
	rows list
}

// maxRepeated is how many tokens may be read again for the rows of suites, whose number multiplies as they nest.
const maxRepeated = 1 << 22

func vitestExport(name string) value {
	switch name {
	case "describe", "suite":
		return api{role: addsSuite, of: vitest}
	case "test", "it":
		return api{role: addsTest, of: vitest}
	case "beforeAll", "beforeEach", "afterAll", "afterEach", "aroundAll", "aroundEach":
		return api{role: addsHook, of: vitest}
	}
	return nil
}

// vitestMember follows the chains that no other framework has.
func (a api) vitestMember(name string) value {
	a.of, a.tdd = vitest, false
	switch name {
	case "todo", "fails", "concurrent", "sequential", "shuffle":
	case "skipIf", "runIf", "extend", "override", "scoped":
		a.next = takesSettings
	case "each":
		a.next = takesEach
	case "for":
		a.next = takesFor
	default:
		return vitestExport(name) // an extended test has the hooks and describe
	}
	return a
}

// declareImport takes a test or an it from the project's own files for the result of test.extend.
func (r *reader) declareImport(local string, v value) {
	isTest := func(name string) bool { return name == "test" || name == "it" }
	if own, ok := v.(borrowed); ok && (isTest(own.name) || isTest(local)) {
		v = api{role: addsTest, of: vitest, presumed: true}
	}
	r.scope.declare(local, v)
}

// given returns what a function gives for the argument that it takes before a name.
func (a api) given(argument value) value {
	if a.next == takesSettings {
		a.next = takesName
		return a
	}
	rows, _ := argument.(list)
	return tabled{a, rows}
}

// table reads a tagged template: the names of the columns on its first line, and then a substitution for each cell.
func (r *reader) table() (rows list) {
	var between strings.Builder
	var cells []value
	r.inside(func() {
		for !r.done() {
			if r.kind() == chunk {
				between.WriteString(unescape(r.next()))
			} else {
				cells = append(cells, r.parenthesized())
			}
		}
	})
	heading, _, _ := strings.Cut(strings.TrimSpace(between.String()), "\n")
	columns := strings.Split(strings.ReplaceAll(heading, " ", ""), "|")
	for ; len(cells) >= len(columns); cells = cells[len(columns):] {
		row := &object{keys: columns, values: map[string]value{}}
		for i, column := range columns {
			row.values[column] = cells[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// vitestName returns the name that Vitest makes of a first argument.
func vitestName(v value) (string, bool) {
	switch v := v.(type) {
	case *function:
		return v.name, v.name != ""
	case class:
		return v.name, true
	}
	return printed(v)
}

// addRows lists a test or a suite for each row whose name is known.
func (r *reader) addRows(t tabled, arguments []value, first int) {
	r.hasTests = true
	// A table in a variable may have grown since it was written.
	r.doubt()
	pattern, named := vitestName(argument(arguments, 0))
	if !named || len(pattern) > maxName {
		return
	}
	for i, row := range t.rows {
		if r.repeated += len(pattern); r.repeated > maxRepeated {
			return
		}
		e := entry{of: vitest, span: span{r.list[first].start, r.list[r.at-1].end}, row: titlesOf(pattern, row, i)}
		switch {
		case e.row == nil:
		case t.role == addsTest:
			r.add(e, r.current, true)
		default:
			r.addSuiteRow(e, suiteBody(arguments), t.passes(row))
		}
	}
}

// passes returns the arguments that a suite's function gets for a row.
func (t tabled) passes(row value) []value {
	items, spread := row.(list)
	if t.next == takesFor || !spread && row != nil {
		return []value{row}
	}
	for _, other := range t.rows {
		if _, isList := other.(list); !isList {
			return nil
		}
	}
	return items
}

// addSuiteRow reads a suite's function anew, since the names in it may depend on the row.
func (r *reader) addSuiteRow(e entry, body *function, arguments []value) {
	e.suite = true
	known := len(r.functions)
	if body != nil {
		again := *body
		body, r.repeated = &again, r.repeated+body.end-body.parameters
	}
	r.collect(r.add(e, r.enclosing, true), body, arguments)
	for _, inner := range r.functions[known:] {
		delete(r.literalAt, inner.parameters)
	}
	r.functions = r.functions[:known]
}
