package jstests

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"footlight/discovery/project"
)

// frameworks is a set of them.
type frameworks uint8

const (
	mocha frameworks = 1 << iota
	jasmine
	qunit
	vitest
)

func named(name project.FrameworkName) frameworks {
	switch name {
	case project.Mocha:
		return mocha
	case project.Jasmine:
		return jasmine
	case project.QUnit:
		return qunit
	case project.Vitest:
		return vitest
	}
	return mocha | jasmine | qunit
}

type role uint8

const (
	holdsGlobals role = iota // the window, or Mocha's exports
	holdsQUnit
	addsSuite
	addsTest
	addsHook
	loadsModules // AMD's define and require, and CommonJS's require
	holdsFootlight
	addsContract
	holdsVitest
)

// api is a function or object that the page provides.
type api struct {
	role role
	// of has the frameworks that provide it.
	of frameworks
	// tdd marks Mocha's suite and test.
	tdd bool
	// conditional and each mark QUnit's variants that take a condition and a data set after the name.
	conditional, each bool
	next              step
	// presumed marks an import that only its name makes a test function.
	presumed bool
}

// moduleName is that of the module which provides contracts.
const moduleName = "footlight"

var qunitLibrary = api{role: holdsQUnit, of: qunit}

func global(name string) value {
	switch name {
	case "describe":
		return api{role: addsSuite, of: mocha | jasmine | vitest}
	case "it":
		return api{role: addsTest, of: mocha | jasmine | vitest}
	case "suite":
		return api{role: addsSuite, of: mocha | vitest, tdd: true}
	case "test":
		return api{role: addsTest, of: mocha | vitest, tdd: true}
	case "xdescribe":
		return api{role: addsSuite, of: mocha | jasmine}
	case "xit":
		return api{role: addsTest, of: mocha | jasmine}
	case "fdescribe":
		return api{role: addsSuite, of: jasmine}
	case "fit":
		return api{role: addsTest, of: jasmine}
	case "context", "xcontext":
		return api{role: addsSuite, of: mocha}
	case "specify", "xspecify":
		return api{role: addsTest, of: mocha}
	case "beforeEach", "afterEach":
		return api{role: addsHook, of: mocha | jasmine | vitest}
	case "before", "after":
		return api{role: addsHook, of: mocha}
	case "beforeAll", "afterAll":
		return api{role: addsHook, of: jasmine | vitest}
	case "window", "self", "globalThis", "global", "Mocha":
		return api{role: holdsGlobals}
	case "define", "require", "requirejs":
		return api{role: loadsModules}
	case "true", "false", "null", "undefined":
		return scalar(name)
	case "QUnit":
		return qunitLibrary
	}
	return nil
}

func (a api) member(name string) value {
	switch {
	case a.role <= holdsQUnit && name == "default":
		return a
	case a.role == holdsFootlight && name == "contract":
		return api{role: addsContract, of: mocha | jasmine | qunit | vitest}
	case a.role == holdsGlobals:
		return global(name)
	case a.role == holdsVitest:
		return vitestExport(name)
	case a.role == holdsQUnit:
		switch name {
		case "QUnit":
			return a
		case "module":
			return api{role: addsSuite, of: qunit}
		case "test", "only", "skip", "todo":
			return api{role: addsTest, of: qunit}
		}
	case a.registers() && (name == "only" || name == "skip"):
		a.of &^= jasmine
		return a
	case a.of == qunit && (name == "todo" || name == "if" || name == "each"):
		a.conditional = a.conditional || name == "if"
		a.each = a.each || name == "each"
		return a
	case a.registers() && a.of&vitest != 0:
		return a.vitestMember(name)
	}
	return nil
}

func (a api) registers() bool { return a.role == addsSuite || a.role == addsTest }

// imported returns what an import of the specifier gives.
func imported(specifier string) value {
	switch name, _, _ := strings.Cut(specifier, "/"); name {
	case "mocha":
		return api{role: holdsGlobals}
	case "qunit", "qunitjs":
		return qunitLibrary
	case moduleName:
		return api{role: holdsFootlight}
	case vitestModule:
		return api{role: holdsVitest}
	case ".", "..", "", "@", "~":
		return borrowed{}
	}
	if strings.HasPrefix(specifier, "#") {
		return borrowed{}
	}
	return nil
}

// libraryVariable matches the names that people, esbuild, Babel, tsc and webpack give to an imported framework.
var libraryVariable = regexp.MustCompile(`^(?:import_|_)?(?i:(mocha|qunit))(?:_?\d*|__WEBPACK_IMPORTED_MODULE_\w+)$`)

// libraryNamed tells a framework by its variable, where a module loader hides how that got its value.
func libraryNamed(variable string) value {
	if !strings.Contains(variable, "ocha") && !strings.Contains(variable, "nit") {
		return nil
	}
	if match := libraryVariable.FindStringSubmatch(variable); match != nil {
		return imported(strings.ToLower(match[1]))
	}
	return nil
}

// mentionsTests reports whether the source has any word without which it cannot register a test.
func mentionsTests(src string) bool {
	for name := range strings.FieldsFuncSeq(src, func(r rune) bool { return !inWord(r) }) {
		if a, ok := global(name).(api); ok && (a.registers() || a == qunitLibrary) || libraryNamed(name) != nil || name == moduleName {
			return true
		}
	}
	return false
}

// caseLabels returns what QUnit.test.each puts in brackets after the name, for each case that is known.
func caseLabels(data value) []string {
	if cases, ok := data.(*object); ok {
		return cases.keys
	}
	cases, _ := data.(list)
	var labels []string
	for i, v := range cases {
		if v != nil {
			labels = append(labels, caseLabel(i, v))
		}
	}
	return labels
}

var (
	unprintable = regexp.MustCompile(`[\x00-\x1F\x7F\xA0]`)
	likeAnIndex = regexp.MustCompile(`\d: `)
)

// caseLabel follows QUnit 2.23 and later. Earlier versions give the index alone.
func caseLabel(index int, v value) string {
	const longestAlone, longestAfterIndex = 40, 30
	label, primitive := printed(v)
	if !primitive || unprintable.MatchString(label) {
		return strconv.Itoa(index)
	}
	units := utf16.Encode([]rune(label))
	if _, isText := v.(text); isText && len(units) <= longestAlone && !likeAnIndex.MatchString(label) {
		return label
	}
	if len(units) > longestAfterIndex {
		label = string(utf16.Decode(units[:longestAfterIndex-1])) + "…"
	}
	return strconv.Itoa(index) + ": " + label
}
