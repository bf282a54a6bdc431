package golang

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"footlight/discovery"
	"footlight/discovery/golang/gotests"
	"footlight/discovery/project"
	"footlight/discovery/tree"
	"footlight/discovery/wasm"
)

// outputSuffix marks a test binary that needs no config.
const outputSuffix = ".test.wasm"

// output is one version of a file that the user's own build has made.
type output struct {
	// doubted is set when the file may have changed.
	doubted bool
	// binary is from the last version that was whole.
	binary gotests.Binary
	// writing is set while the file is half-written and has not been waited for.
	writing bool
	err     error
	// other marks a file that is not meant to be a Go test binary.
	other bool
}

func mayBeBinary(path string) bool {
	return slices.Contains([]string{".wasm", ".test", ""}, filepath.Ext(path))
}

// isWebFile reports whether a declared output is a bundler's.
func isWebFile(path string) bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs", ".map", ".css", ".html"}, strings.ToLower(filepath.Ext(path)))
}

// addDroppedOutputs adds a walked folder's test binaries, unless they are test data.
func (s *survey) addDroppedOutputs(root, dir string) {
	for _, name := range s.pass.List(dir).Files {
		if strings.HasSuffix(name, outputSuffix) && !slices.Contains(strings.Split(discovery.Rel(root, dir), "/"), "testdata") {
			s.addOutput(filepath.Join(dir, name), true)
		}
	}
}

// addDeclaredOutputs adds a project's outputs. Of a project that starts above root, it adds those below root.
func (s *survey) addDeclaredOutputs(root string, settings *project.Settings) {
	for file, literal := range s.declaredOutputs(settings) {
		if discovery.Within(root, settings.Root) || discovery.Within(root, file) {
			s.addOutputTo(settings, file, literal)
		}
	}
}

func (s *survey) declaredOutputs(settings *project.Settings) iter.Seq2[string, bool] {
	return func(yield func(file string, literal bool) bool) {
		for _, glob := range settings.Outputs {
			for _, file := range s.pass.Glob(settings.Root, glob) {
				if literal := file == project.Abs(settings.Root, glob); (literal && !isWebFile(file) || mayBeBinary(file)) && !yield(file, literal) {
					return
				}
			}
		}
	}
}

// addOutput puts a file in the projects that declare it, or else, if it is taken for a binary, in those of its folder.
func (s *survey) addOutput(file string, binary bool) {
	config := s.pass.Config(filepath.Dir(file))
	var holders []*project.Settings
	if config != nil {
		if config.Err != nil {
			return
		}
		for _, settings := range config.Projects {
			for declared := range s.declaredOutputs(settings) {
				if declared == file {
					holders = append(holders, settings)
				}
			}
		}
	}
	if len(holders) == 0 && binary {
		holders = config.Defaults(project.Go, filepath.Dir(file))
	}
	for _, settings := range holders {
		s.addOutputTo(settings, file, true)
	}
}

func (s *survey) addOutputTo(settings *project.Settings, file string, certain bool) {
	g := s.group(s.modules.of(filepath.Dir(file)), settings)
	if settings != nil && !discovery.Within(settings.Root, file) {
		g = s.group(s.modules.of(settings.Root), settings)
	}
	name := discovery.Rel(g.root, file)
	u := s.add(g, tree.Node{ID: g.node.ID.Child(name, 0), Name: name, Unit: &project.Unit{Path: file, Output: true}})
	u.certain = u.certain || certain || strings.HasSuffix(file, outputSuffix)
}

// readOutputs reads the outputs that are new or have changed, and finds their sources.
func (s *survey) readOutputs(ctx context.Context) error {
	outputs := map[string]*output{}
	for _, u := range s.units {
		file := u.node.Unit.Path
		if !u.node.Unit.Output {
			continue
		}
		if outputs[file] == nil {
			outputs[file] = s.readOutput(ctx, file)
		}
		u.output = outputs[file]
		u.node.Key = u.output.binary.ImportPath
		if u.node.Key != "" {
			u.node.Unit.SourceDir = s.sourceDirOf(u.group.module, u.output.binary)
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	s.finder.outputs = outputs
	s.units = slices.DeleteFunc(s.units, func(u *unit) bool { return u.output != nil && u.output.other && !u.certain })
	return nil
}

func (s *survey) readOutput(ctx context.Context, file string) *output {
	old := s.finder.outputs[file]
	if old != nil && !old.doubted {
		return old
	}
	var module *wasm.Module
	data, err := s.pass.ReadSaved(file)
	if err == nil {
		module, err = wasm.Parse(data)
	}
	if errors.Is(err, wasm.ErrIncomplete) && !s.pass.Wait {
		// Edits must not queue behind a linker. Its next write brings another pass, and a run waits for it.
		s.pass.Doubt(file)
		if old != nil && old.writing {
			old.doubted = false
			return old
		}
		out := &output{writing: true}
		if old != nil {
			out.binary, out.other = old.binary, old.other
		}
		return out
	}
	if errors.Is(err, wasm.ErrIncomplete) {
		module, err = wasm.Await(ctx, file)
	}
	if err != nil {
		return &output{err: err, other: filepath.Ext(file) != ".wasm" && !errors.Is(err, wasm.ErrIncomplete)}
	}
	binary, err := gotests.FromBinary(module)
	return &output{binary: binary, err: err, other: module.GoVersion() == "" || errors.Is(err, gotests.ErrNotTestBinary)}
}

// sourceDirOf prefers the workspace's copy of a binary's package to the folder that it was built in.
func (s *survey) sourceDirOf(near *module, binary gotests.Binary) string {
	if dir := s.sourceDir(near, binary.ImportPath); dir != "" {
		return dir
	}
	if file := filepath.FromSlash(binary.Tests[0].File); filepath.IsAbs(file) && s.pass.Has(file) {
		return s.pass.Respell(filepath.Dir(file))
	}
	return ""
}

func (u *unit) listOutput(pass *discovery.Pass) []tree.Node {
	out, unit := u.output, u.node.Unit
	if out.err != nil {
		u.node.Error = fmt.Sprintf("%s: %v", tree.Relative(pass.Folders, unit.Path), out.err)
	}
	u.node.Open = out.writing
	u.visible = len(out.binary.Tests) > 0 || out.err != nil || out.writing
	return gotests.BinaryNodes(u.node.ID, out.binary, func(recorded string) (string, []byte) {
		if unit.SourceDir == "" {
			return "", nil
		}
		file := filepath.Join(unit.SourceDir, path.Base(recorded))
		text, err := pass.Read(file)
		if err != nil {
			return "", nil
		}
		// The tests' lines follow edits to their sources.
		isFile := func(name string) bool { return name == filepath.Base(file) }
		u.inputs = append(u.inputs, input{unit.SourceDir, isFile, u.group.sources.in(unit.SourceDir, u.group.target, isFile)})
		return file, text
	})
}
