package script

import (
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"footlight/discovery"
	"footlight/discovery/project"
)

// importGraph is the part of esbuild's metafile that says what imports what.
type importGraph struct {
	Inputs map[string]struct {
		Imports []struct{ Path, Original string }
	}
	// madeFrom, if set, returns the files and folders that a module was made from.
	madeFrom func(module string) []string
}

// inputsOf returns the files that entry points reach, and those that decide where their imports lead.
func (s *site) inputsOf(graph importGraph, entries ...string) []string {
	inputs := map[string]bool{}
	seen, bare := map[string]bool{}, map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		input, isInput := graph.Inputs[name]
		if !isInput || seen[name] {
			return
		}
		seen[name] = true
		for _, path := range s.filesOf(graph, name) {
			s.addInput(inputs, path)
		}
		if module, ok := strings.CutPrefix(name, contextNamespace+":"); ok {
			_, folders, _, _ := readContext(module) // the build has just read them
			for _, folder := range folders {
				inputs[folder] = true
			}
		}
		for _, imported := range input.Imports {
			visit(imported.Path)
			addRivals(inputs, imported.Original, s.pathOf(imported.Path))
			addLinks(inputs, filepath.Dir(s.pathOf(name)), imported.Original, s.pathOf(imported.Path))
			if imported.Original != "" && imported.Original[0] != '.' && !strings.Contains(name, "node_modules/") && !strings.HasPrefix(name, "footlight-") {
				bare[imported.Original] = true
			}
			// An import with a computed part is listed as a glob, and reaches whatever that matches.
			if prefix, _, computed := strings.Cut(imported.Path, "*"); computed && !strings.HasPrefix(prefix, "footlight-") {
				top := s.pathOf(path.Join(path.Dir(name), path.Dir(prefix)))
				_ = filepath.WalkDir(top, func(found string, _ fs.DirEntry, _ error) error {
					inputs[found] = true
					visit(path.Join(path.Dir(name), path.Dir(prefix), discovery.Rel(top, found)))
					return nil
				})
			}
		}
	}
	for _, entry := range entries {
		visit(entry)
	}
	for _, config := range tsconfigs(s.page.Bundling.Tsconfig, nil) {
		inputs[config] = true
	}
	addMappedRivals(inputs, bare)
	return slices.Collect(maps.Keys(inputs))
}

// filesOf returns what one module of a graph was made from.
func (s *site) filesOf(graph importGraph, name string) (paths []string) {
	if !strings.HasPrefix(name, "footlight-") {
		name = project.Abs(s.actualDir, filepath.FromSlash(name))
		paths = []string{name}
	}
	if graph.madeFrom != nil {
		paths = graph.madeFrom(name)
	}
	for i, path := range paths {
		paths[i] = s.respell(path)
	}
	return paths
}

// pathOf returns the file that esbuild names from its working folder.
func (s *site) pathOf(name string) string {
	return s.respell(project.Abs(s.actualDir, filepath.FromSlash(name)))
}

// addRivals adds the files that would take over an import if they appeared: its target under another extension.
func addRivals(inputs map[string]bool, specifier, target string) {
	extension := filepath.Ext(target)
	if specifier == "" || strings.HasSuffix(specifier, extension) || packageRoot(target) != "" {
		return
	}
	for _, stem := range []string{strings.TrimSuffix(target, extension), strings.TrimSuffix(target, string(filepath.Separator)+"index"+extension)} {
		for _, rival := range []string{".tsx", ".ts", ".jsx", ".js"} {
			if stem != target {
				inputs[stem+rival] = true
			}
		}
	}
}

// addLinks adds what an import spells, if a link took it elsewhere: the link may be pointed at another file.
func addLinks(inputs map[string]bool, dir, specifier, target string) {
	if !strings.HasPrefix(specifier, ".") && !filepath.IsAbs(specifier) || packageRoot(target) != "" {
		return
	}
	spelled, extension := project.Abs(dir, specifier), filepath.Ext(target)
	files := []string{spelled, spelled + extension, filepath.Join(spelled, "index"+extension)}
	if !slices.Contains(files, target) {
		for _, file := range files {
			inputs[file] = true
		}
	}
}

// addMappedRivals adds the files to which the inputs' tsconfigs would lead a bare import, if they appeared.
func addMappedRivals(inputs, specifiers map[string]bool) {
	for _, file := range slices.Collect(maps.Keys(inputs)) {
		if len(specifiers) == 0 || !strings.Contains(filepath.Base(file), "sconfig") {
			continue
		}
		config := readTsconfig(file)
		for specifier := range specifiers {
			for _, target := range config.targets(specifier) {
				stem := project.Abs(filepath.Dir(file), filepath.FromSlash(target))
				for _, ending := range []string{".tsx", ".ts", ".jsx", ".js"} {
					inputs[stem+ending], inputs[filepath.Join(stem, "index"+ending)] = true, true
				}
			}
		}
	}
}

// addInput adds a source file and the manifests above it.
func (s *site) addInput(inputs map[string]bool, path string) {
	inputs[path] = true
	if root := packageRoot(path); root != "" {
		inputs[filepath.Join(root, "package.json")] = true
		return
	}
	for dir := filepath.Dir(path); !inputs[filepath.Join(dir, "package.json")]; dir = filepath.Dir(dir) {
		inputs[filepath.Join(dir, "package.json")] = true
		// An install that moves a link or nests another copy changes one of these.
		for _, name := range []string{"node_modules/.package-lock.json", "node_modules/.modules.yaml", "yarn.lock", "jsconfig.json"} {
			inputs[filepath.Join(dir, filepath.FromSlash(name))] = true
		}
		for _, config := range tsconfigs(filepath.Join(dir, "tsconfig.json"), nil) {
			inputs[config] = true
		}
	}
}

// packageRoot returns the folder of the installed package that holds a path, or "".
func packageRoot(path string) string {
	const marker = string(filepath.Separator) + "node_modules" + string(filepath.Separator)
	at := strings.LastIndex(path, marker)
	if at < 0 {
		return ""
	}
	names := strings.SplitN(path[at+len(marker):], string(filepath.Separator), 3)
	if strings.HasPrefix(names[0], "@") && len(names) > 1 {
		return filepath.Join(path[:at+len(marker)], names[0], names[1])
	}
	return filepath.Join(path[:at+len(marker)], names[0])
}
