package tester

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"strconv"

	"footlight/results"
)

// demo is the factory that is built in. Its instances have no state.
type demo struct{}

func (demo) describe(context.Context) ([]Description, error) {
	n := []Param{{Name: "n", Type: "integer", Doc: "A number above 0."}}
	return []Description{{Name: "Demo", Doc: "Built in, to try testers out.", Actions: []Action{
		{Name: "Pass", Doc: "Passes."},
		{Name: "Fail", Doc: "Fails."},
		{Name: "Random", Doc: "Fails one time in n.", Params: n},
		{Name: "RandomValue", Doc: "Gives one value from 0 to n-1.", Params: n},
	}}}, nil
}

func (demo) run(_ context.Context, _ Log, _, action string, args Args) (Answer, error) {
	switch action {
	case "Pass":
		return Answer{Outcome: results.Passed}, nil
	case "Fail":
		return Answer{Outcome: results.Failed}, nil
	}
	var n int64
	if json.Unmarshal(args["n"], &n) != nil || n <= 0 {
		return Answer{Outcome: results.Errored, Message: `the argument "n" must be above 0 and fit in 64 bits, not ` + string(args["n"])}, nil
	}
	value := rand.Int64N(n)
	if action == "RandomValue" {
		return Answer{Outcome: results.Passed, Values: []json.RawMessage{strconv.AppendInt(nil, value, 10)}}, nil
	}
	if value == 0 {
		return Answer{Outcome: results.Failed}, nil
	}
	return Answer{Outcome: results.Passed}, nil
}

func (demo) create(context.Context, Log, string, string) error { return nil }
func (demo) release(string)                                    {}
func (demo) Ended() error                                      { return nil }
