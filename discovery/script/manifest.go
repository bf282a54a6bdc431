package script

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"

	"github.com/tailscale/hujson"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/script/framework"
)

// manifest is a package.json. Nil stands for none.
type manifest struct {
	Name, Type                    string
	Dependencies, DevDependencies map[string]json.RawMessage
	Browser, Browserslist         json.RawMessage
	Mocha                         map[string]any
}

// manifest returns a folder's package.json, unless that is only there to set the type of the modules beside it.
func (s *survey) manifest(dir string) *manifest {
	m, known := s.manifests[dir]
	if known {
		return m
	}
	path := filepath.Join(dir, "package.json")
	var keys map[string]json.RawMessage
	if s.readJSON(path, &keys) && (len(keys) != 1 || keys["type"] == nil || dir == s.pass.Folder(dir)) {
		m = &manifest{}
		s.readJSON(path, m)
	}
	s.manifests[dir] = m
	return m
}

// readJSON reports whether a file is there. It takes what it can of another tool's file, whose faults are that tool's to report.
func (s *survey) readJSON(path string, to any) bool {
	if !s.pass.Has(path) {
		return false
	}
	text, _ := s.read(path)
	if plain, err := hujson.Standardize(append(bytes.TrimPrefix(text, []byte("\uFEFF")), '\n')); err == nil {
		_ = json.Unmarshal(plain, to)
	}
	return true
}

func (m *manifest) declares(wanted func(name string) bool) bool {
	if m == nil {
		return false
	}
	for _, dependencies := range []map[string]json.RawMessage{m.Dependencies, m.DevDependencies} {
		for name := range dependencies {
			if wanted(name) {
				return true
			}
		}
	}
	return false
}

func allFrameworks() []project.FrameworkName {
	return []project.FrameworkName{project.Mocha, project.Jasmine, project.QUnit}
}

func frameworkOfPackage(name string) project.FrameworkName {
	switch name {
	case "mocha":
		return project.Mocha
	case "jasmine", "jasmine-core", "karma-jasmine", "jasmine-browser-runner":
		return project.Jasmine
	case "qunit", "qunitjs":
		return project.QUnit
	}
	return ""
}

// declared returns what the nearest package that declares a way to test does declare: frameworks of ours, or else another's.
func (s *survey) declared(dir string) (ours []project.FrameworkName, other bool) {
	for at := range discovery.Upward(dir) {
		m := s.manifest(at)
		ours = slices.DeleteFunc(allFrameworks(), func(name project.FrameworkName) bool {
			return !m.declares(func(dependency string) bool { return frameworkOfPackage(dependency) == name })
		})
		if len(ours) > 0 {
			return ours, false
		}
		// Playwright's tests drive an application, beside whatever tests its units.
		if m.declares(func(name string) bool { return isOtherRunner(name) && name != "@playwright/test" }) {
			return nil, true
		}
	}
	return nil, false
}

func (s *survey) hasOtherRunner(dir string) bool {
	_, other := s.declared(dir)
	return other
}

// frameworks returns those that a folder's package declares, or else those that are installed for it.
func (s *survey) frameworks(dir string) []project.FrameworkName {
	if ours, _ := s.declared(dir); len(ours) > 0 {
		return ours
	}
	found := slices.DeleteFunc(allFrameworks(), func(name project.FrameworkName) bool {
		_, err := framework.Locate(name, dir)
		return err != nil
	})
	if len(found) == 0 {
		s.awaitInstall(dir)
	}
	return found
}

// locate returns a framework's browser build, and has its coming or going noticed.
func (s *survey) locate(name project.FrameworkName, dir string) (string, error) {
	if name == "" {
		return "", errors.New("no test framework is installed for " + dir +
			": add the one that the tests use, with `npm install --save-dev` and mocha, jasmine-core or qunit")
	}
	script, err := framework.Locate(name, dir)
	if err != nil {
		s.awaitInstall(dir)
		return "", err
	}
	s.pass.Has(script)
	return s.pass.Respell(script), nil
}

// awaitInstall watches the places where a framework could appear.
func (s *survey) awaitInstall(dir string) {
	for at := range discovery.Upward(dir) {
		modules := filepath.Join(at, "node_modules")
		if at != dir && s.manifest(at) == nil || !s.pass.Has(modules) {
			continue
		}
		s.pass.List(modules)
		for _, name := range []string{"mocha", "jasmine-core/lib/jasmine-core", "qunit/qunit", "vitest"} {
			s.pass.List(filepath.Join(modules, name))
		}
	}
}
