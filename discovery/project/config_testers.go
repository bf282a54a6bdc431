package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tailscale/hujson"
)

// Tester is a registered program that offers testers.
type Tester struct {
	// Command is the program and its arguments. It runs in Dir.
	Command []string
	Dir     string
	// Env is added to its environment.
	Env map[string]string
	// Watch are globs for files whose change restarts it, beside those that its command leads to.
	Watch []string
}

// UserTesters reads the user's own footlight.json, which registers testers for all projects and nothing else.
func UserTesters() ([]Tester, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return nil, nil // a user with no home has no config
	}
	path := filepath.Join(dir, "footlight", ConfigFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var testers []Tester
	d, root, err := parse(text)
	if err == nil {
		err = d.object("the config", root, fields{"$schema": d.string(new(string), nil), "testers": d.testers(&testers)})
	}
	if err != nil {
		return nil, &fs.PathError{Op: "reading", Path: path, Err: err}
	}
	return runIn(filepath.Dir(path), testers), nil
}

func runIn(dir string, testers []Tester) []Tester {
	for i := range testers {
		testers[i].Dir = dir
	}
	return testers
}

func (d decoder) testers(to *[]Tester) field {
	return func(key string, value hujson.Value) error {
		return d.list(key, value, "a list of objects", func(entry hujson.Value) error {
			var tester Tester
			err := d.object("each tester", entry, fields{
				"command": d.strings(&tester.Command, nil), "env": d.stringMap(&tester.Env), "watch": d.strings(&tester.Watch, glob),
			})
			if err == nil && (len(tester.Command) == 0 || tester.Command[0] == "") {
				err = d.errorf(entry, `each tester needs a "command": a list of a program and its arguments`)
			}
			*to = append(*to, tester)
			return err
		})
	}
}
