// Package report turns the events of a run into what people and CI systems read: terminal text, JSON, JUnit XML,
// HTML and the annotations of GitHub Actions.
//
// Reporters do not return write errors event by event: a caller that cares watches the writer that it gave them.
package report

import (
	"encoding/json"
	"io"

	"footlight/results"
)

// JSON writes each event as one line, as soon as it happens.
type JSON struct {
	encoder *json.Encoder
	wire    results.Wire
}

// NewJSON returns a reporter whose files are relative to the folders.
func NewJSON(w io.Writer, folders []string) *JSON {
	encoder := json.NewEncoder(inertJSON{w})
	encoder.SetEscapeHTML(false)
	return &JSON{encoder, results.Wire{Folders: folders}}
}

// Report writes one event.
func (j *JSON) Report(event results.Event) {
	_ = j.encoder.Encode(j.wire.Event(event))
}
