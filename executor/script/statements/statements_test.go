package statements

import (
	"slices"
	"testing"
)

func TestFind(t *testing.T) {
	for code, want := range map[string][]int{
		"'use strict';\nlet a;\nfunction f() {}\nclass C { x; }\n{}":        nil,
		"import a from 'a';\nexport * as b from 'b';\nexport const c =\n1;": {4},
		"await a;\nfor await (const b of c)\nimport.meta.d;":                {1, 2, 3},
		"class C {\nstatic #a = 1n;\nstatic { b ??= #a in c?.d; }\n}":       {2, 3},
		"import('a')\n.then(() =>\nimport('b'));":                           {1, 3},
		"#!/bin/node\nreturn;":                            {2},
		"const a = 1;\nexport { a as 'b c' };":            {1},
		"with (a)\nb = /[\\p{L}--c]/v;\nreturn;":          {1, 2, 3},
		"for (var a = 0;;)\ntry {\n} catch { debugger; }": {1, 2, 3},
	} {
		found, err := Find(code)
		var lines []int
		for _, statement := range found {
			lines = append(lines, NewLines(code).Position(statement.Start).Line)
		}
		if lines = slices.Compact(lines); err != nil || !slices.Equal(lines, want) {
			t.Errorf("%q: got lines %v, %v; want %v", code, lines, err, want)
		}
	}
}
