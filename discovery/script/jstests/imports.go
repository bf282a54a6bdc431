package jstests

import (
	"slices"
	"strings"

	"footlight/discovery/project"
)

// survey is what single tokens tell, wherever in a file they are.
type survey struct {
	imports     []string
	module      bool
	moduleCalls []int
	// jasmine is set by a word that only Jasmine has.
	jasmine bool
}

func surveyOf(t tokens) survey {
	var s survey
	seen := map[string]bool{}
	add := func(specifier string) {
		if !seen[specifier] {
			seen[specifier] = true
			s.imports = append(s.imports, strings.Clone(specifier))
		}
	}
	for i, tok := range t.list {
		if tok.kind != word && tok.kind != property {
			continue
		}
		c := cursor{t, i + 1}
		switch name := t.text(i); {
		case name == "module" && (c.is("(") || c.is(".") && t.text(i+2) != "exports"):
			s.moduleCalls = append(s.moduleCalls, i)
		case tok.kind == property:
		case name == "jasmine" && c.is("."), (name == "spyOn" || name == "expectAsync") && c.is("("):
			s.jasmine = true
		case (name == "require" || name == "import") && c.is("("):
			if t.list[i+2].kind == quoted && (t.text(i+3) == ")" || t.text(i+3) == ",") {
				add(unquote(t.text(i + 2)))
			}
		case name == "import" || name == "export":
			s.module = s.module || c.kind() == word || c.kind() == quoted || c.is("{") || c.is("*") || c.is(".")
			typesAlone := c.is("type") && t.text(i+2) != "from" && t.text(i+2) != ","
			if specifier, ok := c.skipToSpecifier(); ok && !typesAlone {
				add(specifier)
			}
		}
	}
	return s
}

// skipToSpecifier moves from after import or export to the name of the module, if the statement has one.
func (c *cursor) skipToSpecifier() (string, bool) {
	const longestClause = 7 // type name , * as name from
	for range longestClause + 1 {
		if c.kind() == quoted {
			before := c.text(c.at - 1)
			return unquote(c.peek()), before == "from" || before == "import"
		}
		if c.kind() != word && !c.is("{") && !c.is(",") && !c.is("*") || c.is("import") || c.is("export") {
			break
		}
		c.next()
	}
	return "", false
}

func (s survey) framework(used frameworks) project.FrameworkName {
	switch {
	case slices.Contains(s.imports, vitestModule):
		return project.Vitest
	case used == qunit:
		return project.QUnit
	case used == mocha:
		return project.Mocha
	case used == jasmine, used&jasmine != 0 && s.jasmine:
		return project.Jasmine
	}
	return ""
}
