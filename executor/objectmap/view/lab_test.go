package view_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"footlight/executor/browser"
	"footlight/executor/objectmap/recognition"
	"footlight/executor/objectmap/view"
	"footlight/testpage"
)

// A lab is a tab on a site of the test's own. In its pages, OTHER stands for the same site on another origin.
type lab struct {
	*testing.T
	*view.View
	ctx     context.Context
	browser *browser.Browser
	tab     *browser.Tab
	mux     *http.ServeMux
	other   string
	scripts testpage.Scripts
}

// open shows the page "/". The others are given as paths and their content, in turn.
func open(t *testing.T, page string, others ...string) *lab {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	l := &lab{T: t, ctx: ctx, mux: http.NewServeMux()}
	server := httptest.NewServer(l.mux)
	t.Cleanup(server.Close)
	l.other = strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	for pair := range slices.Chunk(append(others, "/{$}", page), 2) {
		l.mux.HandleFunc(pair[0], func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = io.WriteString(w, "<!doctype html>"+strings.NewReplacer("OTHER", l.other, "OWN", server.URL).Replace(pair[1]))
		})
	}
	options := browser.Options{Offline: true, LaunchLimit: time.Minute, Flags: []string{"--site-per-process", "--enable-blink-features=ComputedAccessibilityInfo"}}
	var err error
	l.browser, err = browser.Launch(ctx, t.TempDir(), options)
	l.must(err)
	t.Cleanup(l.browser.Close)
	l.tab, err = l.browser.NewAppTab(ctx, browser.AppOptions{})
	l.must(err)
	t.Cleanup(l.tab.Close)
	l.must(l.tab.Visit(ctx, server.URL))
	l.View = view.New(l.tab, l.scripts.Get)
	return l
}

func (l *lab) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l *lab) equal(what string, got, want any) {
	l.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		l.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// evaluate gives the value of an expression in the top frame.
func (l *lab) evaluate(expression string, result any) {
	l.Helper()
	frames, err := l.tab.Frames(l.ctx)
	l.must(err)
	name, _ := json.Marshal(expression)
	source := fmt.Sprintf(`%s; globalThis[Symbol.for("footlight.handles")].scripts.set(%s, {run: () => (%s)});`, l.scripts.Get("handles"), name, expression)
	l.must(frames[0].Call(l.ctx, browser.Script{Name: expression, Source: source}, "run", nil, result))
}

func (l *lab) survey() *view.Survey {
	l.Helper()
	survey, err := l.Survey(l.ctx)
	l.must(err)
	return survey
}

func (l *lab) element(id string) browser.Element {
	l.Helper()
	survey := l.survey()
	index := slices.IndexFunc(survey.Page.Sketches, func(p recognition.Properties) bool { return p.ID == id })
	if index < 0 {
		l.Fatalf("#%s is not among %v", id, ids(survey))
	}
	return survey.Element(index)
}

func (l *lab) describe(element browser.Element) recognition.Properties {
	l.Helper()
	properties, err := l.Describe(l.ctx, element)
	l.must(err)
	return properties
}

func (l *lab) describeAll() []recognition.Properties {
	l.Helper()
	page := l.survey().Page
	indices := make([]int, len(page.Sketches))
	for i := range indices {
		indices[i] = i
	}
	described, err := page.Describe(indices)
	l.must(err)
	return described
}

func (l *lab) data(id string) string {
	l.Helper()
	data, err := l.Data(l.ctx, l.element(id))
	l.must(err)
	return string(data)
}

// ids lists those that the candidates have.
func ids(survey *view.Survey) string {
	var all []string
	for _, sketch := range survey.Page.Sketches {
		if sketch.ID != "" {
			all = append(all, sketch.ID)
		}
	}
	return strings.Join(all, " ")
}
