// Package snapshot keeps Vitest's snapshots in Vitest's own formats. Vitest compares them in the page, and the host
// alone writes them, once their test has passed or a person has accepted them.
package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"footlight/discovery/project"
	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/results"
	"footlight/results/regressor"
	"footlight/results/userfile"
)

// Kind is that of the service's messages.
const Kind = "snapshot"

// Service passes what Vitest has compared to its attempt's baselines.
type Service struct{}

// brief is what a page needs before its first snapshot.
type brief struct {
	// Update is one of Vitest's modes.
	Update string `json:"update"`
	// Files has the snapshot files that exist, by their test files.
	Files map[string]briefedFile `json:"files"`
}

type briefedFile struct {
	Content string `json:"content"`
	Problem string `json:"problem,omitempty"`
}

// Brief gives a page the snapshots of its test files along with its plan, so that it need not ask.
func (Service) Brief(attempt *executor.Attempt) any {
	if attempt.Job.Project.Page.Framework.Name != project.Vitest {
		return nil
	}
	attempt.Baselines.Compares()
	b := brief{Update: "new", Files: map[string]briefedFile{}}
	if attempt.Baselines.Updating() {
		b.Update = "all"
	} else if !attempt.Baselines.Writable() {
		b.Update = "none"
	}
	for _, unit := range attempt.Job.Units {
		path := albumOf(unit.Unit.Path)
		attempt.Reading(path)
		content, err := readText(path)
		if content != nil {
			_, err = readAlbum(path, *content)
		}
		if key := filepath.ToSlash(unit.Unit.Path); err != nil {
			b.Files[key] = briefedFile{Problem: err.Error()}
		} else if content != nil {
			b.Files[key] = briefedFile{Content: *content}
		}
	}
	return b
}

type request struct {
	Op string
	// Node is the test's number, and TestFile the path of its file.
	Node     int
	TestFile string
	// Key is Vitest's name for the snapshot.
	Key string
	// Was and Text are the snapshot as it is stored and as it would be. Old and New are those for a person.
	Was      *string
	Text     string
	Old, New string
	// Failed is set if Vitest has not let the text pass.
	Failed bool
	// Matcher is set for an inline snapshot, and File, from the test file's folder, for one that is a whole file.
	Matcher, File, Stack string
	// Left has the texts of the snapshots that no test has asked for.
	Left map[string]string
}

// Answer handles a page's message. Only a read has a reply.
func (Service) Answer(_ context.Context, call executor.Call) (any, error) {
	var r request
	if err := call.Decode(&r); err != nil {
		return nil, err
	}
	units := call.Attempt.Job.InPage
	at := slices.IndexFunc(units, func(unit tree.Node) bool { return filepath.ToSlash(unit.Unit.Path) == r.TestFile })
	if at < 0 {
		return nil, fmt.Errorf("the page asked for the snapshots of %q, which is not one of its test files", r.TestFile)
	}
	m := message{r, call, units[at].Unit.Path}
	switch r.Op {
	case "read":
		path, err := m.wholeFile()
		if err != nil {
			return nil, err
		}
		call.Attempt.Reading(path)
		return readText(path)
	case "left":
		m.left()
		return nil, nil
	}
	return nil, m.ofTest()
}

// Release does nothing: the attempt saves its baselines.
func (Service) Release(*executor.Attempt) {}

// Format lets a review store snapshots.
func (Service) Format() regressor.Format { return format{} }

type message struct {
	request
	call     executor.Call
	testFile string
}

func (m message) ofTest() error {
	test, err := m.call.NodeOf(m.Node)
	if err != nil {
		return err
	}
	switch baselines := m.call.Attempt.Baselines; m.Op {
	case "differs":
		m.differs(test)
	case "retry":
		baselines.Retries(test.ID)
	case "disputed":
		if e, _, err := m.inline(m.call.Locate("", m.Stack).Stack); err == nil {
			baselines.Disputed(e.File, e.Entry)
		}
	default:
		return fmt.Errorf("the page asked for the unknown snapshot operation %q", m.Op)
	}
	return nil
}

func (m message) differs(test tree.Node) {
	attempt := m.call.Attempt
	m.Text, m.New = attempt.Concealed(m.Text), attempt.Concealed(m.New)
	failure := m.call.Locate("", m.Stack)
	e, err := m.edit(failure.Stack)
	if err != nil {
		// A text that has passed only because it was to be stored must not leave its test green.
		if failure.Message = "the snapshot cannot be stored: " + err.Error(); !m.Failed {
			attempt.Overrule(test, results.Result{Outcome: results.Errored, Failures: []results.Failure{failure}})
		}
		return
	}
	e.Title, e.Test, e.Old, e.New = m.Key, test.ID, m.Old, m.New
	e.Location = cmp.Or(e.Location, failure.Location, test.Location)
	comparison := regressor.Comparison{Edit: e, First: m.Was == nil}
	if m.Failed {
		comparison.Caused = func(f results.Failure) bool {
			// A matcher of the user's has its own message.
			return strings.Contains(f.Message, "Snapshot `"+m.Key+"` mismatched") || f.Diff != nil && *f.Diff == results.Diff{Expected: m.Old, Actual: m.New}
		}
	}
	attempt.Baselines.Compared(comparison)
}

func (m message) edit(stack []results.Frame) (e regressor.Edit, err error) {
	d := detail{Was: m.Was, Text: &m.Text}
	switch {
	case m.Matcher != "":
		if e, d.Call, err = m.inline(stack); err == nil && !sameWords(d.Call.Literal, m.Was) {
			err = fmt.Errorf("the argument of %s is no plain string", m.Matcher)
		}
	case m.File != "":
		e.File, err = m.wholeFile()
		e.Entry, d.Whole = "file", true
	default:
		e.File, e.Entry = albumOf(m.testFile), m.Key
	}
	if err == nil {
		err = m.confine(e.File)
	}
	return d.of(e), err
}

func (m message) left() {
	left := regressor.Leftovers{Belongs: func(key string, titles []string) bool {
		return strings.HasPrefix(key, strings.Join(titles, " > ")+" ")
	}}
	if path := albumOf(m.testFile); m.confine(path) == nil {
		for _, key := range sortedKeys(m.Left) {
			e := regressor.Edit{Entry: key, Change: regressor.Change{Title: key, File: path}}
			left.Removals = append(left.Removals, detail{Was: new(m.Left[key])}.of(e))
		}
	}
	m.call.Attempt.Baselines.Left(m.testFile, left)
}

func (m message) wholeFile() (string, error) {
	path := filepath.Clean(m.File)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(m.testFile), path)
	}
	if path == albumOf(m.testFile) || path == m.testFile {
		return "", errors.New("a file snapshot needs a file of its own, and " + userfile.Shorten(path) + " is the test file or holds its other snapshots")
	}
	return path, m.confine(path)
}

// confine refuses a file that is not the project's own, wherever links lead.
func (m message) confine(path string) error {
	for _, folder := range []string{m.call.Attempt.Job.Project.Dir, filepath.Dir(m.testFile)} {
		rel, err := filepath.Rel(userfile.Resolve(folder), userfile.Resolve(path))
		foreign := slices.ContainsFunc(strings.Split(strings.ToLower(rel), string(filepath.Separator)), func(name string) bool {
			return name == "node_modules" || name == ".git"
		})
		if err == nil && filepath.IsLocal(rel) && !foreign {
			return nil
		}
	}
	return fmt.Errorf("%s is outside the project's own files, where no snapshot is kept", userfile.Shorten(path))
}
