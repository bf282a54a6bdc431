package report

import (
	"cmp"
	"encoding/xml"
	"io"
	"strconv"
	"strings"
	"time"

	"footlight/results"
)

// JUnit gathers a run for a report in the XML schema of Jenkins (junit-10.xsd), which most CI systems read.
// Each file or package is a suite and each test a case. An error outside tests is a case too, as readers look nowhere else.
type JUnit struct {
	folders []string
	began   time.Time
	record  record
}

// NewJUnit starts a report whose files are relative to the folders.
func NewJUnit(folders []string) *JUnit {
	return &JUnit{folders: folders, began: time.Now()}
}

// Report takes in one event.
func (j *JUnit) Report(event results.Event) {
	j.record.add(event)
}

// CouldNotRun records why the run fell short, so that its report is not read as a success.
func (j *JUnit) CouldNotRun(err error) {
	j.record.couldNotRun(err)
}

type junitTotals struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Time     seconds `xml:"time,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitTotals
	Skipped   int         `xml:"skipped,attr"`
	Timestamp string      `xml:"timestamp,attr"`
	Cases     []junitCase `xml:"testcase"`
	Output    string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	Time      seconds       `xml:"time,attr"`
	Skipped   *junitSkip    `xml:"skipped"`
	Failure   *junitProblem `xml:"failure"`
	Error     *junitProblem `xml:"error"`
	// Flaky is the tries before the one that passed, as Maven Surefire reports them.
	Flaky  []junitTry `xml:"flakyFailure"`
	Output string     `xml:"system-out,omitempty"`
}

type junitSkip struct {
	Message string `xml:"message,attr,omitempty"`
}

type junitTry struct {
	Message string          `xml:"message,attr"`
	Type    results.Outcome `xml:"type,attr"`
	Details string          `xml:"stackTrace"`
}

type junitProblem struct {
	Message string          `xml:"message,attr"`
	Type    results.Outcome `xml:"type,attr"`
	Details string          `xml:",chardata"`
}

type seconds time.Duration

func (s seconds) MarshalText() ([]byte, error) {
	return strconv.AppendFloat(nil, time.Duration(s).Seconds(), 'f', 3, 64), nil
}

func (t *junitTotals) count(c junitCase) {
	t.Tests++
	if c.Failure != nil {
		t.Failures++
	}
	if c.Error != nil {
		t.Errors++
	}
}

// Write writes the report of all events so far.
func (j *JUnit) Write(w io.Writer) error {
	report := junitReport{junitTotals: junitTotals{Time: seconds(j.record.elapsed(j.began))}}
	suites := map[*entry]*junitSuite{}
	for e := range j.record.all() {
		if outcome := e.result.Outcome; outcome == "" || !e.isTest() && !outcome.Bad() {
			continue
		}
		holder := e.holder()
		suite := suites[holder]
		if suite == nil {
			suite = &junitSuite{
				Name:      j.record.holderName(e),
				Timestamp: j.began.UTC().Format("2006-01-02T15:04:05"),
				Output:    Printable(holder.output.String()),
			}
			suites[holder] = suite
			report.Suites = append(report.Suites, suite)
		}
		c := j.testCase(e, suite.Name)
		suite.Cases = append(suite.Cases, c)
		suite.count(c)
		report.count(c)
		if c.Skipped != nil {
			suite.Skipped++
		}
		if e.parent == nil || !e.parent.isTest() { // A test's time includes its subtests'.
			suite.Time += c.Time
		}
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(report); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

func (j *JUnit) testCase(e *entry, suite string) junitCase {
	c := junitCase{
		Name: cmp.Or(escape(e.title()), suite), ClassName: suite,
		Time: seconds(e.result.Duration), Output: Printable(e.output.String()),
	}
	switch outcome := e.result.Outcome; {
	case outcome == results.Failed:
		c.Failure = j.problem(e.result, e.borrowedCause())
	case outcome.Bad():
		c.Error = j.problem(e.result, e.borrowedCause())
	case outcome != results.Passed:
		c.Skipped = &junitSkip{}
		if len(e.result.Failures) > 0 {
			c.Skipped = &junitSkip{Message: reason(j.folders, e.result.Failures[0])}
		}
	default:
		for _, earlier := range e.retried {
			c.Flaky = append(c.Flaky, junitTry(*j.problem(earlier, "")))
		}
	}
	if e.result.Screenshot != "" {
		// Jenkins and GitLab show the file that such a line names.
		c.Output = strings.TrimPrefix(c.Output+"\n[[ATTACHMENT|"+escape(e.result.Screenshot)+"]]", "\n")
	}
	return c
}

func (j *JUnit) problem(result results.Result, message string) *junitProblem {
	var details []string
	for _, failure := range result.Failures {
		message = cmp.Or(message, firstLine(failure.Message))
		text := plainFailure(j.folders, failure)
		if where := place(j.folders, failure.Location); where != "" {
			text = where + ": " + text
		}
		details = append(details, text)
	}
	return &junitProblem{cmp.Or(message, string(result.Outcome)), result.Outcome, strings.Join(details, "\n")}
}
