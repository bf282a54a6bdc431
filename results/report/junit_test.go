package report_test

import (
	"encoding/xml"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"footlight/discovery/tree"
	"footlight/results/report"
)

func (r *run) junit(t *testing.T) string {
	return r.write(t, report.NewJUnit([]string{r.folder}))
}

func TestJUnit(t *testing.T) {
	want := `<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="9" failures="3" errors="3">
  <testsuite name="cart" tests="7" failures="3" errors="1" skipped="2">
    <testcase name="TestPasses" classname="cart">
      <system-out>chatter</system-out>
    </testcase>
    <testcase name="TestTotal" classname="cart">
      <failure message="a test inside it did not pass" type="failed"></failure>
    </testcase>
    <testcase name="TestTotal/with tax" classname="cart">
      <failure message="not equal" type="failed">a_test.go:2: not equal
- expected  + actual
  tea
- 107
+ 100
  at total (a.go:9)
  at a_test.go:2</failure>
      <system-out>rate is 7</system-out>
    </testcase>
    <testcase name="TestSilent" classname="cart">
      <failure message="failed" type="failed"></failure>
    </testcase>
    <testcase name="Testskipped" classname="cart">
      <skipped></skipped>
    </testcase>
    <testcase name="TestnotImplemented" classname="cart">
      <skipped></skipped>
    </testcase>
    <testcase name="Testaborted" classname="cart">
      <error message="the run was cancelled" type="aborted"></error>
    </testcase>
  </testsuite>
  <testsuite name="broken" tests="2" failures="0" errors="2" skipped="0">
    <testcase name="broken" classname="broken">
      <error message="undefined: x" type="errored">gone.go:3: undefined: x</error>
    </testcase>
    <testcase name="TestNeverRan" classname="broken">
      <error message="undefined: x" type="errored"></error>
    </testcase>
  </testsuite>
</testsuites>
`
	times := regexp.MustCompile(` time="\d+\.\d{3}"| timestamp="\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d"`)
	got := strings.ReplaceAll(times.ReplaceAllString(mixedRun(t).junit(t), ""), "&#xA;", "\n")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestJUnitTellsProjectsApart(t *testing.T) {
	r := mixedRun(t)
	r.node(tree.Project, "", "admin")
	if got := r.junit(t); !strings.Contains(got, `<testsuite name="shop › cart"`) {
		t.Errorf("no project in the suite's name:\n%s", got)
	}
}

func TestJUnitSurvivesAnyText(t *testing.T) {
	var parsed struct {
		Failure string `xml:"testsuite>testcase>failure"`
	}
	if err := xml.Unmarshal([]byte(controlRun(t).junit(t)), &parsed); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(parsed.Failure, `\x00`) || !strings.Contains(parsed.Failure, "]]><b>&z") {
		t.Errorf("the message did not stay text: %q", parsed.Failure)
	}
}
