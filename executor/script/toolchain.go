// Package script bundles JavaScript and TypeScript tests, serves them, and hears from their framework's bridge.
package script

import (
	"context"
	"maps"
	"slices"
	"sync"
	"weak"

	"footlight/discovery/project"
	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/executor/script/vite"
	"footlight/results"
)

// Toolchain is esbuild, in process.
type Toolchain struct {
	mu sync.Mutex
	// sites has one for each project, until the project is collected.
	sites map[weak.Pointer[project.Project]]*site
	// servers has the users' own Vite, for the projects that need it.
	servers vite.Servers
}

// NewToolchain returns the toolchain.
func NewToolchain() *Toolchain {
	return &Toolchain{sites: map[weak.Pointer[project.Project]]*site{}}
}

func (t *Toolchain) site(job executor.Job) *site {
	t.mu.Lock()
	defer t.mu.Unlock()
	if job.Debug || job.Coverage != nil {
		s := t.newSite(*job.Project, job.Debug)
		s.measured = job.Coverage != nil
		return s
	}
	key := weak.Make(job.Project)
	if t.sites[key] == nil {
		maps.DeleteFunc(t.sites, func(old weak.Pointer[project.Project], _ *site) bool { return old.Value() == nil })
		t.sites[key] = t.newSite(*job.Project, false)
	}
	return t.sites[key]
}

// Build bundles what the job's page needs bundled. In a shared page, a test file that does not build is left out.
func (t *Toolchain) Build(ctx context.Context, job executor.Job) (executor.Program, error) {
	return t.site(job).build(ctx, job, pageFiles(job))
}

func (s *site) build(ctx context.Context, job executor.Job, files []project.File) (executor.Program, error) {
	sources, broken := bundledPaths(files), map[string][]results.Failure{}
	if len(sources) == 0 {
		return newProgram(ctx, s, job, files, nil, broken)
	}
	bundles, failures := s.bundle(ctx, [][]string{sources}, job.Kept)
	if failures != nil && len(job.InPage) > 1 {
		alone := s.bundleEach(ctx, lists(sources), job.Kept)
		for i, path := range slices.Clone(sources) {
			if alone[i].failures != nil && slices.ContainsFunc(job.InPage, func(n tree.Node) bool { return n.Unit.Path == path }) {
				broken[path] = alone[i].failures
				sources = slices.DeleteFunc(sources, func(source string) bool { return source == path })
			}
		}
		bundles, failures = s.bundle(ctx, [][]string{sources}, job.Kept)
	}
	if failures != nil {
		return nil, &executor.BuildError{Failures: failures}
	}
	return newProgram(ctx, s, job, files, bundles[0], broken)
}

// BuildAll bundles test files together, so that what they share is parsed once here and compiled once in the browser.
func (t *Toolchain) BuildAll(ctx context.Context, jobs []executor.Job) []executor.Program {
	s, programs := t.site(jobs[0]), make([]executor.Program, len(jobs))
	var members []int
	var entries [][]string
	for i, job := range jobs {
		if sources := bundledPaths(pageFiles(job)); len(sources) > 0 {
			members, entries = append(members, i), append(entries, sources)
		}
	}
	for position, built := range s.bundleEach(ctx, entries, jobs[0].Kept) {
		if i := members[position]; built.failures == nil {
			// Build meets any error again, and reports it.
			programs[i], _ = newProgram(ctx, s, jobs[i], pageFiles(jobs[i]), built.bundle, nil)
		}
	}
	return programs
}

// IsSource reports whether a file is JavaScript or TypeScript.
func (t *Toolchain) IsSource(path string) bool {
	return isScript(path)
}

// pageFiles returns all that a job's page loads after the framework.
func pageFiles(job executor.Job) []project.File {
	page := job.Project.Page
	if page.Shared {
		return page.Files
	}
	return append(slices.Clip(page.Files), project.File{Loading: page.Tests, Path: job.Units[0].Unit.Path})
}

func bundledPaths(files []project.File) []string {
	var paths []string
	for _, file := range files {
		if file.Loading == project.Bundled {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

func lists(paths []string) [][]string {
	return slices.Collect(slices.Chunk(paths, 1))
}
