package regressor

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"footlight/discovery/tree"
	"footlight/results"
	"footlight/results/userfile"
)

// Watcher is told of files before they are read or written, so that a continuous run can tell who changed them.
type Watcher interface {
	Reading(path string)
	Writing(path string)
}

// Page is one page's use of baselines. What a test checks is judged when the test ends, by its last try, and is
// stored only if it has passed. It is safe for concurrent use.
type Page struct {
	run     *Run
	watcher Watcher

	mu     sync.Mutex
	files  map[string]*file
	trials map[tree.ID]*trial
	// departures are those of the tests that are still running.
	departures map[tree.ID][]Departure
	// comparisons are theirs too. It is nil unless the framework makes any.
	comparisons map[tree.ID][]Comparison
}

// file is a baseline file as the page has read it, with the edits that it has yet to write.
type file struct {
	path, digest string
	unit         tree.ID
	book         book
	err          error
	edits        []Edit
}

// trial is what a test that is still running has asked for.
type trial struct {
	subject
	file   *file
	try    int
	checks []Check
	// source is the sibling whose baselines the test has loaded.
	source string
}

// Check is a text to be held against a baseline.
type Check struct {
	Key, Text string
	// Try counts the framework's own tries of the test. A new one takes the place of the last.
	Try int
	// Message says what differs, if anything does.
	Message string
	// Matches, if set, is the verdict of the user's own evaluator.
	Matches *bool
	// Inherits, if set, is what is expected unless the test has a baseline of its own.
	Inherits *string
	// Locate makes a failure at the call.
	Locate func(message string) results.Failure `json:"-"`
}

// Page begins a page. Save ends it.
func (r *Run) Page(watcher Watcher) *Page {
	return &Page{run: r, watcher: watcher, files: map[string]*file{}, trials: map[tree.ID]*trial{}, departures: map[tree.ID][]Departure{}}
}

// Writable reports whether a missing baseline would be stored.
func (p *Page) Writable() bool { return !p.run.options.ReadOnly }

// Updating reports whether the run accepts each change at once.
func (p *Page) Updating() bool { return p.run.options.Update && p.Writable() }

// Check notes a text of a running test.
func (p *Page) Check(test tree.ID, check Check) {
	p.mu.Lock()
	defer p.mu.Unlock()
	t := p.trial(test)
	if check.Try != t.try {
		t.try, t.checks = check.Try, nil
	}
	t.checks = append(t.checks, check)
}

// Load returns the baselines of a running test, or of the first of its siblings with a title. A missing one is nil.
func (p *Page) Load(test tree.ID, sibling *string, keys []string) (map[string]*string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	t := p.trial(test)
	owner := t.test
	if sibling != nil {
		if owner = step(t.suite, *sibling, 0); owner != t.test {
			t.source = owner
		}
	}
	texts := map[string]*string{}
	for _, key := range keys {
		p.run.use(t.file.path, name{owner, key})
		texts[key] = nil
		if text, ok := t.file.book[name{owner, key}]; ok {
			texts[key] = &text
		}
	}
	return texts, t.file.err
}

func (p *Page) trial(test tree.ID) *trial {
	if p.trials[test] == nil {
		s := subjectOf(p.run.ledger.Lineage(test))
		f := p.file(s.path, s.unit)
		if f.book == nil && f.err == nil {
			p.watcher.Reading(f.path)
			f.book, f.err = readBook(f.path)
		}
		p.trials[test] = &trial{subject: s, file: f}
	}
	return p.trials[test]
}

func (p *Page) file(path string, unit tree.ID) *file {
	if p.files[path] == nil {
		p.files[path] = &file{path: path, digest: fileDigest(path), unit: unit}
	}
	return p.files[path]
}

// Judge adds the verdict of a test's baselines to the result that it has otherwise.
func (p *Page) Judge(test tree.ID, result results.Result) results.Result {
	if p == nil {
		return result
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	// A test that has departed must have failed by now, or its snapshots would be stored.
	if !p.Updating() {
		result = p.judgeDepartures(test, result)
	}
	return p.judgeComparisons(test, p.judgeDepartures(test, p.judgeChecks(test, result)))
}

func (p *Page) judgeChecks(test tree.ID, result results.Result) results.Result {
	t := p.trials[test]
	if t == nil {
		return result
	}
	delete(p.trials, test)
	if err := t.file.err; err != nil {
		repeats := func(own results.Failure) bool { return strings.Contains(own.Message, err.Error()) }
		result.Outcome, result.Failures = results.Errored, append([]results.Failure{failureOf(err)}, slices.DeleteFunc(result.Failures, repeats)...)
		return result
	}

	findings, failures := p.compare(t)
	updating := p.Updating() && result.Outcome == results.Passed && len(failures) == 0
	for _, f := range findings {
		if !f.first && !updating {
			failure := f.check.Locate(cmp.Or(f.check.Message, f.check.label()+" differs from its baseline"))
			f.Location, failure.Diff = cmp.Or(failure.Location, t.location), &results.Diff{Expected: f.Old, Actual: f.New}
			failure.Change = p.run.propose(f.slot(t.file.digest), f.Edit)
			failures = append(failures, failure)
		}
	}
	for i := range failures {
		failures[i].Location = cmp.Or(failures[i].Location, t.location)
	}
	if len(failures) > 0 && !result.Outcome.Bad() {
		result.Outcome = results.Failed
	}
	if result.Failures = append(failures, result.Failures...); result.Outcome == results.Passed {
		for _, f := range findings {
			t.file.book.apply(f.Edit)
			t.file.edits = append(t.file.edits, f.Edit)
		}
	}
	return result
}

// finding is a text that has no baseline yet, or differs from it.
type finding struct {
	Edit
	check Check
}

// compare returns what could be stored, and the failures that storing would not mend.
func (p *Page) compare(t *trial) (findings []finding, failures []results.Failure) {
	given := map[string]string{}
	for _, check := range t.checks {
		if text, repeated := given[check.Key]; repeated {
			if text != check.Text {
				failures = append(failures, check.Locate(check.label()+" was taken twice with different values; give each its own name"))
			}
			continue
		}
		given[check.Key] = check.Text
		e := Edit{Format: books{}, Change: Change{Title: strings.Join(t.titles, " ") + ": " + check.Key, Test: t.id, File: t.path, New: check.Text}}
		e.Name = name{t.test, check.Key}
		p.run.use(t.path, e.Name)
		var stored bool
		e.Old, stored = t.file.book[e.Name]
		e.Absent, e.first = !stored, !stored && check.Inherits == nil
		if check.Inherits != nil && t.source != "" {
			e.Source = name{t.source, check.Key}
		}
		if check.Inherits != nil && !stored {
			e.Old = *check.Inherits
		}
		switch {
		case e.first && !p.Writable():
			failures = append(failures, check.Locate(check.label()+" has no baseline, and CI stores none; run the test locally and commit "+userfile.Shorten(t.path)))
		case e.first:
			findings = append(findings, finding{e, check})
		case check.Matches != nil && *check.Matches || check.Matches == nil && e.Old == e.New:
			p.run.withdraw(slotOf(t.file.digest, e.Name))
		case e.Old == e.New:
			failures = append(failures, check.Locate(cmp.Or(check.Message, "the evaluator refused "+check.label()+", which equals its baseline")))
		default:
			findings = append(findings, finding{e, check})
		}
	}
	return findings, failures
}

func (c Check) label() string {
	if _, err := strconv.Atoi(c.Key); err == nil {
		return "snapshot " + c.Key
	}
	return "snapshot " + quote(c.Key)
}

// Save writes what the tests that passed have to store. A file that cannot be written is an error of its unit.
func (p *Page) Save() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(p.files)) {
		f := p.files[path]
		if len(f.edits) == 0 {
			continue
		}
		announceWrite(p.watcher, path)
		made, err := apply(path, f.edits)
		p.run.stored(f, made)
		if f.edits = nil; err != nil {
			p.run.ledger.Finish(f.unit, results.Result{Outcome: results.Errored, Failures: []results.Failure{failureOf(err)}})
		}
	}
}

func announceWrite(watcher Watcher, path string) {
	watcher.Writing(path)
	watcher.Writing(path + userfile.DraftSuffix)
}

func failureOf(err error) results.Failure {
	failure := results.Failure{Message: err.Error()}
	if damaged, ok := errors.AsType[*damage](err); ok {
		failure.Location = tree.Location{Path: damaged.path, Line: damaged.line}
	}
	return failure
}
