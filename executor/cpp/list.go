package cpp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"footlight/discovery"
	"footlight/executor"
)

// List asks GoogleTest for its tests.
func (p *program) List(ctx context.Context, page *executor.Page, args []string) ([]discovery.Listed, error) {
	args, _ = takeFlag(args, "filter")
	if err := p.start(ctx, page, append(args, "--gtest_list_tests", "--gtest_filter=*", p.reportFlag()), func(string) {}); err != nil {
		return nil, err
	}
	var (
		reader reportReader
		listed *report
		output string
	)
	for {
		e, err := nextEvent(ctx, page)
		if err != nil {
			return nil, err
		}
		switch {
		case (e.kind == exited || e.kind == crashed) && listed != nil:
			return listed.tests(), nil // a run meets the same fault after its tests
		case e.kind == crashed:
			return nil, errors.New(strings.TrimSpace("the program crashed before it listed its tests: " + e.Text + "\n" + output))
		case e.kind == exited:
			const advice = "its main must pass argc and argv to InitGoogleTest, and call RUN_ALL_TESTS"
			return nil, errors.New(strings.TrimSpace(fmt.Sprintf("the program exited with status %d and listed no tests; %s\n%s", e.status, advice, output)))
		case e.kind == terminal:
			whole, rest, err := reader.take(e.Text)
			if err != nil {
				return nil, err
			} else if whole != nil {
				listed = whole
			}
			e.Text = rest
		}
		const kept = 2000
		output += e.Text
		output = strings.ToValidUTF8(output[max(0, len(output)-kept):], "")
	}
}

func (r *report) tests() []discovery.Listed {
	var tests []discovery.Listed
	for _, suite := range r.Testsuites {
		for _, test := range suite.Testsuite {
			tests = append(tests, discovery.Listed{
				Name: string(suite.Name + "." + test.Name), Type: string(test.Type), Value: string(test.Value), File: string(test.File), Line: test.Line,
			})
		}
	}
	return tests
}
