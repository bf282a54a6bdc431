package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"footlight/results"
	"footlight/results/userfile"
)

// maxAnnotations keeps a run in which everything fails from saying it all twice.
const maxAnnotations = 50

// The runner of GitHub Actions obeys a line that starts with :: after any white space, or has ##[ anywhere.
const oldCommandMark = "##["

var commandStart = regexp.MustCompile(`(?m)^([\t\v\f\r\x{85}\p{Z}]*)::`)

// Inert returns a writer of whole lines, which spells out a character of whatever would be a workflow command.
func Inert(w io.Writer) io.Writer { return inertText{w} }

type inertText struct{ io.Writer }

func (w inertText) Write(p []byte) (int, error) {
	text := bytes.ReplaceAll(commandStart.ReplaceAll(p, []byte(`${1}\x3a:`)), []byte(oldCommandMark), []byte(`##\x5b`))
	_, err := w.Writer.Write(text)
	return len(p), err
}

// inertJSON does the same for lines of JSON, and keeps their meaning: the mark can only be in a string.
type inertJSON struct{ io.Writer }

func (w inertJSON) Write(p []byte) (int, error) {
	_, err := w.Writer.Write(bytes.ReplaceAll(p, []byte(oldCommandMark), []byte(`##\u005b`)))
	return len(p), err
}

// Annotations gathers a run for the workflow commands with which GitHub Actions shows failures beside their lines.
type Annotations struct {
	folders  []string
	checkout string
	record   record
}

// NewAnnotations starts a report whose files are relative to the repository's checkout.
func NewAnnotations(folders []string, checkout string) *Annotations {
	return &Annotations{folders: folders, checkout: cmp.Or(checkout, folders[0])}
}

// Report takes in one event.
func (a *Annotations) Report(event results.Event) {
	a.record.add(event)
}

// CouldNotRun records why the run fell short.
func (a *Annotations) CouldNotRun(err error) {
	a.record.couldNotRun(err)
}

// Write writes an error for each failure, and then a warning for each flaky test.
func (a *Annotations) Write(w io.Writer) error {
	var errs, warnings []string
	for e := range a.record.all() {
		switch {
		case e.result.Outcome.Bad() && e.borrowedCause() == "":
			for _, failure := range e.failures() {
				if len(errs) < maxAnnotations {
					errs = append(errs, a.command("error", e, failure))
				}
			}
		case e.result.Flaky() && len(e.retried) > 0 && len(e.retried[0].Failures) > 0 && len(warnings) < maxAnnotations:
			failure := e.retried[0].Failures[0]
			failure.Message = fmt.Sprintf("passed on try %d, after: %s", e.result.Attempt+1, failure.Message)
			warnings = append(warnings, a.command("warning", e, failure))
		}
	}
	_, err := io.WriteString(w, strings.Join(append(errs, warnings...), ""))
	return err
}

func (a *Annotations) command(level string, e *entry, failure results.Failure) string {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	marks := strings.NewReplacer(":", "%3A", ",", "%2C")
	property := func(text string) string { return marks.Replace(data.Replace(text)) }

	properties := "title=" + property(strings.TrimSuffix(a.record.holderName(e)+" › "+oneLine(e.title()), " › "))
	file, line := a.inCheckout(failure.Path), failure.Line
	if file == "" { // A failure in a library is shown at its test.
		file, line = a.inCheckout(e.node.Path), e.node.Line
	}
	if file != "" {
		properties += ",file=" + property(file)
		if line > 0 {
			properties += ",line=" + strconv.Itoa(line)
		}
	}
	message := strings.Join(printableLines(splitLines(plainFailure(a.folders, failure))), "\n")
	return "::" + level + " " + properties + "::" + data.Replace(message) + "\n"
}

// inCheckout spells a path from the repository's root, and is empty for one that is elsewhere.
func (a *Annotations) inCheckout(path string) string {
	file, err := filepath.Rel(userfile.Resolve(a.checkout), userfile.Resolve(path))
	if path == "" || err != nil || !filepath.IsLocal(file) {
		return ""
	}
	return filepath.ToSlash(file)
}
