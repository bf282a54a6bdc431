package scripttest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// runOnVitest runs scripts with the packages that a folder has installed for one major version of Vitest.
func runOnVitest(t *testing.T, params testscript.Params, major, testdata string) {
	setup, condition := params.Setup, params.Condition
	params.Setup = func(env *testscript.Env) error {
		if err := linkAll(filepath.Join(testdata, "vitest"+major, "node_modules"), filepath.Join(env.WorkDir, "node_modules")); err != nil {
			return fmt.Errorf("%w: run scripts/with vitest -- true", err)
		}
		env.Setenv("VITEST_MAJOR", major)
		return setup(env)
	}
	params.Condition = func(name string) (bool, error) {
		if name == "vitest4" || name == "vitest5" {
			return name == "vitest"+major, nil
		}
		return condition(name)
	}
	testscript.RunT(suffixed{t, "_v" + major}, params)
}

// linkAll links each package by itself, so that what a script adds or replaces stays in its own folder.
func linkAll(from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(to, 0o777); err != nil {
		return err
	}
	for _, entry := range entries {
		target, link := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		switch entry.Name()[0] {
		case '.':
		case '@':
			err = linkAll(target, link)
		default:
			err = os.Symlink(target, link)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// suffixed tells the runs of one script apart.
type suffixed struct {
	*testing.T
	suffix string
}

func (s suffixed) Run(name string, run func(testscript.T)) {
	s.T.Run(name+s.suffix, func(t *testing.T) { run(suffixed{T: t}) })
}

func (suffixed) Verbose() bool { return testing.Verbose() }
