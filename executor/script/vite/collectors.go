package vite

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// A collector is a virtual module that a plug-in builds from the other modules that it has seen. Here it sees them
// in no order, and not at all if their answers are stored. So a collector is refused, rather than left incomplete.

// unoSheet matches UnoCSS's collector. It reads the clock, so a second answer would prove nothing.
var unoSheet = regexp.MustCompile(`/__uno(_[^/]*)?\.css($|\?)`)

func collectorFailure(id string) *failure {
	return &failure{Message: fmt.Sprintf("a plug-in builds %s from the other modules, and Footlight has each transformed by itself. "+
		"Import a file that is generated before the run, as by globalSetup", strings.TrimPrefix(id, "\x00"))}
}

// load asks for a module's code, and notes that of a virtual one.
func (c *client) load(q question, virtual bool) (*answer, error) {
	if virtual && unoSheet.MatchString(q.ID) {
		return &answer{Failure: collectorFailure(q.ID)}, nil
	}
	a, err := c.ask("load", q)
	if virtual && err == nil && a.Code != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.virtual[q] = *a.Code
	}
	return a, err
}

// findCollectors loads a build's virtual modules again, once the plug-ins have seen all that they will.
// A refusal is stored, since a later build may not start the process.
func (c *client) findCollectors() (problems []api.Message, err error) {
	if c.server == nil || c.unrepeatable.Load() {
		return nil, nil
	}
	for q, code := range c.virtual {
		again, err := c.askProcess("load", q)
		if err != nil {
			return nil, err
		}
		if again.Repeatable && again.Code != nil && *again.Code != code && c.isSettled(q, again) {
			again.Code, again.Failure = nil, collectorFailure(q.ID)
			c.store("load", q, again)
			problems = append(problems, again.Failure.messages()...)
		}
	}
	return problems, nil
}
