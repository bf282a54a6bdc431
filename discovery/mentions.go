package discovery

import (
	"path/filepath"
	"slices"
	"strings"

	"footlight/discovery/project"
)

// droppedSuffix marks a test program that needs no config.
const droppedSuffix = ".test.wasm"

// mention is what the configs and the user say of a file.
type mention struct {
	path     string
	declared []*project.Settings
	// certain is set when this very file is called an output, by its name or by the user.
	certain bool
	// binary is set when it is taken for a compiled program, and not for a bundle or a source.
	binary bool
	// inScope is false when only sources were named, which it may have been built from.
	inScope bool
	output  *Output
}

func (m *mention) merge(other *mention) {
	m.certain, m.binary, m.inScope = m.certain || other.certain, m.binary || other.binary, m.inScope || other.inScope
	for _, settings := range other.declared {
		if !slices.Contains(m.declared, settings) {
			m.declared = append(m.declared, settings)
		}
	}
}

// mentioned returns the files that are declared in a config, dropped into a folder, or named by the user.
func (o *outputs) mentioned(pass *Pass) []*mention {
	var all []*mention
	byPath := map[string]*mention{}
	add := func(m *mention) {
		if m.binary = m.binary || mayBeBinary(m.path); byPath[m.path] == nil {
			byPath[m.path], all = m, append(all, m)
		}
		byPath[m.path].merge(m)
	}
	declared := map[*project.Config][]mention{nil: nil}
	declaredIn := func(config *project.Config) []mention {
		if _, known := declared[config]; !known {
			declared[config] = declaredOutputs(pass, config)
		}
		return declared[config]
	}
	addSingle := func(path string) {
		config := pass.Config(filepath.Dir(path))
		if config != nil && config.Err != nil {
			return
		}
		add(&mention{path: path, certain: true, inScope: true})
		// Any of an output's files may be the one that is declared, and they differ only in their extensions.
		for _, m := range declaredIn(config) {
			if stem(m.path) == stem(path) {
				add(&m)
			}
		}
	}
	for _, name := range pass.Scope() {
		if dir := filepath.Dir(name.Path); len(pass.Names) > 0 && o.maySourcesBeAt(name) {
			if name.IsDir {
				dir = name.Path
			}
			for _, m := range declaredIn(pass.Config(dir)) {
				add(&m)
			}
		}
		if !name.IsDir {
			addSingle(name.Path)
			continue
		}
		seen := map[*project.Config]bool{}
		for _, dir := range pass.Walk(name.Path) {
			for _, file := range pass.List(dir).Files {
				if strings.HasSuffix(file, droppedSuffix) && !slices.Contains(strings.Split(Rel(name.Path, dir), "/"), "testdata") {
					addSingle(filepath.Join(dir, file))
				}
			}
			if config := pass.Config(dir); !seen[config] {
				seen[config] = true
				for _, m := range declaredIn(config) {
					if m.inScope = Within(name.Path, m.declared[0].Root) || Within(name.Path, m.path); m.inScope {
						add(&m)
					}
				}
			}
		}
	}
	return all
}

func (o *outputs) maySourcesBeAt(name Name) bool {
	return slices.ContainsFunc(o.readers, func(reader OutputReader) bool {
		keeper, ok := reader.(SourceKeeper)
		return ok && keeper.MayHoldSources(name)
	})
}

func stem(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

func declaredOutputs(pass *Pass, config *project.Config) []mention {
	var found []mention
	for _, settings := range config.Projects {
		for _, glob := range settings.Outputs {
			for _, path := range pass.Glob(settings.Root, glob) {
				literal := path == project.Abs(settings.Root, glob)
				found = append(found, mention{
					path: path, declared: []*project.Settings{settings},
					certain: literal || strings.HasSuffix(path, droppedSuffix), binary: literal && !isWebFile(path),
				})
			}
		}
	}
	return found
}
