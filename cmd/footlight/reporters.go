package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"footlight/results"
	"footlight/results/report"
)

// reportOptions is the flags that `run` and `report` share.
type reportOptions struct {
	json        bool
	junit, html string
}

func (o *reportOptions) addTo(flags *pflag.FlagSet) {
	flags.BoolVar(&o.json, "json", false, "print each event as a line of JSON")
	flags.StringVar(&o.junit, "junit", "", "also write a JUnit XML report to `FILE`")
	flags.StringVar(&o.html, "html", "", "also write a self-contained HTML report to `FILE`")
}

// live returns what shows each event as it happens, and what ends that.
func (o reportOptions) live(out io.Writer, folders []string) (show func(results.Event), end func()) {
	if o.json {
		return report.NewJSON(out, folders).Report, func() {}
	}
	terminal := report.NewTerminal(forLog(out), report.ScreenOf(os.Stdout), folders)
	return terminal.Report, terminal.Close
}

func inGitHubActions() bool {
	return os.Getenv("GITHUB_ACTIONS") == "true"
}

// forLog keeps GitHub Actions from obeying users' text.
func forLog(w io.Writer) io.Writer {
	if inGitHubActions() {
		return report.Inert(w)
	}
	return w
}

// gatherer is a report that is written when its run has ended.
type gatherer interface {
	Report(results.Event)
	CouldNotRun(error)
	Write(io.Writer) error
}

type finalReport struct {
	gatherer
	name  string
	out   io.Writer
	close func() error
}

type finalReports []finalReport

// open creates the files before the run, so that a bad path costs no run and an old report cannot pass for a new one.
func (o reportOptions) open(out io.Writer, folders []string, annotate bool) (finalReports, error) {
	var reports finalReports
	for _, format := range []struct {
		gatherer
		name, path, start string
		// owns is set if the path's name alone shows that it is a report. An .html file may be the user's page.
		owns bool
	}{
		{report.NewJUnit(folders), "JUnit", o.junit, "<?xml", strings.EqualFold(filepath.Ext(o.junit), ".xml")},
		{report.NewHTML(folders), "HTML", o.html, report.HTMLStart, false},
	} {
		if format.path == "" {
			continue
		}
		if !format.owns && holdsOtherWork(format.path, format.start) {
			err := fmt.Errorf("--%s would overwrite %s, which is not a report; name another file", strings.ToLower(format.name), format.path)
			return nil, reports.finish(err)
		}
		file, err := createWithFolders(format.path)
		if err != nil {
			return nil, reports.finish(fmt.Errorf("creating the %s report: %w", format.name, err))
		}
		reports = append(reports, finalReport{format.gatherer, "the " + format.name + " report", file, file.Close})
	}
	if annotate && inGitHubActions() {
		if o.json {
			out = os.Stderr // The runner reads commands there too.
		}
		annotations := report.NewAnnotations(folders, os.Getenv("GITHUB_WORKSPACE"))
		reports = append(reports, finalReport{annotations, "annotations", out, func() error { return nil }})
	}
	return reports, nil
}

func (o reportOptions) checkFiles() error {
	if o.html != "" && filepath.Clean(o.html) == filepath.Clean(o.junit) {
		return errors.New("--junit and --html need a file each")
	}
	return nil
}

func createWithFolders(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	return os.Create(path)
}

// holdsOtherWork catches `--junit cart_test.go`, where the report's name was forgotten.
func holdsOtherWork(path, start string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	text, err := os.ReadFile(path)
	return err == nil && !bytes.HasPrefix(text, []byte(start))
}

func (reports finalReports) add(event results.Event) {
	for _, r := range reports {
		r.Report(event)
	}
}

// finish writes the reports, and returns the run's error with any of its own.
func (reports finalReports) finish(runErr error) error {
	errs := []error{runErr}
	for _, r := range reports {
		if runErr != nil {
			r.CouldNotRun(runErr)
		}
		if err := errors.Join(r.Write(r.out), r.close()); err != nil {
			errs = append(errs, fmt.Errorf("writing %s: %w", r.name, err))
		}
	}
	return errors.Join(errs...)
}
