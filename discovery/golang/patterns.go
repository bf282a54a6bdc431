package golang

import (
	"context"
	"errors"
	"go/build"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"footlight/discovery"
	"footlight/discovery/project"
)

const wildcard = "..."

var errUntrusted = errors.New("the go command may not run until the folder is trusted")

// pkg is a folder that may hold a package.
type pkg struct {
	dir, importPath string
	// module is the main module that builds it.
	module *module
	// foreign marks a dependency or a standard package, which no config of its own governs.
	foreign bool
}

// pattern is a package pattern, as `go help packages` describes them.
type pattern struct {
	base string
	// local patterns match folders, and the others match import paths.
	local bool
	// stem is the whole elements before the first wildcard.
	stem  string
	wild  bool
	match *regexp.Regexp
}

func parsePattern(base, text string) pattern {
	p := pattern{base: base}
	if text = filepath.ToSlash(text); text == "std" {
		text = wildcard
	} else if p.local = build.IsLocalImport(text) || filepath.IsAbs(text); p.local {
		text = filepath.ToSlash(project.Abs(base, text))
	}
	text = path.Clean(text)
	if p.stem, _, p.wild = strings.Cut(text, wildcard); p.wild {
		p.stem = path.Dir(p.stem + "_")
	}
	// A final /... also matches nothing, so that net/... includes net.
	expression := regexp.QuoteMeta(strings.ToValidUTF8(text, "\uFFFD"))
	if head, ok := strings.CutSuffix(expression, `/\.\.\.`); ok {
		expression = head + "(/.*)?"
	}
	p.match = regexp.MustCompile("^" + strings.ReplaceAll(expression, `\.\.\.`, ".*") + "$")
	return p
}

func (p pattern) matches(candidate pkg) bool {
	if p.local {
		return p.match.MatchString(filepath.ToSlash(candidate.dir))
	}
	// "std" is held as a bare wildcard, and must not take in the project's own packages.
	return p.match.MatchString(candidate.importPath) && (p.stem != "." || candidate.module.path == "std")
}

// expand returns the folders that a pattern matches.
func (s *survey) expand(ctx context.Context, p pattern) ([]pkg, error) {
	var candidates []pkg
	add := func(root string, describe func(dir string) pkg) {
		dirs := []string{root}
		if p.wild {
			dirs = s.walk(root)
		}
		for _, dir := range dirs {
			candidates = append(candidates, describe(dir))
		}
	}
	main := s.modules.of(p.base)
	dir, _ := main.locate(p.stem)
	switch first, _, _ := strings.Cut(p.stem, "/"); {
	case p.local:
		root := filepath.FromSlash(p.stem)
		add(root, s.own)
		// As in go, a wildcard stops at a module that is not built together with the one it starts in.
		if start := s.modules.of(root); start.path != "" {
			candidates = slices.DeleteFunc(candidates, func(c pkg) bool { return c.module.buildList != start.buildList })
		}
	case slices.ContainsFunc(main.main, p.reaches):
		for _, m := range main.main {
			if rest, inside := strings.CutPrefix(p.stem+"/", m.path+"/"); inside {
				add(filepath.Join(m.dir, rest), s.own)
			} else if p.reaches(m) {
				add(m.dir, s.own)
			}
		}
	case dir != "":
		add(dir, func(sub string) pkg { return pkg{sub, path.Join(p.stem, discovery.Rel(dir, sub)), main, true} })
	case first == "." || !strings.Contains(first, "."):
		if !s.pass.Trusted {
			return nil, errUntrusted
		}
		std, err := s.standardModule(ctx, p.base)
		if err != nil {
			return nil, err
		}
		add(filepath.Join(std.dir, p.stem), func(sub string) pkg { return pkg{sub, std.importPath(sub), s.modules.of(sub), true} })
	}
	return slices.DeleteFunc(candidates, func(c pkg) bool { return !p.matches(c) || !s.pass.List(c.dir).Exists }), nil
}

// reaches reports whether a pattern of import paths can match packages of a module.
func (p pattern) reaches(m *module) bool {
	return m.path != "" && (strings.HasPrefix(p.stem+"/", m.path+"/") || p.wild && strings.HasPrefix(m.path, p.stem+"/"))
}

// standardModule runs the go command once for each folder that asks, however many surveys follow.
func (s *survey) standardModule(ctx context.Context, from string) (*module, error) {
	dir, known := s.finder.standardDirs[from]
	if !known {
		var err error
		if dir, err = standardLibrary(ctx, from); err != nil {
			return nil, err
		}
		s.finder.standardDirs[from] = dir
	}
	return s.modules.of(dir), nil
}

func (s *survey) own(dir string) pkg {
	m := s.modules.of(dir)
	return pkg{dir: dir, importPath: m.importPath(dir), module: m}
}

// walk returns the folders at and below root that go's wildcards enter.
func (s *survey) walk(root string) []string {
	var dirs []string
	skipped := ""
	for _, dir := range s.pass.Walk(root) {
		name := filepath.Base(dir)
		switch m := s.modules.nearest(dir); {
		case dir == root:
			dirs = append(dirs, dir)
		case discovery.Within(skipped, dir):
		case name[0] == '.' || name[0] == '_' || name == "testdata" || name == "vendor" || m != nil && m.ignores(dir):
			skipped = dir
		default:
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
