package discovery

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/git-pkgs/gitignore"

	"footlight/discovery/project"
)

const (
	ignoreFile  = ".gitignore"
	excludeFile = ".git/info/exclude"
	// cacheTag marks a folder that a tool fills: see https://bford.info/cachedir/.
	cacheTag = "CACHEDIR.TAG"
)

// shapesWorkspace reports whether a file's content decides which other files count.
func shapesWorkspace(path string) bool {
	name := filepath.Base(path)
	return name == project.ConfigFile || name == ignoreFile || strings.HasSuffix(filepath.ToSlash(path), excludeFile)
}

func neverWalked(name string) bool {
	return name == ".git" || name == "node_modules"
}

// isCargoTarget knows Cargo's folder by its place, since it has no tag if something else made it first.
func isCargoTarget(parent Listing, name string) bool {
	return name == "target" && has(parent.Files, "Cargo.toml")
}

// Walk returns a folder and those below it, parents first, without node_modules, .git, caches and the folders
// that git ignores. Ignored files in the others still count: a test binary usually is one.
func (f *Files) Walk(root string) []string {
	f.mu.Lock()
	dirs, walked := f.walks[root]
	f.mu.Unlock()
	if walked {
		return dirs
	}

	var visit func(dir string, rules ignoreRules)
	visit = func(dir string, rules ignoreRules) {
		listing := f.List(dir)
		if dir != root && has(listing.Files, cacheTag) {
			return
		}
		dirs = append(dirs, dir)
		rules = rules.enter(f, dir)
		for _, name := range listing.Dirs {
			if sub := filepath.Join(dir, name); !neverWalked(name) && !isCargoTarget(listing, name) && !rules.ignore(sub) {
				visit(sub, rules)
			}
		}
	}
	visit(root, f.rulesAbove(root))

	f.mu.Lock()
	defer f.mu.Unlock()
	f.walks[root] = dirs
	return dirs
}

// Walk is Files.Walk for the disk as it is now, outside any workspace.
func Walk(root string) []string { return newFiles().Walk(root) }

// Glob returns the files that match a pattern from a folder, in ignored folders too.
// A pattern that names a folder matches every file below it.
func (f *Files) Glob(dir, glob string) []string {
	base, pattern := doublestar.SplitPattern(glob)
	root := project.Abs(dir, base)
	if literal := filepath.Join(root, pattern); has(f.List(root).Dirs, pattern) || pattern == "" || pattern == "." {
		root, pattern = literal, "**"
	}
	if !strings.ContainsAny(pattern, `*?[{\`) {
		if has(f.List(root).Files, pattern) {
			return []string{filepath.Join(root, pattern)}
		}
		return nil
	}
	var matches []string
	var visit func(dir string, depth int)
	visit = func(dir string, depth int) {
		listing := f.List(dir)
		for _, name := range listing.Files {
			if path := filepath.Join(dir, name); !strings.HasSuffix(name, project.BaselineSuffix) && doublestar.MatchUnvalidated(pattern, Rel(root, path)) {
				matches = append(matches, path)
			}
		}
		if depth >= strings.Count(pattern, "/") && !strings.Contains(pattern, "**") {
			return
		}
		for _, name := range listing.Dirs {
			if !neverWalked(name) || strings.Contains(pattern, name) {
				visit(filepath.Join(dir, name), depth+1)
			}
		}
	}
	visit(root, 0)
	return matches
}

// ignoreRules are a repository's own. The user's global ones are left out: they differ between machines.
type ignoreRules struct {
	top     string
	matcher *gitignore.Matcher
}

func rulesFrom(top string) ignoreRules {
	return ignoreRules{top, gitignore.New("")}
}

// rulesAbove returns the rules that the folders above root lay on it.
func (f *Files) rulesAbove(root string) ignoreRules {
	dirs := slices.Collect(Upward(root))
	top := slices.IndexFunc(dirs, func(dir string) bool {
		// Not through Has: what is in .git changes all the time.
		_, err := os.Lstat(filepath.Join(dir, ".git"))
		return err == nil
	})
	if top <= 0 {
		return rulesFrom(root)
	}
	rules := rulesFrom(dirs[top])
	rules.read(f, dirs[top], excludeFile)
	for _, dir := range slices.Backward(dirs[1 : top+1]) {
		rules.read(f, dir, ignoreFile)
	}
	if rules.ignore(root) {
		// The user has opened or named it all the same.
		return rulesFrom(root)
	}
	return rules
}

// enter adds the rules of a listed folder. A nested repository starts afresh.
func (r ignoreRules) enter(f *Files, dir string) ignoreRules {
	if f.Has(filepath.Join(dir, ".git")) {
		r = rulesFrom(dir)
		r.read(f, dir, excludeFile)
	}
	r.read(f, dir, ignoreFile)
	return r
}

func (r ignoreRules) read(f *Files, dir, name string) {
	path := filepath.Join(dir, name)
	if !f.Has(path) {
		return
	}
	scope := Rel(r.top, dir)
	if scope == "." {
		scope = ""
	}
	// Like git, take a file that cannot be read for an empty one.
	text, _ := f.ReadSaved(path)
	r.matcher.AddPatterns(bytes.TrimPrefix(text, []byte("\uFEFF")), scope)
}

func (r ignoreRules) ignore(dir string) bool {
	return r.matcher.MatchPath(Rel(r.top, dir), true)
}
