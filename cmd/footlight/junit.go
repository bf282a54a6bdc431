package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"footlight/results/report"
)

// junitFile is created before the run, so that a bad path costs no run and an old report cannot pass for a new one.
type junitFile struct {
	*report.JUnit
	file *os.File
}

func createJUnitFile(path string, folders []string) (*junitFile, error) {
	if holdsOtherWork(path) {
		return nil, fmt.Errorf("--junit would overwrite %s, which is not a report; name a file such as report.xml", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, fmt.Errorf("creating the JUnit report: %w", err)
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("creating the JUnit report: %w", err)
	}
	return &junitFile{report.NewJUnit(folders), file}, nil
}

// holdsOtherWork catches `--junit cart_test.go`, where the report's name was forgotten.
func holdsOtherWork(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || strings.EqualFold(filepath.Ext(path), ".xml") {
		return false
	}
	text, err := os.ReadFile(path)
	return err == nil && !bytes.HasPrefix(text, []byte("<?xml"))
}

func (j *junitFile) finish(runErr error) error {
	if runErr != nil {
		j.CouldNotRun(runErr)
	}
	if err := errors.Join(j.Write(j.file), j.file.Close()); err != nil {
		return fmt.Errorf("writing the JUnit report: %w", err)
	}
	return nil
}
