package golang

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/wasm"
	"footlight/executor"
)

// compile builds a package's test binary, and meanwhile asks `go` for all else that the program needs.
func (t *Toolchain) compile(ctx context.Context, job executor.Job) (executor.Program, error) {
	dir := job.Units[0].Unit.Path
	from, target := buildTarget(job)
	var (
		module    *wasm.Module
		installed installation
		inputs    []string
		packages  packageGraph
		group     errgroup.Group
	)
	group.Go(func() (err error) {
		if installed, err = t.installations.find(ctx, job.Project, from); err == nil && job.Kept {
			inputs, err = listInputs(ctx, job.Project, from, target, installed)
		}
		return err
	})
	if job.Coverage != nil {
		group.Go(func() (err error) {
			packages, err = listPackages(ctx, job.Project, from, "-test", target)
			return err
		})
	}
	module, err := buildTests(ctx, job, from, target)
	askErr := group.Wait()
	if failed, ok := errors.AsType[*goError](err); ok {
		return nil, &executor.BuildError{Failures: compileFailures(failed.stderr, from)}
	}
	if askErr != nil {
		return nil, askErr
	}
	if err != nil {
		return nil, err
	}
	support, err := installed.support()
	if err != nil {
		return nil, err
	}
	p := newProgram(module, support, filepath.Base(dir)+".test", dir, installed, job.Project)
	p.inputs, p.packages = inputs, packages
	return p, nil
}

// buildTarget returns where to run `go`, and how to name the job's package there.
func buildTarget(job executor.Job) (from, target string) {
	dir := job.Units[0].Unit.Path
	if discovery.Within(job.Project.Dir, dir) {
		return dir, "."
	}
	return job.Project.Dir, dir // a dependency is built with its user's versions
}

func buildTests(ctx context.Context, job executor.Job, dir, target string) (*wasm.Module, error) {
	work, err := job.TempDir()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)
	env := []string{"GOTMPDIR=" + work}
	// The compiler and linker live for a moment, and collecting garbage is a good part of it.
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		env = append(env, "GOGC=off", "GOMEMLIMIT=1GiB")
	}
	binary := filepath.Join(work, "test.wasm")
	args := slices.Concat([]string{"test", "-c", "-vet=off", "-o", binary}, buildFlags(job), []string{target})
	if _, err := runGo(ctx, job.Project, dir, env, args...); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(binary)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("the package has no saved test file for js/wasm")
	} else if err != nil {
		return nil, err
	}
	return wasm.Parse(data)
}

// listedPackage is what `go list` says of one package.
type listedPackage struct {
	Dir                                         string
	Standard                                    bool
	Module                                      *struct{ GoMod string }
	GoFiles, IgnoredGoFiles, SFiles, EmbedFiles []string
}

// listInputs returns what can change a package's test binary. Folders stand for the files that may appear in them.
func listInputs(ctx context.Context, settings *project.Project, dir, target string, installed installation) ([]string, error) {
	const fields = "-json=Dir,Standard,Module,GoFiles,IgnoredGoFiles,SFiles,EmbedFiles"
	args := slices.Concat([]string{"list", "-e", "-deps", "-test", fields}, settings.BuildFlags, []string{target})
	output, err := runGo(ctx, settings, dir, nil, args...)
	if err != nil {
		return nil, err
	}
	root := moduleRoot(dir)
	inputs := append([]string{filepath.Join(root, "go.sum"), filepath.Join(root, "vendor", "modules.txt")}, installed.inputs...)
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var listed listedPackage
		if err := decoder.Decode(&listed); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		// Go itself and the module cache do not change, unless it is their tests that run.
		if listed.Standard && !discovery.Within(installed.GOROOT, dir) || discovery.Within(installed.GOMODCACHE, listed.Dir) {
			continue
		}
		inputs = append(inputs, listed.inputs()...)
	}
	slices.Sort(inputs)
	return slices.Compact(inputs), nil
}

func (p listedPackage) inputs() []string {
	inputs := []string{p.Dir}
	if p.Module != nil {
		inputs = append(inputs, p.Module.GoMod)
	}
	for _, name := range slices.Concat(p.GoFiles, p.IgnoredGoFiles, p.SFiles, p.EmbedFiles) {
		// The generated main file is named by its path in the build cache.
		if !filepath.IsAbs(name) {
			inputs = append(inputs, filepath.Join(p.Dir, name))
		}
	}
	// An embed pattern may match a new file in any folder of the trees that it reaches into.
	trees := map[string]bool{}
	for _, name := range p.EmbedFiles {
		if top, _, nested := strings.Cut(name, "/"); nested && !trees[top] {
			trees[top] = true
			_ = filepath.WalkDir(filepath.Join(p.Dir, top), func(path string, entry fs.DirEntry, _ error) error {
				if entry != nil && entry.IsDir() {
					inputs = append(inputs, path)
				}
				return nil
			})
		}
	}
	return inputs
}
