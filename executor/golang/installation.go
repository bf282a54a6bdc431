package golang

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"footlight/discovery"
	"footlight/discovery/process"
	"footlight/discovery/project"
	"footlight/discovery/stamp"
	"footlight/discovery/wasm"
)

const (
	supportName = "wasm_exec.js"
	// oldestGo is the first with -test.fullpath.
	oldestGo = "go1.21"
)

// installation is the Go that the `go` command picks in some module. Its exported fields are `go env`'s.
type installation struct {
	GOROOT, GOVERSION, GOMODCACHE, GOMOD, GOWORK, GOENV string
	// inputs are the files that decide on it.
	inputs []string
	stamps *stamp.Set
}

// installations remembers what `go env` said for each project, which takes longer than a rerun.
type installations struct {
	known sync.Map // by project's folder
}

func (c *installations) find(ctx context.Context, settings *project.Project, dir string) (installation, error) {
	key := fmt.Sprint(settings.Dir, settings.Env, moduleRoot(dir))
	if known, ok := c.known.Load(key); ok && known.(installation).stamps.Fresh() {
		return known.(installation), nil
	}
	executable, err := exec.LookPath("go")
	if err != nil {
		return installation{}, errors.New("there is no `go` on PATH; install Go from https://go.dev/dl")
	}
	output, err := runGo(ctx, settings, dir, nil, "env", "-json", "GOROOT", "GOVERSION", "GOMODCACHE", "GOMOD", "GOWORK", "GOENV")
	if err != nil {
		return installation{}, err
	}
	var found installation
	if err := json.Unmarshal(output, &found); err != nil {
		return installation{}, fmt.Errorf("reading the output of go env: %w", err)
	}
	found.inputs = []string{executable, filepath.Join(found.GOROOT, "VERSION"), found.GOMOD, found.GOENV}
	// A go.work counts wherever above it may appear.
	for at := range discovery.Upward(dir) {
		found.inputs = append(found.inputs, filepath.Join(at, "go.work"))
	}
	found.inputs = append(found.inputs, found.GOWORK)
	found.stamps = stamp.New(found.inputs...)
	c.known.Store(key, found)
	return found, nil
}

// moduleRoot returns the nearest folder at or above dir that has a go.mod, or else dir.
func moduleRoot(dir string) string {
	for at := range discovery.Upward(dir) {
		if _, err := os.Stat(filepath.Join(at, "go.mod")); err == nil {
			return at
		}
	}
	return dir
}

// support returns the script that this Go's programs need in the page.
func (i installation) support() ([]byte, error) {
	if version.IsValid(i.GOVERSION) && version.Compare(i.GOVERSION, oldestGo) < 0 {
		return nil, fmt.Errorf("%s is too old: Footlight needs %s or later", i.GOVERSION, oldestGo)
	}
	if script, err := os.ReadFile(filepath.Join(i.GOROOT, "misc", "wasm", supportName)); err == nil {
		return script, nil // before Go 1.24
	}
	return os.ReadFile(filepath.Join(i.GOROOT, "lib", "wasm", supportName))
}

// supportFor is support for a program that another Go may have built. The script holds for one minor version.
func (i installation) supportFor(module *wasm.Module, path string) ([]byte, error) {
	if built := module.GoVersion(); version.Lang(built) != version.Lang(i.GOVERSION) {
		return nil, fmt.Errorf("%s was built by %s, but the installed Go is %s; put the %s of %s beside it, or build it again",
			filepath.Base(path), built, i.GOVERSION, supportName, built)
	}
	return i.support()
}

// goError is a `go` command that ran and failed.
type goError struct {
	stderr string
}

func (e *goError) Error() string { return e.stderr }

// runGo runs the user's `go` for js/wasm, and returns its standard output.
func runGo(ctx context.Context, settings *project.Project, dir string, env []string, args ...string) ([]byte, error) {
	cmd := process.Command(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	process.Setenv(cmd, settings.Env)
	cmd.Env = append(cmd.Env, "GOOS=js", "GOARCH=wasm")
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := process.Run(cmd)
	if _, failed := errors.AsType[*exec.ExitError](err); failed && stderr.Len() > 0 {
		return nil, &goError{string(bytes.TrimSpace(stderr.Bytes()))}
	} else if err != nil {
		return nil, fmt.Errorf("running go %s: %w", args[0], err)
	}
	return stdout.Bytes(), nil
}
