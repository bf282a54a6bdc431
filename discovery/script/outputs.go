package script

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"footlight/discovery/partial"
	"footlight/discovery/project"
	"footlight/discovery/script/jstests"
	"footlight/discovery/sourcemap"
	"footlight/discovery/tree"
)

var errIncomplete = errors.New("the bundle is incomplete")

// output is one version of a bundle that the user's own build has made.
type output struct {
	// files are the bundle and its source map.
	files []string
	// doubted is set when they may have changed.
	doubted bool
	// tests and origins are from the last version that was whole.
	tests   *jstests.File
	origins *sourcemap.Map
	err     error
}

func isBuiltScript(path string) bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs"}, extension(path))
}

// isBundle reports whether a file that no config speaks of says that it is compiled.
func (s *survey) isBundle(path string) bool {
	if !isBuiltScript(path) {
		return false
	}
	code, _ := s.read(path)
	origins, _ := sourcemap.ForFile(path, code, s.read)
	return origins != nil
}

// addOutput passes over a bundle that has no tests, such as a shared chunk, unless it is named by itself.
func (s *survey) addOutput(ctx context.Context, g *group, p *plan, path string) {
	if old := s.outputs[path]; old == nil || old.doubted {
		out := s.readOutput(ctx, path, old)
		if ctx.Err() != nil {
			return
		}
		s.outputs[path] = out
	}
	out := s.outputs[path]
	for _, file := range out.files {
		s.reads[file], s.taken[file] = true, true
		p.needs = append(p.needs, filepath.Dir(file))
	}
	if out.origins != nil {
		for _, source := range out.origins.Sources() {
			s.taken[source] = true
		}
	}
	named := s.isNamed(path) || slices.ContainsFunc(p.settings.Outputs, func(glob string) bool { return project.Abs(p.settings.Root, glob) == path })
	if kindOf(out.tests).mayHaveTests() || named || endsLikeTest(path) {
		u := g.addUnit(path)
		u.node.Unit.Output, u.kind, u.tests, u.origins = true, kindOf(out.tests), out.tests, out.origins
		if out.err != nil {
			u.node.Error = fmt.Sprintf("%s: %v", tree.Relative(s.pass.Folders, path), out.err)
		}
	}
}

func (s *survey) readOutput(ctx context.Context, path string, old *output) *output {
	out := &output{files: []string{path}}
	code, err := s.read(path)
	parse := func(code []byte) (*output, error) { return out, s.parseOutput(out, code) }
	if err == nil {
		_, err = parse(code)
	}
	switch {
	case !errors.Is(err, errIncomplete):
	case s.pass.Wait:
		if _, err = partial.Await(ctx, path, errIncomplete, parse); out.tests != nil {
			// Only the map is broken, and the tests can do without it.
			err = nil
		}
	default:
		// Edits must not queue behind a bundler. Its next write brings another pass, and a run waits for it.
		s.pass.Doubt(path)
		if err = nil; old != nil {
			out.tests, out.origins = old.tests, old.origins
		}
	}
	out.err = err
	return out
}

// parseOutput takes a bundle or a map that is empty or has a syntax error for one that is being written.
func (s *survey) parseOutput(out *output, code []byte) (err error) {
	path := out.files[0]
	if out.tests = nil; len(bytes.TrimSpace(code)) == 0 {
		return errIncomplete
	}
	if out.tests, err = jstests.Parse(path, code); err != nil {
		return fmt.Errorf("%w (%w)", errIncomplete, err)
	}
	out.origins, err = sourcemap.ForFile(path, code, func(file string) ([]byte, error) {
		out.files = []string{path, file}
		return s.read(file)
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w (%w)", errIncomplete, err)
	}
	return nil
}
