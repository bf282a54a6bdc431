// Package tester lets tests call plug-ins: programs in any language that say what actions they have and perform
// them. docs/testers.md has the protocol.
package tester

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"footlight/discovery/spelling"

	"footlight/results"
)

// factory offers testers and makes instances of them: a registered program, or the one that is built in.
// What it prints during a call goes to the call's log.
type factory interface {
	describe(ctx context.Context) ([]Description, error)
	create(ctx context.Context, log Log, instance, tester string) error
	run(ctx context.Context, log Log, instance, action string, args Args) (Answer, error)
	release(instance string)
	// Ended returns why it can answer no more, or nil.
	Ended() error
}

// Log takes what a tester prints. Any goroutine may call it.
type Log func(text string)

func discard(string) {}

// Args are an action's arguments by name.
type Args map[string]json.RawMessage

// Description is what a tester says of itself.
type Description struct {
	Name, Doc string
	Actions   []Action
}

// Action is one thing that a tester can do.
type Action struct {
	Name, Doc string
	Params    []Param
}

// Param is one of an action's parameters. It is required unless it has a default.
type Param struct {
	Name, Doc string
	// Type is a JSON Schema type name.
	Type    string
	Default json.RawMessage
}

// Answer is how an action ended.
type Answer struct {
	Outcome results.Outcome   `json:"outcome"`
	Values  []json.RawMessage `json:"values,omitempty"`
	Message string            `json:"message,omitempty"`
}

func (d Description) name() string { return d.Name }
func (a Action) name() string      { return a.Name }
func (p Param) name() string       { return p.Name }

type named interface{ name() string }

// find returns the one with the name, or an error that names the nearest.
func find[T named](what, name string, among []T) (found T, err error) {
	if i := slices.IndexFunc(among, func(item T) bool { return item.name() == name }); i >= 0 {
		return among[i], nil
	}
	if len(among) == 0 {
		return found, fmt.Errorf("unknown %s %q: there are none", what, name)
	}
	var names []string
	for _, item := range among {
		names = append(names, item.name())
	}
	return found, fmt.Errorf("unknown %s %q: did you mean %q?", what, name, spelling.Nearest(name, names))
}

// checkEach checks that all have names of their own, and pass the check.
func checkEach[T named](what string, items []T, check func(T) error) error {
	seen := map[string]bool{}
	for _, item := range items {
		if item.name() == "" || seen[item.name()] {
			return fmt.Errorf("each %s needs a name of its own, and one has %q", what, item.name())
		}
		seen[item.name()] = true
		if err := check(item); err != nil {
			return fmt.Errorf("%s %q: %w", what, item.name(), err)
		}
	}
	return nil
}

func (d Description) check() error { return checkEach("action", d.Actions, Action.check) }

func (a Action) check() error {
	// An object with a `then` cannot be awaited.
	if a.Name == "try" || a.Name == "then" {
		return errors.New("that name is reserved")
	}
	return checkEach("parameter", a.Params, Param.check)
}

func (p Param) check() error {
	if types := []string{"string", "number", "integer", "boolean", "array", "object", "null"}; !slices.Contains(types, p.Type) {
		return fmt.Errorf("its type must be one of %s, not %q", strings.Join(types, ", "), p.Type)
	}
	return nil
}

func (a *Answer) check() error {
	outcomes := []results.Outcome{results.Passed, results.Failed, results.NotImplemented, results.Errored, results.Aborted}
	if !slices.Contains(outcomes, a.Outcome) {
		return fmt.Errorf("the outcome must be one of %v, not %q", outcomes, a.Outcome)
	}
	return nil
}
