package scripttest

import (
	"strings"
	"testing"
)

func TestReadStreamRefusesBrokenRules(t *testing.T) {
	const (
		test    = `{"event":"node","id":"a","kind":"test","name":"A"}`
		child   = `{"event":"node","id":"b","parent":"a","kind":"test","name":"B"}`
		passed  = `{"event":"result","id":"a","outcome":"passed"}`
		removed = `{"event":"removed","id":"a"}`
		endOne  = `{"event":"end","counts":{"passed":1}}`
		endNone = `{"event":"end","counts":{}}`
	)
	for want, lines := range map[string][]string{
		"before its parent":    {child, test},
		"before its node":      {passed, test, endOne},
		"already has a result": {test, passed, passed, endOne},
		"B has no result":      {test, child, passed, endOne},
		"add up to":            {test, passed, endNone},
		"no end event":         {test, passed},
		"after end":            {test, endOne, passed},
		"after its removal":    {test, removed, passed, endOne},
		"invalid character":    {test, "PASS"},
	} {
		if _, err := readStream(strings.Join(lines, "\n")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
