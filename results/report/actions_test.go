package report_test

import (
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"footlight/results"
	"footlight/results/report"
)

func TestAnnotations(t *testing.T) {
	r := mixedRun(t)
	r.start("cart", "a::b,file=c")
	r.result("a::b,file=c", results.Failed,
		results.Failure{Message: "100%0A\r\n::warning::x", Location: r.at("x,y.go", 4)},
		results.Failure{Message: "outside", Location: r.at("../../lib.go", 1)})
	want := `::error title=cart › TestTotal/with tax,file=SUB/a_test.go,line=2::not equal%0A- expected  + actual%0A  tea%0A- 107%0A+ 100%0A  at total (a.go:9)%0A  at a_test.go:2
::error title=cart › TestSilent::failed with no message
::error title=broken,file=SUB/gone.go,line=3::undefined: x
::error title=cart › a%3A%3Ab%2Cfile=c,file=SUB/x%2Cy.go,line=4::100%250A%0A::warning::x
::error title=cart › a%3A%3Ab%2Cfile=c::outside
`
	got := r.write(t, report.NewAnnotations([]string{r.folder}, filepath.Dir(r.folder)))
	if diff := cmp.Diff(strings.ReplaceAll(want, "SUB", filepath.Base(r.folder)), got); diff != "" {
		t.Error(diff)
	}
}

func TestUsersTextIsNoWorkflowCommand(t *testing.T) {
	const text = "::error::a\n \u00a0\t::add-mask::b\nstd::c ###[group]d\n"
	var plain, stream strings.Builder
	if _, err := io.WriteString(report.Inert(&plain), text); err != nil {
		t.Fatal(err)
	}
	if want := "\\x3a:error::a\n \u00a0\t\\x3a:add-mask::b\nstd::c ###\\x5bgroup]d\n"; plain.String() != want {
		t.Errorf("got %q, want %q", plain.String(), want)
	}
	report.NewJSON(&stream, nil).Report(results.Event{Kind: results.OutputEvent, Text: text})
	var read struct{ Text string }
	if err := json.Unmarshal([]byte(stream.String()), &read); err != nil || read.Text != text || strings.Contains(stream.String(), "##[") {
		t.Errorf("the stream is %s (%v)", &stream, err)
	}
}

func TestEachReportNamesTheBrowser(t *testing.T) {
	r := newRun(t)
	r.start("cart", "TestTotal")
	r.events = append(r.events,
		results.Event{Kind: results.ResultEvent, ID: "TestTotal", Browser: "firefox", Result: results.Result{Outcome: results.Failed}},
		results.Event{Kind: results.ResultEvent, ID: "TestTotal", Browser: "chromium", Result: results.Result{Outcome: results.Passed}},
	)
	folders := []string{r.folder}
	for want, g := range map[string]gatherer{
		`<testsuite name="[chromium] cart" tests="1" failures="0"`:                 report.NewJUnit(folders),
		`<testsuite name="[firefox] cart" tests="1" failures="1"`:                  report.NewJUnit(folders),
		"::error title=[firefox] cart › TestTotal::":                               report.NewAnnotations(folders, ""),
		`{"outcome":"passed","browser":"chromium"},{"outcome":"failed","browser":`: report.NewHTML(folders),
	} {
		if got := r.write(t, g); !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}
