package gotests

import (
	"go/token"
	"maps"
	"path/filepath"
	"slices"
)

// scope is a package's declarations. An external test package has its own.
type scope struct {
	declared map[string]*variable
	changed  map[string]change
	methods  map[string][]*function
}

// packages resolves names across files and packages.
type packages struct {
	// load is nil where imports are not followed.
	load   func(importPath string) []*File
	byFile map[*File]*scope
	byPath map[string]*scope
	// tested is the package under test, with what its internal test files add, and dir is its folder.
	tested *scope
	dir    string
}

func newPackages(files []*File, imported func(string) []*File) *packages {
	p := &packages{byFile: map[*File]*scope{}, byPath: map[string]*scope{}}
	var internal, external []*File
	for _, f := range files {
		if f.isExternalTest() {
			external = append(external, f)
		} else {
			internal = append(internal, f)
		}
		// Only fixtures are worth the reading of other packages.
		if f.UsesSuite {
			p.load, p.dir = imported, filepath.Dir(f.path)
		}
	}
	p.tested = p.add(internal)
	p.add(external)
	return p
}

func (p *packages) add(files []*File) *scope {
	s := &scope{map[string]*variable{}, map[string]change{}, map[string][]*function{}}
	for _, f := range files {
		p.byFile[f] = s
		maps.Copy(s.declared, f.declared)
		for name, how := range f.changed {
			s.changed[name] = max(s.changed[name], how)
		}
		for owner, methods := range f.methods {
			s.methods[owner] = append(s.methods[owner], methods...)
		}
	}
	return s
}

func (p *packages) imported(importPath string) *scope {
	if s, ok := p.byPath[importPath]; ok {
		return s
	}
	var files []*File
	if p.load != nil {
		files = slices.DeleteFunc(slices.Clone(p.load(importPath)), (*File).isTest)
	}
	if len(files) > 0 && filepath.Dir(files[0].path) == p.dir {
		p.byPath[importPath] = p.tested
	} else {
		p.byPath[importPath] = p.add(files)
	}
	return p.byPath[importPath]
}

// lookup returns a name's declaration, or nil, and what its package does to it.
func (p *packages) lookup(g *global) (*variable, change) {
	s := p.byFile[g.file]
	if g.importPath != "" {
		s = p.imported(g.importPath)
	} else if token.IsExported(g.name) {
		for _, importPath := range g.file.dotImports {
			if s.declared[g.name] == nil {
				s = p.imported(importPath)
			}
		}
	}
	return s.declared[g.name], s.changed[g.name]
}
