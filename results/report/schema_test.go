package report_test

import (
	"encoding/xml"
	"regexp"
	"slices"
	"strings"
	"testing"

	"footlight/results"
)

type xmlElement struct {
	XMLName    xml.Name
	Attributes []xml.Attr   `xml:",any,attr"`
	Children   []xmlElement `xml:",any"`
}

// checkSchema holds an element to what the schemas of both Jenkins and Surefire allow of those that we write.
// Only Jenkins has testsuites, and output in a suite.
func checkSchema(t *testing.T, e xmlElement) {
	rule, known := map[string]struct{ required, optional, children string }{
		"testsuites":   {"", "tests failures errors time", "(testsuite )*"},
		"testsuite":    {"name tests failures errors skipped", "time timestamp", "(testcase )*(system-out )?"},
		"testcase":     {"name time", "classname", "(failure |(flakyFailure )*|skipped |error )(system-out )?"},
		"failure":      {"type", "message", ""},
		"error":        {"type", "message", ""},
		"skipped":      {"", "message", ""},
		"flakyFailure": {"type", "message", "stackTrace "},
		"stackTrace":   {},
		"system-out":   {},
	}[e.XMLName.Local]
	missing, children := strings.Fields(rule.required), ""
	for _, attribute := range e.Attributes {
		name := attribute.Name.Local
		missing = slices.DeleteFunc(missing, func(required string) bool { return required == name })
		allowed := slices.Contains(strings.Fields(rule.required+" "+rule.optional), name)
		if !allowed || name == "time" && !regexp.MustCompile(`^\d+\.\d{1,3}$`).MatchString(attribute.Value) {
			t.Errorf("%s may not have %s=%q", e.XMLName.Local, name, attribute.Value)
		}
	}
	for _, child := range e.Children {
		children += child.XMLName.Local + " "
		checkSchema(t, child)
	}
	if !known || len(missing) > 0 || !regexp.MustCompile("^"+rule.children+"$").MatchString(children) {
		t.Errorf("%s lacks the attributes %q, or may not hold %q", e.XMLName.Local, missing, children)
	}
}

func TestJUnitKeepsToTheSchemas(t *testing.T) {
	r := mixedRun(t)
	r.output("cart", "loading\n")
	r.start("cart", "TestCutShort")
	r.result("TestCutShort", results.NotImplemented, results.Failure{Message: "no such tester"})
	r.start("cart", "TestFlaky")
	r.events = append(r.events,
		results.Event{Kind: results.ResultEvent, ID: "TestFlaky", Result: results.Result{Outcome: results.Errored, Retried: true}},
		results.Event{Kind: results.ResultEvent, ID: "TestFlaky", Result: results.Result{Outcome: results.Passed, Attempt: 1, Screenshot: "a.png"}},
	)
	var root xmlElement
	if err := xml.Unmarshal([]byte(r.junit(t)), &root); err != nil {
		t.Fatal(err)
	}
	checkSchema(t, root)
}
