package report

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery/tree"
	"footlight/results"
)

// HTMLStart is how each HTML report begins, and no other page.
const HTMLStart = "<!doctype html>\n<!-- A Footlight report. -->\n"

// maxPageDiffLines is more than the terminal shows, since a page can scroll a diff by itself.
const maxPageDiffLines = 2000

var (
	//go:embed page/report.html
	pageMarkup string
	//go:embed page/report.css
	pageStyle string
	//go:embed page/report.ts
	pageScript string
)

// HTML gathers a run for one page that needs no other file. Users' text reaches it only as JSON, which its script
// shows as text, and its policy lets it load nothing and run nothing else.
type HTML struct {
	folders []string
	began   time.Time
	record  record
	notices []string
}

// NewHTML starts a report whose files are relative to the folders.
func NewHTML(folders []string) *HTML {
	return &HTML{folders: folders, began: time.Now()}
}

// Report takes in one event.
func (h *HTML) Report(event results.Event) {
	h.record.add(event)
	if event.Kind == results.NoticeEvent {
		h.notices = append(h.notices, Printable(event.Text))
	}
}

// CouldNotRun records why the run fell short, so that its report is not read as a success.
func (h *HTML) CouldNotRun(err error) {
	h.record.couldNotRun(err)
}

// These types are declared again in page/report.ts.
type (
	pageRun struct {
		Took    string     `json:"took"`
		Notices []string   `json:"notices,omitempty"`
		Nodes   []pageNode `json:"nodes,omitempty"`
	}
	pageNode struct {
		Kind     tree.Kind    `json:"kind"`
		Name     string       `json:"name"`
		Place    string       `json:"place,omitempty"`
		Results  []pageResult `json:"results,omitempty"`
		Children []pageNode   `json:"children,omitempty"`
	}
	pageResult struct {
		Outcome  string        `json:"outcome,omitempty"`
		Browser  string        `json:"browser,omitempty"`
		Took     string        `json:"took,omitempty"`
		Failures []pageFailure `json:"failures,omitempty"`
		Output   string        `json:"output,omitempty"`
		Picture  []byte        `json:"picture,omitempty"`
		Earlier  []pageResult  `json:"earlier,omitempty"`
	}
	pageFailure struct {
		Message string   `json:"message"`
		Source  []string `json:"source,omitempty"`
		Diff    []string `json:"diff,omitempty"`
		Stack   []string `json:"stack,omitempty"`
	}
)

// Write writes the report of all events so far.
func (h *HTML) Write(w io.Writer) error {
	builder := pageBuilder{failureWriter{folders: h.folders, sources: sources{}}, map[*entry][]*entry{}}
	for _, e := range h.record.announced {
		builder.children[e.parent] = append(builder.children[e.parent], e)
	}
	// The encoder escapes < and &, so that no text can end the element that holds the data.
	data, err := json.Marshal(pageRun{Took: duration(h.record.elapsed(h.began)), Notices: h.notices, Nodes: builder.below(nil)})
	if err != nil {
		return err
	}
	compiled := api.Transform(pageScript, api.TransformOptions{Loader: api.LoaderTS, Format: api.FormatIIFE})
	if len(compiled.Errors) > 0 {
		return fmt.Errorf("compiling the page's script: %s", compiled.Errors[0].Text)
	}
	// A browser hashes the text as it parsed it, without the CRs of a checkout on Windows.
	script, style := string(compiled.Code), strings.ReplaceAll(pageStyle, "\r", "")
	policy := fmt.Sprintf("default-src 'none'; script-src %s; style-src %s; img-src data:; base-uri 'none'; form-action 'none'", hashSource(script), hashSource(style))
	page := strings.NewReplacer("{policy}", policy, "{style}", style, "{script}", script, "{data}", string(data))
	_, err = io.WriteString(w, HTMLStart+page.Replace(pageMarkup))
	return err
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

type pageBuilder struct {
	failureWriter
	children map[*entry][]*entry
}

// below leaves out the guesses that a run refuted, which have nothing to show.
func (b pageBuilder) below(parent *entry) []pageNode {
	var nodes []pageNode
	for _, e := range b.children[parent] {
		node := pageNode{Kind: e.node.Kind, Name: oneLine(e.node.Name), Children: b.below(e)}
		if e.isTest() {
			node.Place = place(b.folders, e.node.Location)
		}
		for _, each := range append([]*entry{e}, e.twins...) {
			if each.result.Outcome != "" || each.output.size > 0 {
				node.Results = append(node.Results, b.final(each))
			}
		}
		if len(node.Results)+len(node.Children) > 0 {
			nodes = append(nodes, node)
		}
	}
	if parent == nil || parent.node.Kind == tree.Project { // Shards bring these in no order.
		slices.SortStableFunc(nodes, func(a, b pageNode) int { return cmp.Compare(a.Name, b.Name) })
	}
	return nodes
}

func (b pageBuilder) final(e *entry) pageResult {
	result := e.result
	if result.Outcome.Bad() && (len(result.Failures) > 0 || !e.badBelow) {
		result.Failures = e.failures()
	}
	shown := b.result(result)
	shown.Browser, shown.Output = e.browser, Printable(e.output.String())
	for _, earlier := range e.retried {
		shown.Earlier = append(shown.Earlier, b.result(earlier))
	}
	return shown
}

func (b pageBuilder) result(result results.Result) pageResult {
	shown := pageResult{Outcome: label(result.Outcome), Picture: Picture(result.Screenshot)}
	if result.Flaky() {
		shown.Outcome = "flaky"
	}
	if result.Duration >= time.Millisecond {
		shown.Took = duration(result.Duration)
	}
	for _, failure := range result.Failures {
		described := pageFailure{Message: Printable(failure.Message), Source: b.source(failure.Location), Stack: b.stack(failure)}
		if failure.Diff != nil {
			described.Diff = diffWithin(Screen{}, *failure.Diff, maxPageDiffLines)
		}
		shown.Failures = append(shown.Failures, described)
	}
	return shown
}

// Picture returns the content of a screenshot, or nil if the path no longer leads to one.
func Picture(path string) []byte {
	if content := readRegular(path); bytes.HasPrefix(content, []byte("\x89PNG")) {
		return content
	}
	return nil
}
