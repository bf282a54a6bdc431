package golang

import (
	"cmp"
	"go/version"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	gomodule "golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"footlight/discovery"
	"footlight/discovery/project"
)

// vendorList is the file that makes a vendor folder count.
const vendorList = "modules.txt"

func isModuleFile(path string) bool {
	return slices.Contains([]string{"go.mod", "go.sum", "go.work", vendorList}, filepath.Base(path))
}

// module is a go.mod, or for files that have none, a stand-in with no path.
type module struct {
	dir, path string
	file      *modfile.File
	*buildList
	// outsideWork is set when a go.work above the module does not list it.
	outsideWork bool
}

// buildList is where the modules are that a main module, or the modules of a go.work, can import.
type buildList struct {
	main   []*module
	vendor string
	// roots are by module path.
	roots map[string]root
}

type root struct {
	dir    string
	cached bool
	main   bool
}

// modules reads each go.mod and go.work once in a survey.
type modules struct {
	pass     *discovery.Pass
	env      goEnv
	byDir    map[string]*module
	standIns map[string]*module
	works    map[string]*buildList
}

func newModules(pass *discovery.Pass) *modules {
	return &modules{
		pass: pass, env: readGoEnv(),
		byDir: map[string]*module{}, standIns: map[string]*module{}, works: map[string]*buildList{},
	}
}

// of returns the module that holds a folder.
func (ms *modules) of(dir string) *module {
	m := ms.nearest(dir)
	if m == nil {
		dir = cmp.Or(ms.pass.Folder(dir), dir)
		m = cmp.Or(ms.standIns[dir], &module{dir: dir, file: &modfile.File{}})
		ms.standIns[dir] = m
	}
	if m.buildList != nil {
		return m
	}
	work := ms.work(m.dir)
	if work != nil && (m.path == "" || slices.Contains(work.main, m)) {
		m.buildList = work
	} else {
		m.buildList, m.outsideWork = ms.newBuildList(m.dir, []*module{m}, nil), work != nil
	}
	return m
}

func (ms *modules) nearest(dir string) *module {
	m, known := ms.byDir[dir]
	if known {
		return m
	}
	if goMod := filepath.Join(dir, "go.mod"); ms.pass.Has(goMod) {
		// The build reports a faulty go.mod. Its packages stay listed meanwhile.
		text, _ := ms.pass.ReadSaved(goMod)
		m = &module{dir: dir, path: modfile.ModulePath(text), file: &modfile.File{}}
		if file, err := modfile.Parse(goMod, text, nil); err == nil {
			m.file = file
		}
	} else if parent := filepath.Dir(dir); parent != dir {
		m = ms.nearest(parent)
	}
	ms.byDir[dir] = m
	return m
}

// work returns the build list of the go.work in force in a folder, or nil.
func (ms *modules) work(dir string) *buildList {
	goWork := ms.env.get("GOWORK")
	if goWork == "" || goWork == "auto" {
		goWork = "off"
		for above := range discovery.Upward(dir) {
			if candidate := filepath.Join(above, "go.work"); ms.pass.Has(candidate) {
				goWork = candidate
				break
			}
		}
	}
	if list, known := ms.works[goWork]; known || goWork == "off" {
		return list
	}
	text, _ := ms.pass.ReadSaved(goWork)
	file, err := modfile.ParseWork(goWork, text, nil)
	if err != nil {
		return nil
	}
	var main []*module
	for _, use := range file.Use {
		if m := ms.nearest(ms.pass.Respell(project.Abs(filepath.Dir(goWork), use.Path))); m != nil {
			main = append(main, m)
		}
	}
	ms.works[goWork] = ms.newBuildList(filepath.Dir(goWork), main, file.Replace)
	return ms.works[goWork]
}

func (ms *modules) newBuildList(dir string, main []*module, workReplace []*modfile.Replace) *buildList {
	list := &buildList{main: main, roots: map[string]root{}}
	if vendor := filepath.Join(dir, "vendor"); ms.pass.Has(vendor) && ms.pass.Has(filepath.Join(vendor, vendorList)) {
		list.vendor = vendor
	}
	versions := map[string]string{}
	for _, m := range main {
		for _, required := range ms.requirements(m) {
			if semver.Compare(required.Version, versions[required.Path]) > 0 {
				versions[required.Path] = required.Version
			}
		}
	}
	cache := ms.env.moduleCache()
	for modulePath, v := range versions {
		list.roots[modulePath] = cachedRoot(cache, gomodule.Version{Path: modulePath, Version: v})
	}
	replace := func(base string, directives []*modfile.Replace) {
		for _, r := range directives {
			switch {
			case r.Old.Version != "" && r.Old.Version != versions[r.Old.Path]:
			case r.New.Version == "":
				list.roots[r.Old.Path] = root{dir: ms.pass.Respell(project.Abs(base, r.New.Path))}
			default:
				list.roots[r.Old.Path] = cachedRoot(cache, r.New)
			}
		}
	}
	for _, m := range main {
		replace(m.dir, m.file.Replace)
	}
	replace(dir, workReplace)
	for _, m := range main {
		list.roots[m.path] = root{dir: m.dir, main: true}
	}
	return list
}

func (ms *modules) requirements(m *module) []gomodule.Version {
	var required []gomodule.Version
	for _, r := range m.file.Require {
		required = append(required, r.Mod)
	}
	if len(required) == 0 || m.file.Go != nil && version.Compare("go"+m.file.Go.Version, "go1.17") >= 0 {
		return required
	}
	// An older go.mod leaves out indirect dependencies, but go.sum has every module whose files are used.
	sums, _ := ms.pass.ReadSaved(filepath.Join(m.dir, "go.sum"))
	for line := range strings.Lines(string(sums)) {
		if fields := strings.Fields(line); len(fields) == 3 && !strings.HasSuffix(fields[1], "/go.mod") {
			required = append(required, gomodule.Version{Path: fields[0], Version: fields[1]})
		}
	}
	return required
}

func cachedRoot(cache string, m gomodule.Version) root {
	escapedPath, pathErr := gomodule.EscapePath(m.Path)
	escapedVersion, versionErr := gomodule.EscapeVersion(m.Version)
	if pathErr != nil || versionErr != nil {
		return root{}
	}
	return root{dir: filepath.Join(cache, escapedPath+"@"+escapedVersion), cached: true}
}

// locate returns the folder of an import, and whether that is in the module cache.
// The folder is empty for the standard library, and for what no known module provides.
func (b *buildList) locate(importPath string) (dir string, cached bool) {
	for prefix := importPath; prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
		switch root := b.roots[prefix]; {
		case root.dir == "":
		case b.vendor != "" && !root.main:
			return filepath.Join(b.vendor, importPath), false
		default:
			return filepath.Join(root.dir, strings.TrimPrefix(importPath, prefix)), root.cached
		}
	}
	return "", false
}

// importPath returns the import path of one of the module's folders.
func (m *module) importPath(dir string) string {
	if m.path == "std" {
		return discovery.Rel(m.dir, dir)
	}
	return path.Join(m.path, discovery.Rel(m.dir, dir))
}

// ignores reports whether an ignore directive of the go.mod covers a folder.
func (m *module) ignores(dir string) bool {
	return slices.ContainsFunc(m.file.Ignore, func(ignore *modfile.Ignore) bool {
		if strings.HasPrefix(ignore.Path, "./") {
			return discovery.Within(filepath.Join(m.dir, ignore.Path), dir)
		}
		return strings.Contains("/"+discovery.Rel(m.dir, dir)+"/", "/"+path.Clean(ignore.Path)+"/")
	})
}
