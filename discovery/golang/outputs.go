package golang

import (
	"errors"
	"path"
	"path/filepath"

	"footlight/discovery"
	"footlight/discovery/golang/gotests"
	"footlight/discovery/project"
	"footlight/discovery/tree"
)

// ReadOutput lists the tests of a binary that Go has built.
func (f *finder) ReadOutput(file *discovery.OutputFile) (any, error) {
	module := file.Module()
	if module == nil || module.GoVersion() == "" {
		return nil, discovery.ErrForeign
	}
	binary, err := gotests.FromBinary(module)
	if errors.Is(err, gotests.ErrNotTestBinary) {
		err = discovery.NoTestsError{Err: err}
	}
	return binary, err
}

func (s *survey) addOutput(out discovery.HeldOutput) {
	home := filepath.Dir(out.Path)
	if out.Settings != nil && !discovery.Within(out.Settings.Root, out.Path) {
		home = out.Settings.Root
	}
	g := s.group(s.modules.of(home), out.Settings)
	name := discovery.Rel(g.root, out.Path)
	u := s.add(g, tree.Node{ID: g.node.ID.Child(name, 0), Name: name, Unit: &project.Unit{Path: out.Path, Output: true}})
	u.output = out.Output
	if binary, _ := out.Content.(gotests.Binary); binary.ImportPath != "" {
		u.node.Key, u.node.Unit.SourceDir = binary.ImportPath, s.sourceDirOf(g.module, binary)
	}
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
	binary, _ := out.Content.(gotests.Binary)
	if out.Err != nil {
		u.node.Error = out.Err.Error()
	}
	u.node.Open = out.Writing
	u.visible = len(binary.Tests) > 0 || out.Err != nil || out.Writing
	return gotests.BinaryNodes(u.node.ID, binary, func(recorded string) (string, []byte) {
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
