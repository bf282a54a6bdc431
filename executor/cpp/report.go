package cpp

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// report is GoogleTest's JSON, for a listing or for a run. It is written to the script's terminal, apart from all that tests print.
type report struct {
	Testsuites []struct {
		Name      escaped
		Testsuite []reportedTest
	}
}

type reportedTest struct {
	Name, File escaped
	Type       escaped `json:"type_param"`
	Value      escaped `json:"value_param"`
	Line       int
	// Status is NOTRUN for a disabled test, and Result is SKIPPED after GTEST_SKIP.
	Status, Result  string
	Timestamp, Time string
	Failures        []struct{ Failure escaped }
}

// ran is false for a test that a global environment skipped. Only its start, at the epoch, tells it from one that passed.
func (t reportedTest) ran() bool {
	return t.Status == "RUN" && !strings.HasPrefix(t.Timestamp, "1970-") && !strings.HasPrefix(t.Timestamp, "1969-")
}

// escaped is a string in which GoogleTest may have written each byte of UTF-8 as a character of its own.
type escaped string

func (e *escaped) UnmarshalText(text []byte) error {
	var bytes []byte
	for _, r := range string(text) {
		if r > unicode.MaxLatin1 {
			bytes = text
			break
		}
		bytes = append(bytes, byte(r))
	}
	if !utf8.Valid(bytes) {
		bytes = text
	}
	*e = escaped(bytes)
	return nil
}

func (p *program) reportFlag() string { return "--gtest_output=json:" + p.terminal }

// reportReader picks reports out of the terminal's lines.
type reportReader struct {
	text strings.Builder
}

// take returns a report with its last line. Lines that turn out to be the program's own come back as rest.
func (r *reportReader) take(line string) (whole *report, rest string, err error) {
	const opening, firstKey, closing = "{\n", `  "tests": `, "}\n"
	switch held := r.text.String(); {
	case held == "" && line != opening:
		return nil, line, nil
	case held == opening && line == opening:
		return nil, held, nil
	case held == opening && !strings.HasPrefix(line, firstKey):
		r.text.Reset()
		return nil, held + line, nil
	}
	if r.text.WriteString(line); line != closing {
		return nil, "", nil
	}
	defer r.text.Reset()
	if err := json.Unmarshal([]byte(r.text.String()), &whole); err != nil {
		return nil, "", fmt.Errorf("reading GoogleTest's report: %w", err)
	}
	return whole, "", nil
}
